/* A borrowed run of bytes. It may hold NULs and need not end in one. */
#ifndef UTIL_SPAN_H
#define UTIL_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
    const char *bytes; /* Never NULL. */
    size_t length;
};

/* The two arguments for "%.*s" that quote the start of a span in a message. */
#define SPAN_SHOWN(span) (int)((span).length < 40 ? (span).length : 40), (span).bytes

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

static inline struct span span_slice(struct span span, size_t start, size_t end)
{
    return (struct span){span.bytes + start, end - start};
}

static inline struct span span_from(struct span span, size_t start)
{
    return span_slice(span, start, span.length);
}

static inline bool span_equals(struct span a, struct span b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static inline bool span_is(struct span span, const char *text)
{
    return span_equals(span, span_of(text));
}

static inline bool span_starts_with(struct span span, struct span prefix)
{
    return span.length >= prefix.length && memcmp(span.bytes, prefix.bytes, prefix.length) == 0;
}

static inline bool span_ends_with(struct span span, const char *suffix)
{
    const size_t length = strlen(suffix);
    return span.length >= length && memcmp(span.bytes + span.length - length, suffix, length) == 0;
}

/* White space within a line, whatever the locale. */
static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\v' || byte == '\f';
}

static inline struct span span_trim_end(struct span span)
{
    while (span.length > 0 && is_blank(span.bytes[span.length - 1])) {
        span.length--;
    }
    return span;
}

static inline struct span span_trim(struct span span)
{
    while (span.length > 0 && is_blank(span.bytes[0])) {
        span = span_from(span, 1);
    }
    return span_trim_end(span);
}

/* Takes the bytes before the first `separator`, or all of them, off the front of `rest`. */
static inline struct span span_take(struct span *rest, char separator)
{
    const char *found = memchr(rest->bytes, separator, rest->length);
    const size_t length = found ? (size_t)(found - rest->bytes) : rest->length;
    const struct span taken = span_slice(*rest, 0, length);
    *rest = span_from(*rest, found ? length + 1 : length);
    return taken;
}

/* What follows the last newline. */
static inline struct span span_last_line(struct span span)
{
    size_t start = span.length;
    while (start > 0 && span.bytes[start - 1] != '\n') {
        start--;
    }
    return span_from(span, start);
}

bool span_is_any_case(struct span span, const char *text);
bool span_ends_with_any_case(struct span span, const char *suffix);
size_t span_count(struct span span, char byte);

/* How many times in a row `byte` stands at the start. */
size_t span_run_length(struct span span, char byte);

#endif

/* What every file uses: spans, errors, allocation and buffers. */
#ifndef UTIL_BASE_H
#define UTIL_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h> /* MIN and MAX */

/* A borrowed run of bytes. It may hold NULs and need not end in one. */

struct span {
    const char *bytes; /* Never NULL. */
    size_t length;
};

/* The two arguments for "%.*s" that quote the start of a span in a message. */
#define SPAN_SHOWN(span) (int)((span).length < 40 ? (span).length : 40), (span).bytes

/* The same for all of it. */
#define SPAN_WHOLE(span) (int)(span).length, (span).bytes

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

/* The same, but if there is no `separator`, it is false and `rest` stays. */
static inline bool span_cut(struct span *rest, char separator, struct span *taken)
{
    const struct span all = *rest;
    *taken = span_take(rest, separator);
    *rest = taken->length < all.length ? *rest : all;
    return taken->length < all.length;
}

/* Takes `prefix` off the front of `rest`, if it stands there. */
static inline bool span_skip(struct span *rest, const char *prefix)
{
    const bool is_there = span_starts_with(*rest, span_of(prefix));
    *rest = span_from(*rest, is_there ? strlen(prefix) : 0);
    return is_there;
}

/* What follows the last newline. */
static inline struct span span_last_line(struct span span)
{
    const char *newline = memrchr(span.bytes, '\n', span.length);
    return newline ? span_from(span, (size_t)(newline + 1 - span.bytes)) : span;
}

bool span_is_any_case(struct span span, const char *text);
bool span_ends_with_any_case(struct span span, const char *suffix);
size_t span_count(struct span span, char byte);

/* How many times in a row `byte` stands at the start. */
size_t span_run_length(struct span span, char byte);

/* Errors travel upward as messages; a command prints them and picks the exit status. */

enum status {
    STATUS_OK = 0,
    STATUS_FAILED = 1, /* A check failed, a plugin faulted, or output could not be written. */
    STATUS_USAGE = 2   /* Bad usage, or a file that cannot be read or parsed. */
};

struct error {
    char message[1024];
};

/* The old message may be one of the arguments. errno stays as it is. */
void set_error(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same, followed by ": " and what errno says. */
void set_system_error(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sets the message and is false, for `return FAIL(error, ...)`. A macro, so that the compiler
 * and the analyser can see the value. */
#define FAIL(error, ...) (set_error(error, __VA_ARGS__), false)
#define FAIL_SYSTEM(error, ...) (set_system_error(error, __VA_ARGS__), false)

/* Prints "gamehost: message" on standard error, with control bytes made visible. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Allocation that never returns NULL. Out of memory, the program says so and exits with 1:
 * recordings are written turn by turn and files are replaced whole, so that loses nothing. */

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A local variable that is freed as it goes out of scope, so that a function can return early:
 *
 *     SCOPED(buffer) text = {0};                  a struct buffer, for buffer_free()
 *     SCOPED_FREE char *path = copy_string(name);
 *     SCOPED_FD int fd = open(path, O_RDONLY);    not for a file that is written
 */
#define SCOPED(tag) __attribute__((cleanup(tag##_free))) struct tag
#define SCOPED_FREE __attribute__((cleanup(free_pointed_to)))
#define SCOPED_FD __attribute__((cleanup(close_pointed_to)))

static inline void free_pointed_to(const void *variable)
{
    void *pointer = NULL;
    memcpy(&pointer, variable, sizeof pointer);
    free(pointer);
}

/* Closes the descriptor unless it is -1. errno stays as it is. Safe in a signal handler. */
void close_pointed_to(const int *fd);

/* The same, and makes it -1. */
void close_fd(int *fd);

/* Passes on what another allocating function returned. */
void *must_have(void *allocated) __attribute__((returns_nonnull));

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns `items`, moved if need be, with room for `needed` of them. */
void *grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* Adds an item to an array that grows: APPEND(list->items, list->count, list->capacity, item). */
#define APPEND(items, count, capacity, ...)                                                        \
    do {                                                                                           \
        (items) = grow(items, &(capacity), (count) + 1, sizeof(__typeof__(*(items))));             \
        (items)[count] = __VA_ARGS__;                                                              \
        (count)++;                                                                                 \
    } while (false)

/* Each returns a string for the caller to free. */
char *copy_string(const char *text) __attribute__((returns_nonnull));
char *copy_span(struct span span) __attribute__((returns_nonnull));
char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* A growing run of bytes. A zeroed struct is an empty buffer. */

struct buffer {
    char *bytes;
    size_t length;
    size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);

/* Returns the buffer's end, with room for `extra` bytes and a NUL. The length stays. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (!buffer->bytes || extra >= buffer->capacity - buffer->length) {
        buffer_grow(buffer, extra);
    }
    return buffer->bytes + buffer->length;
}

static inline void buffer_add(struct buffer *buffer, struct span span)
{
    memcpy(buffer_reserve(buffer, span.length), span.bytes, span.length);
    buffer->length += span.length;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, span_of(text));
}

static inline void buffer_add_byte(struct buffer *buffer, char byte)
{
    *buffer_reserve(buffer, 1) = byte;
    buffer->length++;
}

static inline void buffer_clear(struct buffer *buffer)
{
    buffer->length = 0;
}

/* Valid until the buffer next changes, as is buffer_string(). */
static inline struct span buffer_span(const struct buffer *buffer)
{
    return (struct span){buffer->bytes ? buffer->bytes : "", buffer->length};
}

const char *buffer_string(struct buffer *buffer);

void buffer_set(struct buffer *buffer, struct span span);
void buffer_repeat(struct buffer *buffer, char byte, size_t count);
void buffer_print(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void buffer_vprint(struct buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Leaves the buffer empty and usable. */
void buffer_free(struct buffer *buffer);

#endif

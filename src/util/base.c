#include "util/base.h"

#include "util/guard.h"
#include "util/text.h"

#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

/* Spans */

bool span_is_any_case(struct span span, const char *text)
{
    return span.length == strlen(text) && strncasecmp(span.bytes, text, span.length) == 0;
}

bool span_ends_with_any_case(struct span span, const char *suffix)
{
    const size_t length = strlen(suffix);
    return span.length >= length && span_is_any_case(span_from(span, span.length - length), suffix);
}

size_t span_count(struct span span, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < span.length; i++) {
        count += span.bytes[i] == byte;
    }
    return count;
}

size_t span_run_length(struct span span, char byte)
{
    size_t length = 0;
    while (length < span.length && span.bytes[length] == byte) {
        length++;
    }
    return length;
}

/* Errors */

static __attribute__((format(printf, 2, 0))) void
format_error(struct error *error, const char *format, va_list arguments)
{
    const int cause = errno;
    struct error fresh;
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    *error = fresh;
    errno = cause;
}

void set_error(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_error(error, format, arguments);
    va_end(arguments);
}

void set_system_error(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_error(error, format, arguments);
    va_end(arguments);
    set_error(error, "%s: %s", error->message, strerror(errno));
}

void complain(const char *format, ...)
{
    /* Nothing here allocates, because running out of memory is reported through it. */
    char message[2 * sizeof(struct error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    char shown[sizeof message * ESCAPE_SIZE];
    size_t length = 0;
    for (struct span rest = span_of(message); rest.length > 0;) {
        length += take_visible(&rest, shown + length);
    }
    fprintf(stderr, "gamehost: %.*s\n", (int)length, shown);
}

/* Allocation */

#define FIRST_CAPACITY 16

void close_pointed_to(const int *fd)
{
    const int cause = errno;
    if (*fd >= 0) {
        close(*fd);
    }
    errno = cause;
}

void close_fd(int *fd)
{
    close_pointed_to(fd);
    *fd = -1;
}

void *must_have(void *allocated)
{
    if (!allocated) {
        complain("out of memory");
        guard_leave(STATUS_FAILED);
    }
    return allocated;
}

void *allocate(size_t count, size_t size)
{
    return must_have(calloc(count ? count : 1, size ? size : 1));
}

void *grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity) {
        return items;
    }
    size_t room = *capacity ? *capacity : FIRST_CAPACITY;
    while (room < needed) {
        room = room <= SIZE_MAX / 2 ? room * 2 : needed;
    }
    *capacity = room;
    return must_have(reallocarray(items, room, size));
}

char *copy_string(const char *text)
{
    return copy_span(span_of(text));
}

char *copy_span(struct span span)
{
    char *copy = must_have(malloc(span.length + 1));
    memcpy(copy, span.bytes, span.length);
    copy[span.length] = '\0';
    return copy;
}

char *format_string(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(length < 0 ? NULL : text);
}

/* Buffers */

#define LIKELY_PRINT_SIZE 128

void buffer_grow(struct buffer *buffer, size_t extra)
{
    const size_t needed = extra < SIZE_MAX - buffer->length ? buffer->length + extra + 1 : SIZE_MAX;
    buffer->bytes = grow(buffer->bytes, &buffer->capacity, needed, 1);
}

const char *buffer_string(struct buffer *buffer)
{
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->bytes;
}

void buffer_set(struct buffer *buffer, struct span span)
{
    buffer_clear(buffer);
    buffer_add(buffer, span);
}

void buffer_repeat(struct buffer *buffer, char byte, size_t count)
{
    memset(buffer_reserve(buffer, count), byte, count);
    buffer->length += count;
}

void buffer_print(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(buffer, format, arguments);
    va_end(arguments);
}

void buffer_vprint(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = buffer_reserve(buffer, LIKELY_PRINT_SIZE);
    const size_t room = buffer->capacity - buffer->length;
    const int printed = vsnprintf(end, room, format, arguments);
    const size_t length = printed > 0 ? (size_t)printed : 0;
    if (length >= room) {
        vsnprintf(buffer_reserve(buffer, length), length + 1, format, again);
    }
    va_end(again);
    buffer->length += length;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}

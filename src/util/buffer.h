/* A growing run of bytes. A zeroed struct is an empty buffer. */
#ifndef UTIL_BUFFER_H
#define UTIL_BUFFER_H

#include "util/span.h"

#include <stdarg.h>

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

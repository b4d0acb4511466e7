#include "util/buffer.h"

#include "util/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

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

#include "util/memory.h"

#include "util/error.h"
#include "util/guard.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define FIRST_CAPACITY 16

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

/* Allocation that never returns NULL. Out of memory, the program says so and exits with 1:
 * recordings are written turn by turn and files are replaced whole, so that loses nothing. */
#ifndef UTIL_MEMORY_H
#define UTIL_MEMORY_H

#include "util/span.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Passes on what another allocating function returned. */
void *must_have(void *allocated) __attribute__((returns_nonnull));

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns `items`, moved if need be, with room for `needed` of them. */
void *grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* Each returns a string for the caller to free. */
char *copy_string(const char *text) __attribute__((returns_nonnull));
char *copy_span(struct span span) __attribute__((returns_nonnull));
char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

#endif

/* Text that has to wait for its place in the output, kept on disk so that memory stays flat. */
#ifndef UTIL_SPOOL_H
#define UTIL_SPOOL_H

#include "util/span.h"

#include <stdio.h>

/* A zeroed spool is empty. */
struct spool {
    FILE *file;
    int failure; /* The first errno. */
};

/* False once anything could not be kept. */
bool spool_add(struct spool *spool, struct span text);

/* Hands all of the text to `take`, piece by piece, and leaves the spool empty. With NULL for
 * `take`, the text is dropped. False, with errno set, if any was lost. */
bool spool_drain(struct spool *spool, void (*take)(void *context, struct span text), void *context);

#endif

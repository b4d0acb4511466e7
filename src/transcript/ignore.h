/* The differences that a comparison can be told to overlook. */
#ifndef TRANSCRIPT_IGNORE_H
#define TRANSCRIPT_IGNORE_H

#include "util/buffer.h"
#include "util/error.h"

enum ignore {
    IGNORE_NOTHING = 0,
    IGNORE_TRAILING_SPACE = 1,
    IGNORE_SPACE = 2,
    IGNORE_BLANK_LINES = 4,
    IGNORE_CASE = 8
};

#define NO_BYTE (-1)

/* Takes off the next byte that `flags` can never overlook, in lower case if case is ignored. Two
 * texts that agree have the same such bytes. */
int take_essential(struct span *rest, unsigned flags);

/* Adds the flags of a list such as "case, blank-lines". */
bool ignore_parse(struct span list, unsigned *flags, struct error *error);

/* Adds the flags' names, as ignore_parse() reads them. */
void ignore_add_names(struct buffer *out, unsigned flags);

#endif

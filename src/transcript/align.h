/* Lines expected output up with actual output, around their first difference. */
#ifndef TRANSCRIPT_ALIGN_H
#define TRANSCRIPT_ALIGN_H

#include "transcript/piece.h"

/* A line as a transcript would write it, so a run of blank lines is one row. */
struct row {
    struct piece piece;
    size_t blanks; /* The length of such a run, or 0. */
    size_t offset; /* Of an expected row, in the transcript's output. */
};

enum change {
    CHANGE_NONE,
    CHANGE_MISSING, /* Expected, but not printed. */
    CHANGE_EXTRA
};

struct aligned_row {
    enum change change;
    struct row row; /* The actual row, unless it is missing. */
};

struct alignment {
    struct aligned_row *rows; /* In each stretch of changes, the missing rows come first. */
    size_t count;
    size_t skipped;              /* Rows that agree, before these. */
    bool is_partial;             /* More rows follow that were not looked at. */
    struct row first_difference; /* The expected row at which it starts. */
};

/* Takes bounded time and memory beyond the rows that agree. Free `rows`. */
struct alignment align(struct expectation expected, struct span actual, struct rules rules,
                       size_t context);

#endif

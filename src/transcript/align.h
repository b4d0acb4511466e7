/* Lines expected output up with actual output, to find where they differ. */
#ifndef TRANSCRIPT_ALIGN_H
#define TRANSCRIPT_ALIGN_H

#include "transcript/match.h"

/* Of a longer run of rows that agree, only this many are kept at each end, and one more. A screen
 * keeps all. */
#define ALIGN_CONTEXT 3

/* A line as a transcript would write it, so a run of blank lines is one row. */
struct row {
    struct piece piece;
    size_t blanks; /* The length of such a run, or 0. */
    size_t offset; /* Of an expected row, in the transcript's output. */
};

enum pairing_kind {
    PAIRING_AGREES,
    PAIRING_CHANGED,
    PAIRING_MISSING, /* Expected, but not printed. */
    PAIRING_EXTRA
};

struct pairing {
    enum pairing_kind kind;
    struct row expected; /* Beside an extra row, the next one that is expected. */
    struct row actual;
    size_t expected_before, actual_before; /* How many rows; those under a '*' count for both. */
};

struct alignment {
    struct pairing *pairings;
    size_t count, capacity;
    bool is_screen;
    bool is_partial; /* It stopped early, since the two differ too much. */
};

/* Time and memory follow the length of the two. '-' lines play no part. */
struct alignment align(struct expectation expected, struct span actual, struct rules rules);
void alignment_free(struct alignment *alignment);

enum difference_size {
    DIFFERENCE_SMALLEST, /* A changed line, or a run of missing or of extra ones. */
    DIFFERENCE_WHOLE_RUN /* All of those that stand together. */
};

/* Each side is whole lines in the transcript's notation, or empty. */
typedef bool difference_test(void *context, struct span expected, struct span actual);

/* Asks about each difference in turn, and makes those that are accepted agree. */
void alignment_accept(struct alignment *alignment, enum difference_size size, difference_test *test,
                      void *context);

/* The first pairing that does not agree, or NULL. */
const struct pairing *alignment_first_difference(const struct alignment *alignment);

#endif

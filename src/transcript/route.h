/* The cheapest way to pair off the next rows of both sides, as in an edit distance. */
#ifndef TRANSCRIPT_ROUTE_H
#define TRANSCRIPT_ROUTE_H

#include "transcript/piece.h"

/* A line as a transcript would write it, so a run of blank lines is one row. */
struct row {
    struct piece piece;
    size_t blanks; /* The length of such a run, or 0. */
    size_t offset; /* Of an expected row, in the transcript's output. */
};

/* What is left of both sides. The actual one has no patterns. */
struct sides {
    struct expectation expected, actual;
    struct rules rules;
};

enum route_step {
    ROUTE_AGREE,
    ROUTE_CHANGE,
    ROUTE_MISS,
    ROUTE_ADD,
    ROUTE_COVER, /* A '*' takes a row. */
    ROUTE_LEAVE  /* It has taken enough. */
};

struct route {
    struct buffer steps; /* A byte for each enum route_step. */
    bool is_complete;    /* It leads to the end of both sides. */
    size_t effort;       /* How many pairs of rows were looked at. */
};

/* Skips what is ignored. */
struct row take_row(struct expectation *rest, unsigned ignore);
bool rows_agree(const struct row *expected, const struct row *actual, struct rules rules);

/* It looks only so far ahead, but at all the rows that a '*' might cover. Free the steps. */
struct route route_find(const struct sides *sides);

#endif

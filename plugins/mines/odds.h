/* A census's results cell by cell, and the guesses that they make worth a closer look. */
#ifndef MINES_ODDS_H
#define MINES_ODDS_H

#include "census.h"

enum {
    SHORTLIST_SIZE = 12
};

/* The arrays are indexed by spot. */
struct odds {
    double share; /* Of the layouts that fit. */
    double risk[MAX_SPOTS];
    double doom[MAX_SPOTS]; /* The part of the risk that is a mine in a toss-up. */
};

/* The best cells so far, best first. */
struct shortlist {
    int count;
    struct candidate {
        int spot;
        double score;
    } best[SHORTLIST_SIZE + 1];
};

/* Takes a census that has been weighed. Leaves every doom at 0. */
void odds_read(struct odds *odds, const struct census *census);

/* Ranks the uncertain cells by a cheap stand-in for their worth as a guess. */
struct shortlist odds_shortlist(const struct odds *odds, const struct frontier *frontier);

/* Cells with equal scores are nearly always alike in every way, so only the first is kept. */
void shortlist_add(struct shortlist *list, int spot, double score);

#endif

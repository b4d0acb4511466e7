/* Exact chances, from counting the layouts of mines that fit a frontier. */
#ifndef MINES_CENSUS_H
#define MINES_CENSUS_H

#include "sweep.h"

/* Fused operations round differently, and hints are to be the same on every machine. GCC fuses
 * none under -std=c11. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#endif

#define ROUNDING 1e-9 /* Chances that differ by less are equal. */

enum {
    MAX_TERMS = 1 << 19
};

/* An outcome is the number of mines under the constraint whose need is ANY_NEED, or 0 if there is
 * no such constraint. */
struct census {
    struct frontier frontier;
    long steps; /* The work that may still be done. */

    /* From census_count(): the share of all layouts of the unknown cells that fit, by outcome. */
    double share[NEIGHBOURS + 1];

    /* From census_weigh(): the chance of a mine in a cell of each group, and of the INTERIOR. It
     * is 0 or 1 only where that is certain. */
    double risk[MAX_FRONTIER + 1];

    /* Each node has a term for each number of mines so far, at base[node] + mines. */
    struct sweep sweep;
    int term_count;
    int base[MAX_NODES];
    double before[MAX_TERMS];        /* The ways to reach it. */
    double after[MAX_TERMS];         /* The share of layouts that go on from one such way. */
    double ending[MAX_FRONTIER + 1]; /* The share that one way has, by the mines on the frontier. */
};

/* Reads a position, counts and weighs. False if that is too much work. */
bool census_take(struct census *census, const struct position *position);

/* Groups the frontier and counts. False if that is too much work. */
bool census_count(struct census *census);

/* Finds the risks, given an outcome whose share is not 0. */
void census_weigh(struct census *census, int outcome);

static inline double census_risk(const struct census *census, int spot)
{
    return census->risk[census->frontier.group_of[spot]];
}

/* After census_weigh(): whether any layout passes this node with so many mines behind it. */
static inline bool census_goes_on(const struct census *census, int node, int mines)
{
    return census->after[census->base[node] + mines] > 0;
}

#endif

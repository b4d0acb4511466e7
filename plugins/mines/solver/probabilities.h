/* Exact chances, from counting the layouts of mines that fit a frontier. */
#ifndef MINES_PROBABILITIES_H
#define MINES_PROBABILITIES_H

#include "layout_graph.h"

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
struct probabilities {
    struct frontier frontier;
    long steps; /* The work that may still be done. */

    /* From probabilities_count(): the share of all layouts of the unknown cells that fit, by
     * outcome. */
    double share[NEIGHBOURS + 1];

    /* From probabilities_weigh(): the chance of a mine in a cell of each group, and of the
     * INTERIOR. It is 0 or 1 only where that is certain. */
    double risk[MAX_FRONTIER + 1];

    /* Each node has a term for each number of mines so far, at base[node] + mines. */
    struct layout_graph graph;
    int term_count;
    int base[MAX_NODES];
    double before[MAX_TERMS]; /* The ways to reach it. */
    double after[MAX_TERMS];  /* The share of layouts that go on from one such way. */

    /* The share that one way has, by the mines on the frontier. */
    double way_share[MAX_FRONTIER + 1];
};

/* Reads a position, counts and weighs. False if that is too much work. */
bool probabilities_find(struct probabilities *probs, const struct position *position);

/* Groups the frontier and counts. False if that is too much work. */
bool probabilities_count(struct probabilities *probs);

/* Finds the risks, given an outcome whose share is not 0. */
void probabilities_weigh(struct probabilities *probs, int outcome);

static inline double probability_of_mine(const struct probabilities *probs, int spot)
{
    return probs->risk[probs->frontier.group_of[spot]];
}

/* After probabilities_weigh(): whether any layout passes this node with so many mines behind it. */
static inline bool probabilities_pass_node(const struct probabilities *probs, int node, int mines)
{
    return probs->after[probs->base[node] + mines] > 0;
}

#endif

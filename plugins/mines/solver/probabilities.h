/* Exact chances, from counting the layouts of mines that fit a frontier. */
#ifndef MINES_SOLVER_PROBABILITIES_H
#define MINES_SOLVER_PROBABILITIES_H

#include "position.h"

/* A position as a list of constraints, and the cells that they bind, in groups. Unknown cells
 * that no constraint binds are the interior. */

enum {
    MAX_FRONTIER = 900, /* Cells. With more, a count of layouts could overflow a double. */
    MAX_CONSTRAINTS = 1024,
    MAX_ASSUMPTIONS = 2,
    ANY_NEED = -1,
    INTERIOR = MAX_FRONTIER /* Stands for a group. */
};

/* These cells hold exactly `need` mines. */
struct constraint {
    int need;
    struct spots cells;
};

/* The constraints on one cell, in rising order. */
struct constraint_list {
    int16_t count;
    int16_t constraint[NEIGHBOURS + MAX_ASSUMPTIONS];
};

/* Cells under the same constraints: only the number of mines among them matters. */
struct group {
    const struct constraint_list *constraints;
    struct spots cells;
};

struct frontier {
    const struct position *position;
    int unknown_count; /* The interior too. */
    int cell_count;
    int constraint_count;
    int group_count;
    struct constraint constraints[MAX_CONSTRAINTS];
    struct group groups[MAX_FRONTIER];
    struct constraint_list constraints_on[MAX_SPOTS];
    int16_t group_of[MAX_SPOTS]; /* For unknown cells. */
};

/* False if the frontier is too long. `position` must outlive it. */
bool frontier_read(struct frontier *frontier, const struct position *position);

/* Adds a constraint, to ask "what if?", and takes the latest one back. */
void frontier_assume(struct frontier *frontier, struct spots cells, int need);
void frontier_retract(struct frontier *frontier);

/* Forms the groups, starting from the latest constraint, and in such an order that at any point
 * few constraints have groups both before and after it. */
void frontier_group(struct frontier *frontier);

/* Every way to satisfy a frontier, as the paths through a graph.
 *
 * A path decides one group after another, from the last to the first. All that matters for the
 * groups to come is how many mines each half-decided constraint has so far, and choices that agree
 * on that share a node. So the graph stays small while the paths multiply. */

enum {
    MAX_NODES = 1 << 15,
    MAX_EDGES = 1 << 16
};

struct node {
    uint64_t counts;  /* The half-decided constraints' mines, a few bits each. */
    int fewest, most; /* Mines on the paths that lead here. */
};

/* A choice of `mines` for a group. */
struct edge {
    int from, to;
    int16_t group;
    int16_t mines;
};

/* Paths start at node 0, and finish at the nodes from `first_end` on. Edges are sorted by the
 * node that they leave, and lead to a later one. */
struct layout_graph {
    int node_count, edge_count;
    int first_end;
    struct node nodes[MAX_NODES];
    struct edge edges[MAX_EDGES];
};

/* The chances */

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

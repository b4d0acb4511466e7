/* Every way to satisfy a frontier, as the paths through a graph.
 *
 * A path decides one group after another, from the last to the first. All that matters for the
 * groups to come is how many mines each half-decided constraint has so far, and choices that agree
 * on that share a node. So the graph stays small while the paths multiply. */
#ifndef MINES_LAYOUT_GRAPH_H
#define MINES_LAYOUT_GRAPH_H

#include "frontier.h"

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

/* Takes its work off `steps`. False if those run out or the graph does not fit. */
bool layout_graph_build(struct layout_graph *graph, const struct frontier *frontier, long *steps);

/* The mines of the constraint whose need is ANY_NEED, on the paths that finish at this node. With
 * no such constraint there is at most one end, and this is 0. */
int layout_graph_outcome(const struct node *end);

#endif

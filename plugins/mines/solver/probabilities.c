#include "probabilities.h"

#include <float.h>
#include <string.h>

/* Anything smaller is close to being rounded to 0, which would pass for a proof. */
#define SMALLEST_SHARE 1e-290

static const double choose[NEIGHBOURS + 1][NEIGHBOURS + 1] = {
    {1},
    {1, 1},
    {1, 2, 1},
    {1, 3, 3, 1},
    {1, 4, 6, 4, 1},
    {1, 5, 10, 10, 5, 1},
    {1, 6, 15, 20, 15, 6, 1},
    {1, 7, 21, 35, 35, 21, 7, 1},
    {1, 8, 28, 56, 70, 56, 28, 8, 1},
};

static int group_size(const struct probabilities *probs, int group)
{
    return probs->frontier.groups[group].cells.count;
}

static bool lay_out_terms(struct probabilities *probs)
{
    const struct layout_graph *graph = &probs->graph;
    int count = 0;
    for (int i = 0; i < graph->node_count; i++) {
        probs->base[i] = count - graph->nodes[i].fewest;
        count += graph->nodes[i].most - graph->nodes[i].fewest + 1;
    }
    probs->term_count = count;
    probs->steps -= count;
    return count <= MAX_TERMS;
}

static void count_forward(struct probabilities *probs)
{
    const struct layout_graph *graph = &probs->graph;
    memset(probs->before, 0, (size_t)probs->term_count * sizeof probs->before[0]);
    probs->before[0] = 1;
    for (int i = 0; i < graph->edge_count; i++) {
        const struct edge edge = graph->edges[i];
        const struct node *node = &graph->nodes[edge.from];
        const double ways = choose[group_size(probs, edge.group)][edge.mines];
        const int from = probs->base[edge.from];
        const int to = probs->base[edge.to] + edge.mines;
        for (int mines = node->fewest; mines <= node->most; mines++) {
            probs->before[to + mines] += ways * probs->before[from + mines];
        }
    }
}

/* The chance that a random deal of the unknown cells gives the frontier one particular layout,
 * for each number of mines in a range. False if one is too small to hold. */
static bool find_way_shares(struct probabilities *probs, int fewest, int most)
{
    const int cells = probs->frontier.cell_count;
    const int unknown = probs->frontier.unknown_count;
    const int mines = probs->frontier.position->mines;
    const int safe = unknown - mines;
    for (int here = fewest; here <= most; here++) {
        probs->way_share[here] = 0;
    }
    const int first = fewest > cells - safe ? fewest : cells - safe;
    double share = 1;
    for (int i = 0; i < cells; i++) {
        share *= (double)(i < first ? mines - i : safe - (i - first)) / (unknown - i);
    }
    for (int here = first; here <= most && here <= mines; here++) {
        if (share < SMALLEST_SHARE) {
            return false;
        }
        probs->way_share[here] = share;
        share *= (double)(mines - here) / (safe - (cells - here) + 1);
    }
    return true;
}

static bool find_shares(struct probabilities *probs)
{
    const struct layout_graph *graph = &probs->graph;
    int fewest = MAX_FRONTIER;
    int most = 0;
    for (int end = graph->first_end; end < graph->node_count; end++) {
        fewest = graph->nodes[end].fewest < fewest ? graph->nodes[end].fewest : fewest;
        most = graph->nodes[end].most > most ? graph->nodes[end].most : most;
    }
    if (!find_way_shares(probs, fewest, most)) {
        return false;
    }
    memset(probs->share, 0, sizeof probs->share);
    for (int end = graph->first_end; end < graph->node_count; end++) {
        const struct node *node = &graph->nodes[end];
        for (int mines = node->fewest; mines <= node->most; mines++) {
            probs->share[layout_graph_outcome(node)] +=
                probs->before[probs->base[end] + mines] * probs->way_share[mines];
        }
    }
    return true;
}

bool probabilities_count(struct probabilities *probs)
{
    frontier_group(&probs->frontier);
    probs->steps -= probs->frontier.cell_count;
    if (!layout_graph_build(&probs->graph, &probs->frontier, &probs->steps) ||
        !lay_out_terms(probs)) {
        return false;
    }
    count_forward(probs);
    return find_shares(probs);
}

/* Cells with a mine and without one, each weighted by the share of its layouts. */
struct balance {
    double mined, safe;
};

static void add_cells(struct balance *balance, double share, int cells, int mines)
{
    balance->mined += share * mines;
    balance->safe += share * (cells - mines);
}

static double risk_of(struct balance balance)
{
    if (balance.safe == 0) {
        return 1;
    }
    const double risk = balance.mined / (balance.mined + balance.safe);
    return risk < 1 ? risk : 1 - DBL_EPSILON;
}

static void weigh_interior(struct probabilities *probs, int end)
{
    const struct frontier *frontier = &probs->frontier;
    const struct node *node = &probs->graph.nodes[end];
    struct balance balance = {0};
    for (int mines = node->fewest; mines <= node->most; mines++) {
        const int term = probs->base[end] + mines;
        probs->after[term] = probs->way_share[mines];
        add_cells(&balance, probs->before[term] * probs->after[term],
                  frontier->unknown_count - frontier->cell_count,
                  frontier->position->mines - mines);
    }
    probs->risk[INTERIOR] = risk_of(balance);
}

/* Carries the shares back over an edge, and returns that of the layouts which use it. */
static double weigh_edge(struct probabilities *probs, struct edge edge)
{
    const struct node *node = &probs->graph.nodes[edge.from];
    const double ways = choose[group_size(probs, edge.group)][edge.mines];
    const int from = probs->base[edge.from];
    const int to = probs->base[edge.to] + edge.mines;
    double share = 0;
    for (int mines = node->fewest; mines <= node->most; mines++) {
        const double onward = ways * probs->after[to + mines];
        probs->after[from + mines] += onward;
        share += probs->before[from + mines] * onward;
    }
    return share;
}

void probabilities_weigh(struct probabilities *probs, int outcome)
{
    const struct layout_graph *graph = &probs->graph;
    probs->steps -= probs->term_count;
    memset(probs->after, 0, (size_t)probs->term_count * sizeof probs->after[0]);
    int end = graph->first_end;
    while (layout_graph_outcome(&graph->nodes[end]) != outcome) {
        end++;
    }
    weigh_interior(probs, end);
    const struct edge *edge = graph->edges + graph->edge_count;
    for (int group = 0; group < probs->frontier.group_count; group++) {
        struct balance balance = {0};
        for (; edge > graph->edges && edge[-1].group == group; edge--) {
            add_cells(&balance, weigh_edge(probs, edge[-1]), group_size(probs, group),
                      edge[-1].mines);
        }
        probs->risk[group] = risk_of(balance);
    }
}

bool probabilities_find(struct probabilities *probs, const struct position *position)
{
    if (!frontier_read(&probs->frontier, position) || !probabilities_count(probs)) {
        return false;
    }
    probabilities_weigh(probs, 0);
    return true;
}

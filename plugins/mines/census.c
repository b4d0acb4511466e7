#include "census.h"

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

static int group_size(const struct census *census, int group)
{
    return census->frontier.groups[group].cells.count;
}

static bool lay_out_terms(struct census *census)
{
    const struct sweep *sweep = &census->sweep;
    int count = 0;
    for (int i = 0; i < sweep->node_count; i++) {
        census->base[i] = count - sweep->nodes[i].fewest;
        count += sweep->nodes[i].most - sweep->nodes[i].fewest + 1;
    }
    census->term_count = count;
    census->steps -= count;
    return count <= MAX_TERMS;
}

static void count_forward(struct census *census)
{
    const struct sweep *sweep = &census->sweep;
    memset(census->before, 0, (size_t)census->term_count * sizeof census->before[0]);
    census->before[0] = 1;
    for (int i = 0; i < sweep->edge_count; i++) {
        const struct edge edge = sweep->edges[i];
        const struct node *node = &sweep->nodes[edge.from];
        const double ways = choose[group_size(census, edge.group)][edge.mines];
        const int from = census->base[edge.from];
        const int to = census->base[edge.to] + edge.mines;
        for (int mines = node->fewest; mines <= node->most; mines++) {
            census->before[to + mines] += ways * census->before[from + mines];
        }
    }
}

/* The chance that a random deal of the unknown cells gives the frontier one particular layout,
 * for each number of mines in a range. False if one is too small to hold. */
static bool find_endings(struct census *census, int fewest, int most)
{
    const int cells = census->frontier.cell_count;
    const int unknown = census->frontier.unknown_count;
    const int mines = census->frontier.position->mines;
    const int safe = unknown - mines;
    for (int here = fewest; here <= most; here++) {
        census->ending[here] = 0;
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
        census->ending[here] = share;
        share *= (double)(mines - here) / (safe - (cells - here) + 1);
    }
    return true;
}

static bool find_shares(struct census *census)
{
    const struct sweep *sweep = &census->sweep;
    int fewest = MAX_FRONTIER;
    int most = 0;
    for (int end = sweep->first_end; end < sweep->node_count; end++) {
        fewest = sweep->nodes[end].fewest < fewest ? sweep->nodes[end].fewest : fewest;
        most = sweep->nodes[end].most > most ? sweep->nodes[end].most : most;
    }
    if (!find_endings(census, fewest, most)) {
        return false;
    }
    memset(census->share, 0, sizeof census->share);
    for (int end = sweep->first_end; end < sweep->node_count; end++) {
        const struct node *node = &sweep->nodes[end];
        for (int mines = node->fewest; mines <= node->most; mines++) {
            census->share[sweep_free_tally(node)] +=
                census->before[census->base[end] + mines] * census->ending[mines];
        }
    }
    return true;
}

bool census_count(struct census *census)
{
    frontier_group(&census->frontier);
    census->steps -= census->frontier.cell_count;
    if (!sweep_build(&census->sweep, &census->frontier, &census->steps) || !lay_out_terms(census)) {
        return false;
    }
    count_forward(census);
    return find_shares(census);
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

static void weigh_interior(struct census *census, int end)
{
    const struct frontier *frontier = &census->frontier;
    const struct node *node = &census->sweep.nodes[end];
    struct balance balance = {0};
    for (int mines = node->fewest; mines <= node->most; mines++) {
        const int term = census->base[end] + mines;
        census->after[term] = census->ending[mines];
        add_cells(&balance, census->before[term] * census->after[term],
                  frontier->unknown_count - frontier->cell_count,
                  frontier->position->mines - mines);
    }
    census->risk[INTERIOR] = risk_of(balance);
}

/* Carries the shares back over an edge, and returns that of the layouts which use it. */
static double weigh_edge(struct census *census, struct edge edge)
{
    const struct node *node = &census->sweep.nodes[edge.from];
    const double ways = choose[group_size(census, edge.group)][edge.mines];
    const int from = census->base[edge.from];
    const int to = census->base[edge.to] + edge.mines;
    double share = 0;
    for (int mines = node->fewest; mines <= node->most; mines++) {
        const double onward = ways * census->after[to + mines];
        census->after[from + mines] += onward;
        share += census->before[from + mines] * onward;
    }
    return share;
}

void census_weigh(struct census *census, int outcome)
{
    const struct sweep *sweep = &census->sweep;
    census->steps -= census->term_count;
    memset(census->after, 0, (size_t)census->term_count * sizeof census->after[0]);
    int end = sweep->first_end;
    while (sweep_free_tally(&sweep->nodes[end]) != outcome) {
        end++;
    }
    weigh_interior(census, end);
    const struct edge *edge = sweep->edges + sweep->edge_count;
    for (int group = 0; group < census->frontier.group_count; group++) {
        struct balance balance = {0};
        for (; edge > sweep->edges && edge[-1].group == group; edge--) {
            add_cells(&balance, weigh_edge(census, edge[-1]), group_size(census, group),
                      edge[-1].mines);
        }
        census->risk[group] = risk_of(balance);
    }
}

bool census_take(struct census *census, const struct position *position)
{
    if (!frontier_read(&census->frontier, position) || !census_count(census)) {
        return false;
    }
    census_weigh(census, 0);
    return true;
}

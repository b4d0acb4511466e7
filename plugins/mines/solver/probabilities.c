#include "probabilities.h"

#include <float.h>
#include <string.h>

/* The frontier */

void frontier_assume(struct frontier *frontier, struct spots cells, int need)
{
    const int index = frontier->constraint_count++;
    frontier->constraints[index] = (struct constraint){need, cells};
    for (int i = 0; i < cells.count; i++) {
        struct constraint_list *list = &frontier->constraints_on[cells.at[i]];
        frontier->cell_count += list->count == 0;
        list->constraint[list->count++] = (int16_t)index;
    }
}

void frontier_retract(struct frontier *frontier)
{
    const struct spots *cells = &frontier->constraints[--frontier->constraint_count].cells;
    for (int i = 0; i < cells->count; i++) {
        frontier->cell_count -= --frontier->constraints_on[cells->at[i]].count == 0;
    }
}

bool frontier_read(struct frontier *frontier, const struct position *position)
{
    const struct grid *grid = &position->grid;
    frontier->position = position;
    frontier->unknown_count = position_count_unknown(position);
    frontier->cell_count = frontier->constraint_count = frontier->group_count = 0;
    memset(frontier->constraints_on, 0, (size_t)grid->size * sizeof frontier->constraints_on[0]);
    for (int spot = 0; spot < grid->size; spot++) {
        frontier->group_of[spot] = INTERIOR;
    }
    for (int clue = position_next_clue(position, grid->first); clue < grid->end;
         clue = position_next_clue(position, clue + 1)) {
        frontier_assume(frontier, position_unknown_around(position, clue), position->need[clue]);
        if (frontier->constraint_count > MAX_CONSTRAINTS - MAX_ASSUMPTIONS ||
            frontier->cell_count > MAX_FRONTIER - MAX_ASSUMPTIONS * NEIGHBOURS) {
            return false;
        }
    }
    return true;
}

/* Constraints are visited breadth first, which moves along a frontier like a wave. */
struct queue {
    int count;
    int constraints[MAX_CONSTRAINTS];
    bool has_had[MAX_CONSTRAINTS];
};

static void enqueue_once(struct queue *queue, int constraint)
{
    if (!queue->has_had[constraint]) {
        queue->has_had[constraint] = true;
        queue->constraints[queue->count++] = constraint;
    }
}

static bool same_constraints(const struct constraint_list *a, const struct constraint_list *b)
{
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++) {
        same = a->constraint[i] == b->constraint[i];
    }
    return same;
}

/* Puts the cell in a group from `first_group` on, or in a new one. */
static void group_cell(struct frontier *frontier, struct queue *queue, int spot, int first_group)
{
    const struct constraint_list *list = &frontier->constraints_on[spot];
    int group = first_group;
    while (group < frontier->group_count &&
           !same_constraints(frontier->groups[group].constraints, list)) {
        group++;
    }
    if (group == frontier->group_count) {
        frontier->groups[frontier->group_count++] = (struct group){.constraints = list};
    }
    spots_add(&frontier->groups[group].cells, spot);
    frontier->group_of[spot] = (int16_t)group;
    for (int i = 0; i < list->count; i++) {
        enqueue_once(queue, list->constraint[i]);
    }
}

static void dissolve_groups(struct frontier *frontier)
{
    while (frontier->group_count > 0) {
        const struct spots *cells = &frontier->groups[--frontier->group_count].cells;
        for (int i = 0; i < cells->count; i++) {
            frontier->group_of[cells->at[i]] = INTERIOR;
        }
    }
}

void frontier_group(struct frontier *frontier)
{
    dissolve_groups(frontier);
    struct queue queue;
    queue.count = 0;
    memset(queue.has_had, 0, (size_t)frontier->constraint_count);
    int fresh = frontier->constraint_count;
    for (int visited = 0; visited < frontier->constraint_count; visited++) {
        while (queue.count == visited) {
            enqueue_once(&queue, --fresh);
        }
        const struct spots *cells = &frontier->constraints[queue.constraints[visited]].cells;
        const int first_group = frontier->group_count;
        for (int i = 0; i < cells->count; i++) {
            if (frontier->group_of[cells->at[i]] == INTERIOR) {
                group_cell(frontier, &queue, cells->at[i], first_group);
            }
        }
    }
}

/* The graph */

/* A half-decided constraint has at most seven mines. The free one may finish with eight. */
enum {
    SLOT_BITS = 3,
    SLOT_MASK = (1 << SLOT_BITS) - 1,
    SLOTS = 20,
    FREE_SHIFT = SLOTS * SLOT_BITS
};

/* Where the constraints stand between two groups. */
struct progress {
    int8_t undecided[MAX_CONSTRAINTS]; /* Cells. */
    int8_t shift[MAX_CONSTRAINTS];     /* Of its slot in a node's counts, once it has one. */
    int8_t spare_shifts[SLOTS];
    int spare_count;
};

/* What deciding one group does to a node's counts. */
struct layer {
    int group, size;
    uint64_t per_mine; /* Added for each mine. */
    uint64_t settled;  /* Taken off: the needs of the constraints that this group completes. */
    int limit_count;
    struct limit {
        int shift;
        int least, most; /* For the count afterwards. */
    } limits[NEIGHBOURS + MAX_ASSUMPTIONS];
};

static int min(int a, int b)
{
    return a < b ? a : b;
}

static int max(int a, int b)
{
    return a > b ? a : b;
}

/* False if too many constraints are half-decided at once. */
static bool plan_layer(struct layer *layer, struct progress *progress,
                       const struct frontier *frontier, int group)
{
    const struct constraint_list *list = frontier->groups[group].constraints;
    layer->group = group;
    layer->size = frontier->groups[group].cells.count;
    layer->per_mine = layer->settled = 0;
    layer->limit_count = 0;
    for (int i = 0; i < list->count; i++) {
        const int index = list->constraint[i];
        const struct constraint *constraint = &frontier->constraints[index];
        if (constraint->need == ANY_NEED) {
            layer->per_mine += UINT64_C(1) << FREE_SHIFT;
            continue;
        }
        if (progress->undecided[index] == constraint->cells.count) {
            if (progress->spare_count == 0) {
                return false;
            }
            progress->shift[index] = progress->spare_shifts[--progress->spare_count];
        }
        const int8_t shift = progress->shift[index];
        const int undecided = progress->undecided[index] - layer->size;
        progress->undecided[index] = (int8_t)undecided;
        layer->limits[layer->limit_count++] =
            (struct limit){shift, constraint->need - undecided, constraint->need};
        layer->per_mine += UINT64_C(1) << shift;
    }
    for (int i = 0; i < layer->limit_count; i++) {
        const struct limit *limit = &layer->limits[i];
        if (limit->least == limit->most) {
            layer->settled += (uint64_t)limit->most << limit->shift;
            progress->spare_shifts[progress->spare_count++] = (int8_t)limit->shift;
        }
    }
    return true;
}

/* Adds an edge to the node of the newest layer that has these counts, or to a new one. */
static void add_edge(struct layout_graph *graph, struct edge edge, uint64_t counts)
{
    const int fewest = graph->nodes[edge.from].fewest + edge.mines;
    const int most = graph->nodes[edge.from].most + edge.mines;
    graph->nodes[graph->node_count] = (struct node){counts, fewest, most};
    edge.to = graph->first_end;
    while (graph->nodes[edge.to].counts != counts) {
        edge.to++;
    }
    struct node *to = &graph->nodes[edge.to];
    to->fewest = min(to->fewest, fewest);
    to->most = max(to->most, most);
    graph->node_count += edge.to == graph->node_count;
    graph->edges[graph->edge_count++] = edge;
}

static void branch(struct layout_graph *graph, const struct layer *layer, int from)
{
    const uint64_t counts = graph->nodes[from].counts;
    int least = 0;
    int most = layer->size;
    for (int i = 0; i < layer->limit_count; i++) {
        const struct limit *limit = &layer->limits[i];
        const int count = (int)(counts >> limit->shift & SLOT_MASK);
        least = max(least, limit->least - count);
        most = min(most, limit->most - count);
    }
    for (int mines = least; mines <= most; mines++) {
        add_edge(
            graph,
            (struct edge){.from = from, .group = (int16_t)layer->group, .mines = (int16_t)mines},
            counts + (uint64_t)mines * layer->per_mine - layer->settled);
    }
}

static bool add_layer(struct layout_graph *graph, const struct layer *layer, long *steps)
{
    const int first = graph->first_end;
    graph->first_end = graph->node_count;
    for (int from = first; from < graph->first_end; from++) {
        *steps -= 1 + graph->node_count - graph->first_end;
        if (*steps < 0 || graph->node_count + layer->size >= MAX_NODES ||
            graph->edge_count + layer->size >= MAX_EDGES) {
            return false;
        }
        branch(graph, layer, from);
    }
    return true;
}

/* Takes its work off `steps`. False if those run out or the graph does not fit. */
static bool layout_graph_build(struct layout_graph *graph, const struct frontier *frontier,
                               long *steps)
{
    struct progress progress;
    for (int i = 0; i < frontier->constraint_count; i++) {
        progress.undecided[i] = (int8_t)frontier->constraints[i].cells.count;
    }
    for (progress.spare_count = 0; progress.spare_count < SLOTS; progress.spare_count++) {
        progress.spare_shifts[progress.spare_count] = (int8_t)(progress.spare_count * SLOT_BITS);
    }
    graph->nodes[0] = (struct node){0};
    graph->node_count = 1;
    graph->edge_count = graph->first_end = 0;
    for (int group = frontier->group_count - 1; group >= 0; group--) {
        struct layer layer;
        if (!plan_layer(&layer, &progress, frontier, group) || !add_layer(graph, &layer, steps)) {
            return false;
        }
    }
    return true;
}

/* The mines of the constraint whose need is ANY_NEED, on the paths that finish at this node. With
 * no such constraint there is at most one end, and this is 0. */
static int layout_graph_outcome(const struct node *end)
{
    return (int)(end->counts >> FREE_SHIFT);
}

/* The chances */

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

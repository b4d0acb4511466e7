#include "layout_graph.h"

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

bool layout_graph_build(struct layout_graph *graph, const struct frontier *frontier, long *steps)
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

int layout_graph_outcome(const struct node *end)
{
    return (int)(end->counts >> FREE_SHIFT);
}

#include "sweep.h"

/* A half-decided constraint has at most seven mines. The free one may finish with eight. */
enum {
    SLOT_BITS = 3,
    SLOT_MASK = (1 << SLOT_BITS) - 1,
    SLOTS = 20,
    FREE_SHIFT = SLOTS * SLOT_BITS
};

/* Where the constraints stand between two groups. */
struct ledger {
    int8_t undecided[MAX_CONSTRAINTS]; /* Cells. */
    int8_t shift[MAX_CONSTRAINTS];     /* Of its slot in a node's tallies, once it has one. */
    int8_t spare_shifts[SLOTS];
    int spare_count;
};

/* What deciding one group does to a node's tallies. */
struct stage {
    int group, size;
    uint64_t per_mine; /* Added for each mine. */
    uint64_t settled;  /* Taken off: the needs of the constraints that this group completes. */
    int limit_count;
    struct limit {
        int shift;
        int least, most; /* For the tally afterwards. */
    } limits[NEIGHBOURS + MAX_SUPPOSITIONS];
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
static bool plan_stage(struct stage *stage, struct ledger *ledger, const struct frontier *frontier,
                       int group)
{
    const struct bonds *bonds = frontier->groups[group].bonds;
    stage->group = group;
    stage->size = frontier->groups[group].cells.count;
    stage->per_mine = stage->settled = 0;
    stage->limit_count = 0;
    for (int i = 0; i < bonds->count; i++) {
        const int index = bonds->constraint[i];
        const struct constraint *constraint = &frontier->constraints[index];
        if (constraint->need == ANY_NEED) {
            stage->per_mine += UINT64_C(1) << FREE_SHIFT;
            continue;
        }
        if (ledger->undecided[index] == constraint->cells.count) {
            if (ledger->spare_count == 0) {
                return false;
            }
            ledger->shift[index] = ledger->spare_shifts[--ledger->spare_count];
        }
        const int8_t shift = ledger->shift[index];
        const int undecided = ledger->undecided[index] - stage->size;
        ledger->undecided[index] = (int8_t)undecided;
        stage->limits[stage->limit_count++] =
            (struct limit){shift, constraint->need - undecided, constraint->need};
        stage->per_mine += UINT64_C(1) << shift;
    }
    for (int i = 0; i < stage->limit_count; i++) {
        const struct limit *limit = &stage->limits[i];
        if (limit->least == limit->most) {
            stage->settled += (uint64_t)limit->most << limit->shift;
            ledger->spare_shifts[ledger->spare_count++] = (int8_t)limit->shift;
        }
    }
    return true;
}

/* Adds an edge to the node of the newest layer that has these tallies, or to a new one. */
static void add_edge(struct sweep *sweep, struct edge edge, uint64_t tallies)
{
    const int fewest = sweep->nodes[edge.from].fewest + edge.mines;
    const int most = sweep->nodes[edge.from].most + edge.mines;
    sweep->nodes[sweep->node_count] = (struct node){tallies, fewest, most};
    edge.to = sweep->first_end;
    while (sweep->nodes[edge.to].tallies != tallies) {
        edge.to++;
    }
    struct node *to = &sweep->nodes[edge.to];
    to->fewest = min(to->fewest, fewest);
    to->most = max(to->most, most);
    sweep->node_count += edge.to == sweep->node_count;
    sweep->edges[sweep->edge_count++] = edge;
}

static void branch(struct sweep *sweep, const struct stage *stage, int from)
{
    const uint64_t tallies = sweep->nodes[from].tallies;
    int least = 0;
    int most = stage->size;
    for (int i = 0; i < stage->limit_count; i++) {
        const struct limit *limit = &stage->limits[i];
        const int tally = (int)(tallies >> limit->shift & SLOT_MASK);
        least = max(least, limit->least - tally);
        most = min(most, limit->most - tally);
    }
    for (int mines = least; mines <= most; mines++) {
        add_edge(
            sweep,
            (struct edge){.from = from, .group = (int16_t)stage->group, .mines = (int16_t)mines},
            tallies + (uint64_t)mines * stage->per_mine - stage->settled);
    }
}

static bool add_layer(struct sweep *sweep, const struct stage *stage, long *steps)
{
    const int first = sweep->first_end;
    sweep->first_end = sweep->node_count;
    for (int from = first; from < sweep->first_end; from++) {
        *steps -= 1 + sweep->node_count - sweep->first_end;
        if (*steps < 0 || sweep->node_count + stage->size >= MAX_NODES ||
            sweep->edge_count + stage->size >= MAX_EDGES) {
            return false;
        }
        branch(sweep, stage, from);
    }
    return true;
}

bool sweep_build(struct sweep *sweep, const struct frontier *frontier, long *steps)
{
    struct ledger ledger;
    for (int i = 0; i < frontier->constraint_count; i++) {
        ledger.undecided[i] = (int8_t)frontier->constraints[i].cells.count;
    }
    for (ledger.spare_count = 0; ledger.spare_count < SLOTS; ledger.spare_count++) {
        ledger.spare_shifts[ledger.spare_count] = (int8_t)(ledger.spare_count * SLOT_BITS);
    }
    sweep->nodes[0] = (struct node){0};
    sweep->node_count = 1;
    sweep->edge_count = sweep->first_end = 0;
    for (int group = frontier->group_count - 1; group >= 0; group--) {
        struct stage stage;
        if (!plan_stage(&stage, &ledger, frontier, group) || !add_layer(sweep, &stage, steps)) {
            return false;
        }
    }
    return true;
}

int sweep_free_tally(const struct node *end)
{
    return (int)(end->tallies >> FREE_SHIFT);
}

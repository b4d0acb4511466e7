#include "layouts.h"

#include <string.h>

/* Sets of cells are bits. The cells are numbered group by group, and the interior last. */
struct lister {
    struct layouts *layouts;
    const struct probabilities *probs;
    int first_cell[MAX_LAYOUT_CELLS + 1]; /* Of each group, and then of the interior. */
    uint8_t touches[MAX_LAYOUT_CELLS][MAX_LAYOUT_CELLS];
};

static double count_layouts(const struct probabilities *probs)
{
    const struct frontier *frontier = &probs->frontier;
    double count = probs->share[0];
    for (int i = 0; i < frontier->position->mines; i++) {
        count *= (double)(frontier->unknown_count - i) / (i + 1);
    }
    return count;
}

static void number_cells(struct lister *lister)
{
    const struct frontier *frontier = &lister->probs->frontier;
    const struct position *position = frontier->position;
    int *spots = lister->layouts->spots;
    int count = 0;
    for (int group = 0; group < frontier->group_count; group++) {
        lister->first_cell[group] = count;
        for (int i = 0; i < frontier->groups[group].cells.count; i++) {
            spots[count++] = frontier->groups[group].cells.at[i];
        }
    }
    lister->first_cell[frontier->group_count] = count;
    for (int spot = position->grid.first; spot < position->grid.end; spot++) {
        if (position->unknown[spot] && frontier->group_of[spot] == INTERIOR) {
            spots[count++] = spot;
        }
    }
    lister->layouts->cell_count = count;
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
            lister->touches[a][b] = grid_touch(&position->grid, spots[a], spots[b]);
        }
    }
}

static void add_layout(const struct lister *lister, uint64_t mines)
{
    struct layouts *layouts = lister->layouts;
    uint8_t around[MAX_LAYOUT_CELLS] = {0};
    for (int mine = 0; mine < layouts->cell_count; mine++) {
        if (mines >> mine & 1) {
            for (int cell = 0; cell < MAX_LAYOUT_CELLS; cell++) {
                around[cell] = (uint8_t)(around[cell] + lister->touches[mine][cell]);
            }
        }
    }
    for (int cell = 0; cell < layouts->cell_count; cell++) {
        around[cell] = mines >> cell & 1 ? SHOWS_MINE : (uint8_t)(around[cell] + 1);
    }
    memcpy(layouts->shows[layouts->count++], around, sizeof around);
}

static uint64_t first_subset(int size)
{
    return (UINT64_C(1) << size) - 1;
}

/* The next larger number with as many bits set (Gosper's method), or the largest of all. */
static uint64_t next_subset(uint64_t subset)
{
    if (subset == 0) {
        return UINT64_MAX;
    }
    const uint64_t lowest = subset & (0 - subset);
    const uint64_t carried = subset + lowest;
    return carried | ((subset ^ carried) >> 2) / lowest;
}

static void fill_interior(const struct lister *lister, uint64_t mines, int placed)
{
    const struct frontier *frontier = &lister->probs->frontier;
    const int size = frontier->unknown_count - frontier->cell_count;
    for (uint64_t subset = first_subset(frontier->position->mines - placed); subset >> size == 0;
         subset = next_subset(subset)) {
        add_layout(lister, mines | subset << frontier->cell_count);
    }
}

/* Follows each path from a node, whose edges come at `edge` or later. */
/* NOLINTNEXTLINE(misc-no-recursion): one level for each group, of at most MAX_LAYOUT_CELLS. */
static void follow(const struct lister *lister, int node, const struct edge *edge, uint64_t mines,
                   int placed)
{
    const struct probabilities *probs = lister->probs;
    if (node >= probs->graph.first_end) {
        fill_interior(lister, mines, placed);
        return;
    }
    for (; edge < probs->graph.edges + probs->graph.edge_count && edge->from <= node; edge++) {
        if (edge->from != node || !probabilities_pass_node(probs, edge->to, placed + edge->mines)) {
            continue;
        }
        const int size = probs->frontier.groups[edge->group].cells.count;
        for (uint64_t subset = first_subset(edge->mines); subset >> size == 0;
             subset = next_subset(subset)) {
            follow(lister, edge->to, edge + 1, mines | subset << lister->first_cell[edge->group],
                   placed + edge->mines);
        }
    }
}

bool layouts_list(struct layouts *layouts, const struct probabilities *probs)
{
    if (probs->frontier.unknown_count > MAX_LAYOUT_CELLS ||
        count_layouts(probs) > MAX_LAYOUTS + 0.5) {
        return false;
    }
    struct lister lister = {.layouts = layouts, .probs = probs};
    number_cells(&lister);
    layouts->count = 0;
    follow(&lister, 0, probs->graph.edges, 0, 0);
    return true;
}

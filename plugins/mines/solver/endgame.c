/* Perfect play, by searching the whole game tree once few layouts remain.
 *
 * All layouts are equally likely, so the best play is the one that wins in the most of them. A
 * state of the game is the set of layouts that agree with what has been opened. */
#include "solver.h"

#include <stdlib.h>
#include <string.h>

/* Late in a game, a list of every layout that still fits. */

enum {
    MAX_LAYOUT_CELLS = 48,
    MAX_LAYOUTS = 1500,
    SHOWS_MINE = 0 /* Any other entry is one more than the number of unknown mines around. */
};

struct layouts {
    int cell_count;
    int spots[MAX_LAYOUT_CELLS];
    int count;
    uint8_t shows[MAX_LAYOUTS][MAX_LAYOUT_CELLS]; /* Past the last cell, SHOWS_MINE. */
};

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

/* Takes weighed probabilities. False if there are too many cells or layouts. */
static bool layouts_list(struct layouts *layouts, const struct probabilities *probs)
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

/* The search */

enum {
    KINDS = NEIGHBOURS + 2, /* What a cell can show. */
    MOST_STEPS = 400 * 1000,
    MEMO_SIZE = 1 << 12
};

struct set {
    const uint16_t *layouts;
    int count;
};

struct search {
    struct layouts layouts;
    long steps;
    struct memo {
        uint64_t key;
        int wins;
        bool is_exact; /* Otherwise an upper bound. */
    } memos[MEMO_SIZE];
};

/* A cell that can tell layouts apart, and the number of them in which it is safe. */
struct option {
    int cell, safe;
};

static uint64_t key_of(struct set set)
{
    uint64_t key = 0;
    for (int i = 0; i < set.count; i++) {
        key = (key + set.layouts[i] + 1) * UINT64_C(0x9E3779B97F4A7C15);
        key ^= key >> 29;
    }
    return key;
}

/* Lists the cells worth opening, safest first. One that can show only one number tells nothing. */
static int list_options(const struct layouts *layouts, struct set set, struct option *options)
{
    uint16_t safe[MAX_LAYOUT_CELLS] = {0};
    uint8_t highest[MAX_LAYOUT_CELLS] = {0};
    uint8_t lowest[MAX_LAYOUT_CELLS];
    memset(lowest, UINT8_MAX, sizeof lowest);
    for (int i = 0; i < set.count; i++) {
        const uint8_t *shows = layouts->shows[set.layouts[i]];
        for (int cell = 0; cell < MAX_LAYOUT_CELLS; cell++) {
            const uint8_t number = (uint8_t)(shows[cell] - 1); /* A mine wraps to the top. */
            safe[cell] = (uint16_t)(safe[cell] + (shows[cell] != SHOWS_MINE));
            highest[cell] = shows[cell] > highest[cell] ? shows[cell] : highest[cell];
            lowest[cell] = number < lowest[cell] ? number : lowest[cell];
        }
    }
    int count = 0;
    for (int cell = 0; cell < layouts->cell_count; cell++) {
        if (highest[cell] > lowest[cell] + 1) {
            int place = count++;
            for (; place > 0 && options[place - 1].safe < safe[cell]; place--) {
                options[place] = options[place - 1];
            }
            options[place] = (struct option){cell, safe[cell]};
        }
    }
    return count;
}

/* Sorts a set into parts by what a cell shows. */
static void split(const struct layouts *layouts, struct set set, int cell, uint16_t *sorted,
                  struct set parts[static KINDS])
{
    int counts[KINDS] = {0};
    for (int i = 0; i < set.count; i++) {
        counts[layouts->shows[set.layouts[i]][cell]]++;
    }
    uint16_t *next[KINDS];
    for (int kind = 0; kind < KINDS; kind++) {
        parts[kind] = (struct set){sorted, counts[kind]};
        next[kind] = sorted;
        sorted += counts[kind];
    }
    for (int i = 0; i < set.count; i++) {
        *next[layouts->shows[set.layouts[i]][cell]]++ = set.layouts[i];
    }
}

/* The next three count the layouts won. A result above `cutoff` is exact; any other is only an
 * upper bound. Each level of their recursion opens a cell, so there are at most MAX_LAYOUT_CELLS.
 */
/* NOLINTBEGIN(misc-no-recursion) */
static int wins_in(struct search *search, struct set set, int cutoff);

static int wins_by_opening(struct search *search, struct set set, struct option option, int cutoff)
{
    uint16_t sorted[MAX_LAYOUTS];
    struct set parts[KINDS];
    split(&search->layouts, set, option.cell, sorted, parts);
    search->steps -= set.count;
    int wins = option.safe;
    for (int kind = SHOWS_MINE + 1; kind < KINDS && wins > cutoff; kind++) {
        if (parts[kind].count > 1) {
            wins -= parts[kind].count;
            wins += wins_in(search, parts[kind], cutoff - wins);
        }
    }
    return wins;
}

/* Leaves `choice` as it is if no cell can tell the layouts apart. */
static int wins_at_best(struct search *search, struct set set, int cutoff, int *choice)
{
    struct option options[MAX_LAYOUT_CELLS];
    int count = list_options(&search->layouts, set, options);
    if (count > 0 && options[0].safe == set.count) {
        count = 1; /* A safe cell costs nothing. */
    }
    int best = 1;
    for (int i = 0; i < count && search->steps >= 0; i++) {
        if (options[i].safe <= cutoff) {
            return options[i].safe > best ? options[i].safe : best;
        }
        const int wins = wins_by_opening(search, set, options[i], cutoff);
        if (wins > best) {
            best = wins;
            cutoff = wins > cutoff ? wins : cutoff;
            *choice = options[i].cell;
        }
    }
    return best;
}

static int wins_in(struct search *search, struct set set, int cutoff)
{
    const uint64_t key = key_of(set);
    struct memo *memo = &search->memos[key % MEMO_SIZE];
    if (memo->key != key || (!memo->is_exact && memo->wins > cutoff)) {
        int choice = 0;
        const int wins = wins_at_best(search, set, cutoff, &choice);
        *memo = (struct memo){key, wins, wins > cutoff};
    }
    return memo->wins;
}
/* NOLINTEND(misc-no-recursion) */

static bool search_all(struct search *search, const struct probabilities *probs,
                       struct advice *advice)
{
    const struct layouts *layouts = &search->layouts;
    uint16_t all[MAX_LAYOUTS];
    for (int i = 0; i < layouts->count; i++) {
        all[i] = (uint16_t)i;
    }
    memset(search->memos, 0, sizeof search->memos);
    search->steps = MOST_STEPS;
    int choice = 0;
    const int wins = wins_at_best(search, (struct set){all, layouts->count}, 0, &choice);
    if (search->steps < 0) {
        return false;
    }
    *advice = (struct advice){.method = METHOD_ENDGAME,
                              .spot = layouts->spots[choice],
                              /* NOLINTNEXTLINE(*.CallAndMessage): `choice` is a listed cell. */
                              .risk = probability_of_mine(probs, layouts->spots[choice]),
                              .win_chance = (double)wins / layouts->count};
    return true;
}

bool endgame_choose(const struct probabilities *probs, struct advice *advice)
{
    struct search *search = malloc(sizeof *search);
    const bool is_solved = search != NULL && layouts_list(&search->layouts, probs) &&
                           search_all(search, probs, advice);
    free(search);
    return is_solved;
}

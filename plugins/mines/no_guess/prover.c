#include "prover.h"

#include <string.h>

static void worklist_add(struct worklist *worklist, int spot)
{
    if (!worklist->holds[spot]) {
        worklist->holds[spot] = true;
        worklist->spots[worklist->count++] = (int16_t)spot;
    }
}

static int worklist_take(struct worklist *worklist)
{
    const int spot = worklist->spots[--worklist->count];
    worklist->holds[spot] = false;
    return spot;
}

static bool is_clue(const struct prover *prover, int spot)
{
    return prover->known[spot] == KNOWN_OPEN && prover->room[spot] > 0;
}

/* Adds a cell to the unknown ones (1), or takes it from them (-1). */
static void count_unknown(struct prover *prover, int spot, int change)
{
    const int mines = prover->is_mine[spot] * change;
    prover->steps++;
    prover->unknown_mines += mines;
    prover->unknown_safe += change - mines;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int neighbour = spot + prover->grid.around[i];
        prover->room[neighbour] = (uint8_t)(prover->room[neighbour] + change);
        prover->need[neighbour] = (uint8_t)(prover->need[neighbour] + mines);
        if (is_clue(prover, neighbour)) {
            worklist_add(&prover->singles, neighbour);
        }
    }
}

/* The caller has proven what the cell is. */
static void learn(struct prover *prover, int spot)
{
    count_unknown(prover, spot, -1);
    prover->known[spot] = prover->is_mine[spot] ? KNOWN_MINE : KNOWN_OPEN;
    if (is_clue(prover, spot)) {
        worklist_add(&prover->singles, spot);
    }
}

void prover_begin(struct prover *prover, int first)
{
    const struct grid *grid = &prover->grid;
    memset(prover->known, KNOWN_MARGIN, (size_t)grid->size);
    memset(prover->room, 0, (size_t)grid->size);
    memset(prover->need, 0, (size_t)grid->size);
    prover->unknown_mines = prover->unknown_safe = 0;
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            const int spot = grid_spot(grid, (struct cell){row, column});
            prover->known[spot] = KNOWN_NOTHING;
            count_unknown(prover, spot, 1);
        }
    }
    learn(prover, first);
}

/* A number that needs no more mines, or all that it has room for. */
static void reason_alone(struct prover *prover, int clue)
{
    if (prover->need[clue] != 0 && prover->need[clue] != prover->room[clue]) {
        worklist_add(&prover->pairs, clue);
        return;
    }
    for (int i = 0; i < NEIGHBOURS; i++) {
        if (prover->known[clue + prover->grid.around[i]] == KNOWN_NOTHING) {
            learn(prover, clue + prover->grid.around[i]);
        }
    }
}

/* Lists the unknown cells that touch `clue` and not `other`, and counts them. */
static int list_own_cells(const struct prover *prover, int clue, int other, int *spots)
{
    int count = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int spot = clue + prover->grid.around[i];
        if (prover->known[spot] == KNOWN_NOTHING && !grid_touch(&prover->grid, spot, other)) {
            spots[count++] = spot;
        }
    }
    return count;
}

/* If one number needs as many more mines than another as it has cells of its own, those are all
 * mines, and the other's own cells are all safe. */
static void reason_in_pair(struct prover *prover, int a, int b)
{
    int spots[2 * NEIGHBOURS];
    const int own_to_a = list_own_cells(prover, a, b, spots);
    const int own_to_b = list_own_cells(prover, b, a, spots + own_to_a);
    const int excess = prover->need[a] - prover->need[b];
    prover->steps++;
    if (excess == own_to_a || -excess == own_to_b) {
        for (int i = 0; i < own_to_a + own_to_b; i++) {
            learn(prover, spots[i]);
        }
    }
}

static void reason_in_pairs(struct prover *prover, int clue)
{
    for (int down = -2; down <= 2 && is_clue(prover, clue); down++) {
        for (int right = -2; right <= 2; right++) {
            const int other = clue + down * prover->grid.stride + right;
            if (other != clue && is_clue(prover, other)) {
                reason_in_pair(prover, clue, other);
            }
        }
    }
}

bool prover_reason(struct prover *prover)
{
    while (prover->singles.count > 0 || prover->pairs.count > 0) {
        if (prover->singles.count > 0) {
            reason_alone(prover, worklist_take(&prover->singles));
        } else {
            reason_in_pairs(prover, worklist_take(&prover->pairs));
        }
    }
    /* With every mine found, the count of mines proves the rest safe. */
    return prover->unknown_safe == 0 || prover->unknown_mines == 0;
}

void prover_flip(struct prover *prover, int spot)
{
    const bool was_known = prover->known[spot] != KNOWN_NOTHING;
    if (!was_known) {
        count_unknown(prover, spot, -1);
    }
    prover->is_mine[spot] = !prover->is_mine[spot];
    prover->known[spot] = KNOWN_NOTHING;
    count_unknown(prover, spot, 1);
    if (was_known) {
        learn(prover, spot);
    }
}

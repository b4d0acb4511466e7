#include "trial.h"

#include <string.h>

static void agenda_add(struct agenda *agenda, int spot)
{
    if (!agenda->holds[spot]) {
        agenda->holds[spot] = true;
        agenda->spots[agenda->count++] = (int16_t)spot;
    }
}

static int agenda_take(struct agenda *agenda)
{
    const int spot = agenda->spots[--agenda->count];
    agenda->holds[spot] = false;
    return spot;
}

static bool is_clue(const struct trial *trial, int spot)
{
    return trial->known[spot] == KNOWN_OPEN && trial->room[spot] > 0;
}

/* Adds a cell to the unknown ones (1), or takes it from them (-1). */
static void count_unknown(struct trial *trial, int spot, int change)
{
    const int mines = trial->is_mine[spot] * change;
    trial->steps++;
    trial->unknown_mines += mines;
    trial->unknown_safe += change - mines;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int neighbour = spot + trial->grid.around[i];
        trial->room[neighbour] = (uint8_t)(trial->room[neighbour] + change);
        trial->need[neighbour] = (uint8_t)(trial->need[neighbour] + mines);
        if (is_clue(trial, neighbour)) {
            agenda_add(&trial->singles, neighbour);
        }
    }
}

/* The caller has proven what the cell is. */
static void learn(struct trial *trial, int spot)
{
    count_unknown(trial, spot, -1);
    trial->known[spot] = trial->is_mine[spot] ? KNOWN_MINE : KNOWN_OPEN;
    if (is_clue(trial, spot)) {
        agenda_add(&trial->singles, spot);
    }
}

void trial_begin(struct trial *trial, int first)
{
    const struct grid *grid = &trial->grid;
    memset(trial->known, KNOWN_MARGIN, (size_t)grid->size);
    memset(trial->room, 0, (size_t)grid->size);
    memset(trial->need, 0, (size_t)grid->size);
    trial->unknown_mines = trial->unknown_safe = 0;
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            const int spot = grid_spot(grid, (struct cell){row, column});
            trial->known[spot] = KNOWN_NOTHING;
            count_unknown(trial, spot, 1);
        }
    }
    learn(trial, first);
}

/* A number that needs no more mines, or all that it has room for. */
static void reason_alone(struct trial *trial, int clue)
{
    if (trial->need[clue] != 0 && trial->need[clue] != trial->room[clue]) {
        agenda_add(&trial->pairs, clue);
        return;
    }
    for (int i = 0; i < NEIGHBOURS; i++) {
        if (trial->known[clue + trial->grid.around[i]] == KNOWN_NOTHING) {
            learn(trial, clue + trial->grid.around[i]);
        }
    }
}

/* Lists the unknown cells that touch `clue` and not `other`, and counts them. */
static int list_own_cells(const struct trial *trial, int clue, int other, int *spots)
{
    int count = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int spot = clue + trial->grid.around[i];
        if (trial->known[spot] == KNOWN_NOTHING && !grid_touch(&trial->grid, spot, other)) {
            spots[count++] = spot;
        }
    }
    return count;
}

/* If one number needs as many more mines than another as it has cells of its own, those are all
 * mines, and the other's own cells are all safe. */
static void reason_in_pair(struct trial *trial, int a, int b)
{
    int spots[2 * NEIGHBOURS];
    const int own_to_a = list_own_cells(trial, a, b, spots);
    const int own_to_b = list_own_cells(trial, b, a, spots + own_to_a);
    const int excess = trial->need[a] - trial->need[b];
    trial->steps++;
    if (excess == own_to_a || -excess == own_to_b) {
        for (int i = 0; i < own_to_a + own_to_b; i++) {
            learn(trial, spots[i]);
        }
    }
}

static void reason_in_pairs(struct trial *trial, int clue)
{
    for (int down = -2; down <= 2 && is_clue(trial, clue); down++) {
        for (int right = -2; right <= 2; right++) {
            const int other = clue + down * trial->grid.stride + right;
            if (other != clue && is_clue(trial, other)) {
                reason_in_pair(trial, clue, other);
            }
        }
    }
}

bool trial_reason(struct trial *trial)
{
    while (trial->singles.count > 0 || trial->pairs.count > 0) {
        if (trial->singles.count > 0) {
            reason_alone(trial, agenda_take(&trial->singles));
        } else {
            reason_in_pairs(trial, agenda_take(&trial->pairs));
        }
    }
    /* With every mine found, the count of mines proves the rest safe. */
    return trial->unknown_safe == 0 || trial->unknown_mines == 0;
}

void trial_flip(struct trial *trial, int spot)
{
    const bool was_known = trial->known[spot] != KNOWN_NOTHING;
    if (!was_known) {
        count_unknown(trial, spot, -1);
    }
    trial->is_mine[spot] = !trial->is_mine[spot];
    trial->known[spot] = KNOWN_NOTHING;
    count_unknown(trial, spot, 1);
    if (was_known) {
        learn(trial, spot);
    }
}

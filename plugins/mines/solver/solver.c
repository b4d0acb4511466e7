/* Tries the methods from the cheapest up. */
#include "solver.h"

#include <stdlib.h>
#include <string.h>

/* The reasoning that a player does at a glance. It works on a board of any size. */

static bool find_satisfied_number(const struct position *position, struct advice *advice)
{
    const struct grid *grid = &position->grid;
    for (int chunk = grid->first; chunk < grid->end; chunk += GRID_CHUNK) {
        const uint8_t *need = &position->need[chunk];
        const uint8_t *room = &position->room[chunk];
        uint8_t is_satisfied[GRID_CHUNK];
        uint8_t any = 0;
        for (int i = 0; i < GRID_CHUNK; i++) {
            is_satisfied[i] = (need[i] == 0) & (room[i] != 0);
            any |= is_satisfied[i];
        }
        if (any) {
            const uint8_t *found = memchr(is_satisfied, 1, sizeof is_satisfied);
            const int clue = chunk + (int)(found - is_satisfied);
            const int spot = position_unknown_around(position, clue).at[0];
            *advice = (struct advice){.method = METHOD_NUMBER, .spot = spot, .clue = clue};
            return true;
        }
    }
    return false;
}

/* Those of the cells that do not touch `spot`. */
static struct spots out_of_reach(const struct grid *grid, const struct spots *cells, int spot)
{
    struct spots far = {0};
    for (int i = 0; i < cells->count; i++) {
        if (!grid_touch(grid, cells->at[i], spot)) {
            spots_add(&far, cells->at[i]);
        }
    }
    return far;
}

enum deduction {
    FOUND_NOTHING,
    FOUND_MINES,
    FOUND_SAFE_CELL
};

/* If the partner can meet its need only by giving the clue all that the clue needs, then the
 * clue's other cells are safe and the partner's other cells are mines. */
static enum deduction compare_pair(struct position *position, int partner,
                                   const struct spots *cells, int clue, struct advice *advice)
{
    const struct spots mines = out_of_reach(&position->grid, cells, clue);
    if (position->need[partner] - mines.count != position->need[clue]) {
        return FOUND_NOTHING;
    }
    const struct spots around = position_unknown_around(position, clue);
    const struct spots safe = out_of_reach(&position->grid, &around, partner);
    if (safe.count > 0) {
        *advice = (struct advice){
            .method = METHOD_PAIR, .spot = safe.at[0], .clue = clue, .partner = partner};
        return FOUND_SAFE_CELL;
    }
    for (int i = 0; i < mines.count; i++) {
        position_prove_mine(position, mines.at[i]);
    }
    return mines.count > 0 ? FOUND_MINES : FOUND_NOTHING;
}

/* Compares a clue with all that are near enough to share a cell with it. */
static enum deduction compare_with_others(struct position *position, int partner,
                                          struct advice *advice)
{
    const struct spots cells = position_unknown_around(position, partner);
    for (int down = -2; down <= 2; down++) {
        for (int right = -2; right <= 2; right++) {
            const int clue = partner + down * position->grid.stride + right;
            if (position->need[clue] > position->need[partner] || position->room[clue] == 0 ||
                clue == partner) {
                continue;
            }
            const enum deduction found = compare_pair(position, partner, &cells, clue, advice);
            if (found != FOUND_NOTHING) {
                return found;
            }
        }
    }
    return FOUND_NOTHING;
}

static enum deduction compare_all_pairs(struct position *position, struct advice *advice)
{
    enum deduction best = FOUND_NOTHING;
    for (int clue = position_next_clue(position, position->grid.first);
         clue < position->grid.end && best != FOUND_SAFE_CELL;
         clue = position_next_clue(position, clue + 1)) {
        const enum deduction found = compare_with_others(position, clue, advice);
        best = found > best ? found : best;
        if (found == FOUND_MINES && find_satisfied_number(position, advice)) {
            return FOUND_SAFE_CELL;
        }
    }
    return best;
}

/* Looks for a cell that one number, two numbers or the count of mines proves safe. Mines that
 * are proven on the way are added to the position. */
static bool deduce_safe_cell(struct position *position, struct advice *advice)
{
    if (find_satisfied_number(position, advice)) {
        return true;
    }
    enum deduction found = FOUND_MINES;
    while (found == FOUND_MINES) {
        found = compare_all_pairs(position, advice);
    }
    if (found == FOUND_NOTHING && position->mines == 0) {
        const uint8_t *cell = memchr(position->unknown, 1, (size_t)position->grid.end);
        *advice =
            (struct advice){.method = METHOD_ALL_PROVEN, .spot = (int)(cell - position->unknown)};
        return true;
    }
    return found == FOUND_SAFE_CELL;
}

/* Choosing the method */

enum {
    COUNTING_STEPS = 30 * 1000 * 1000 /* Looking a second move ahead may take as many again. */
};

static bool find_safe_cell(const struct probabilities *probs, struct advice *advice)
{
    const struct position *position = probs->frontier.position;
    for (int spot = position->grid.first; spot < position->grid.end; spot++) {
        if (position->unknown[spot] && probability_of_mine(probs, spot) == 0) {
            *advice = (struct advice){.method = METHOD_COUNTING, .spot = spot};
            return true;
        }
    }
    return false;
}

static bool prove_mines(const struct probabilities *probs, struct position *position)
{
    const int before = position->mines;
    for (int spot = position->grid.first; spot < position->grid.end; spot++) {
        if (position->unknown[spot] && probability_of_mine(probs, spot) == 1) {
            position_prove_mine(position, spot);
        }
    }
    return position->mines < before;
}

static bool advise_exactly(struct probabilities *probs, struct position *position,
                           struct advice *advice)
{
    probs->steps = COUNTING_STEPS;
    if (!probabilities_find(probs, position)) {
        return false;
    }
    if (find_safe_cell(probs, advice)) {
        return true;
    }
    if (prove_mines(probs, position) && !probabilities_find(probs, position)) {
        return false;
    }
    if (!endgame_choose(probs, advice)) {
        *advice = lookahead_choose(probs);
    }
    return true;
}

/* The worst that any number around the cell says of it, unless one proves it safe. With no number,
 * the density of the board. */
static double estimate_risk(const struct position *position, int spot, double density)
{
    double worst = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int clue = spot + position->grid.around[i];
        if (position_is_open(position, clue)) {
            if (position->need[clue] == 0) {
                return 0;
            }
            const double risk = (double)position->need[clue] / position->room[clue];
            worst = risk > worst ? risk : worst;
        }
    }
    return worst > 0 ? worst : density;
}

static double density_of(const struct position *position)
{
    return (double)position->mines / position_count_unknown(position);
}

static struct advice advise_roughly(const struct position *position)
{
    const double density = density_of(position);
    struct advice best = {.method = METHOD_ESTIMATE, .risk = 2};
    for (int spot = position->grid.first; spot < position->grid.end; spot++) {
        if (!position->unknown[spot]) {
            continue;
        }
        const double risk = estimate_risk(position, spot, density);
        /* With fewer unknown neighbours, a cell is likelier to clear them all. */
        if (risk < best.risk ||
            (risk == best.risk && position->room[spot] < position->room[best.spot])) {
            best.spot = spot;
            best.risk = risk;
        }
    }
    return best;
}

struct advice solver_advise(struct position *position)
{
    struct advice advice;
    if (deduce_safe_cell(position, &advice)) {
        return advice;
    }
    struct probabilities *probs = malloc(sizeof *probs);
    if (probs == NULL || !advise_exactly(probs, position, &advice)) {
        advice = advise_roughly(position);
    }
    free(probs);
    return advice;
}

bool solver_find_risks(const struct position *position, double risks[static MAX_SPOTS])
{
    struct probabilities *probs = malloc(sizeof *probs);
    if (probs != NULL) {
        probs->steps = COUNTING_STEPS;
    }
    const bool is_exact = probs != NULL && probabilities_find(probs, position);
    const double density = density_of(position);
    for (int spot = position->grid.first; spot < position->grid.end; spot++) {
        if (!position->unknown[spot]) {
            risks[spot] = position->proven[spot];
        } else {
            risks[spot] = is_exact ? probability_of_mine(probs, spot)
                                   : estimate_risk(position, spot, density);
        }
    }
    free(probs);
    return is_exact;
}

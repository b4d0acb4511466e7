#include "solver.h"

#include "deduce.h"
#include "endgame.h"
#include "guess.h"

#include <stdlib.h>

enum {
    CENSUS_STEPS = 30 * 1000 * 1000 /* A sequel may take as many again. */
};

static bool find_safe_cell(const struct census *census, struct advice *advice)
{
    const struct position *position = census->frontier.position;
    for (int spot = position->grid.first; spot < position->grid.end; spot++) {
        if (position->unknown[spot] && census_risk(census, spot) == 0) {
            *advice = (struct advice){.ground = GROUND_CENSUS, .spot = spot};
            return true;
        }
    }
    return false;
}

static bool prove_mines(const struct census *census, struct position *position)
{
    const int before = position->mines;
    for (int spot = position->grid.first; spot < position->grid.end; spot++) {
        if (position->unknown[spot] && census_risk(census, spot) == 1) {
            position_prove_mine(position, spot);
        }
    }
    return position->mines < before;
}

static bool advise_exactly(struct census *census, struct position *position, struct advice *advice)
{
    census->steps = CENSUS_STEPS;
    if (!census_take(census, position)) {
        return false;
    }
    if (find_safe_cell(census, advice)) {
        return true;
    }
    if (prove_mines(census, position) && !census_take(census, position)) {
        return false;
    }
    if (!endgame_choose(census, advice)) {
        *advice = guess_choose(census);
    }
    return true;
}

/* The worst that any number around the cell says of it, or with none the board's density. */
static double estimate_risk(const struct position *position, int spot, double density)
{
    double worst = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int clue = spot + position->grid.around[i];
        if (position_is_open(position, clue)) {
            const double risk = (double)position->need[clue] / position->room[clue];
            worst = risk > worst ? risk : worst;
        }
    }
    return worst > 0 ? worst : density;
}

static struct advice advise_roughly(const struct position *position)
{
    const double density = (double)position->mines / position_count_unknown(position);
    struct advice best = {.ground = GROUND_ESTIMATE, .risk = 2};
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
    struct census *census = malloc(sizeof *census);
    if (census == NULL || !advise_exactly(census, position, &advice)) {
        advice = advise_roughly(position);
    }
    free(census);
    return advice;
}

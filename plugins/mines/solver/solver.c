#include "solver.h"

#include "deduce.h"
#include "endgame.h"
#include "lookahead.h"

#include <stdlib.h>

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

#include "sequel.h"

#include "outlook.h"
#include "worth.h"

/* Fitted to the results of expert games. */
#define GLANCE_WEIGHT 0.15 /* What the outlook at a glance still counts for. */
#define FURTHER_LOSS 0.015

enum {
    GUESSES_TRIED = 3
};

static double try_cell(struct sequel *sequel, int spot, double best)
{
    const double worth = worth_of(&sequel->census, &sequel->odds, spot, &judge_at_a_glance, best);
    return worth > best ? worth : best;
}

/* The worth of the best safe cell or, if none tells anything, of the best guess; or 0. */
static double best_worth(struct sequel *sequel)
{
    const struct position *position = &sequel->position;
    double best = 0;
    for (int spot = position->grid.first; spot < position->grid.end; spot++) {
        if (position->unknown[spot] && sequel->odds.risk[spot] == 0) {
            best = try_cell(sequel, spot, best);
        }
    }
    if (best > 0) {
        return best;
    }
    const struct shortlist list = odds_shortlist(&sequel->odds, &sequel->census.frontier);
    for (int i = 0; i < list.count && (i < GUESSES_TRIED || best == 0); i++) {
        best = try_cell(sequel, list.best[i].spot, best);
    }
    return best;
}

double sequel_outlook(void *context, const struct census *census, int spot, int outcome)
{
    struct sequel *sequel = context;
    const double glance = outlook_of(census, spot);
    if (glance == 1) {
        return 1;
    }
    position_after(&sequel->position, census->frontier.position, spot, outcome);
    if (!census_take(&sequel->census, &sequel->position)) {
        return glance;
    }
    odds_read(&sequel->odds, &sequel->census);
    const double worth = best_worth(sequel);
    if (worth == 0) {
        return glance;
    }
    return GLANCE_WEIGHT * glance + (1 - GLANCE_WEIGHT) * (worth - FURTHER_LOSS);
}

#include "guess.h"

#include "sequel.h"
#include "tossup.h"
#include "worth.h"

#include <stdlib.h>

#define CLOSE 0.98 /* Of the best worth. */

enum {
    MOST_FINALISTS = 3,
    EARLY_CELLS = 20 /* With fewer cells known, looking further was found to win less often. */
};

/* The worth that a cell needs to be among the finalists. */
static double bar_of(const struct shortlist *finalists)
{
    const double close = finalists->best[0].score * CLOSE;
    const double last = finalists->best[MOST_FINALISTS - 1].score;
    return last > close ? last : close;
}

/* The best few guesses at a glance, if they are close. Never none. */
static struct shortlist find_finalists(struct census *census, const struct odds *odds)
{
    const struct shortlist list = odds_shortlist(odds, &census->frontier);
    struct shortlist finalists = {.best = {{.spot = list.best[0].spot}}};
    for (int i = 0; i < list.count; i++) {
        const double bar = bar_of(&finalists);
        const double worth = worth_of(census, odds, list.best[i].spot, &judge_at_a_glance, bar);
        if (worth > bar) {
            shortlist_add(&finalists, list.best[i].spot, worth);
        }
    }
    int count = 1;
    while (count < MOST_FINALISTS &&
           finalists.best[count].score > finalists.best[0].score * CLOSE) {
        count++;
    }
    finalists.count = count;
    return finalists;
}

/* Decides between the finalists by looking one move further, if there is memory for that. */
static int find_winner(struct census *census, const struct odds *odds,
                       const struct shortlist *finalists)
{
    int winner = finalists->best[0].spot;
    struct sequel *sequel = malloc(sizeof *sequel);
    if (sequel == NULL) {
        return winner;
    }
    sequel->census.steps = census->steps;
    const struct judge judge = {sequel_outlook, sequel};
    double bar = 0;
    for (int i = 0; i < finalists->count; i++) {
        const double worth = worth_of(census, odds, finalists->best[i].spot, &judge, bar);
        if (worth > bar) {
            bar = worth + ROUNDING;
            winner = finalists->best[i].spot;
        }
    }
    free(sequel);
    return winner;
}

static int best_guess(struct census *census, const struct odds *odds)
{
    const struct grid *grid = &census->frontier.position->grid;
    const bool is_early = grid->rows * grid->columns - census->frontier.unknown_count < EARLY_CELLS;
    const struct shortlist finalists = find_finalists(census, odds);
    return finalists.count == 1 || is_early ? finalists.best[0].spot
                                            : find_winner(census, odds, &finalists);
}

struct advice guess_choose(struct census *census)
{
    struct odds odds;
    odds_read(&odds, census);
    const int toss_up = tossup_weigh(census, &odds);
    const int spot = toss_up != 0 ? toss_up : best_guess(census, &odds);
    return (struct advice){.ground = toss_up != 0 ? GROUND_TOSS_UP : GROUND_LOOKAHEAD,
                           .spot = spot,
                           .risk = odds.risk[spot]};
}

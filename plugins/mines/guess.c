/* A guess is worth its chance of being safe, times the outlook after each number that it may
 * show. The weights here were fitted to the results of expert games. */
#include "guess.h"

#include "outlook.h"
#include "tossup.h"

#include <string.h>

#define DOOM_WEIGHT 0.55  /* How much of a risk is forgiven for being unavoidable. */
#define ZERO_WEIGHT 0.1   /* For the shortlist: the chance that a cell clears all around it, */
#define DARK_WEIGHT 0.005 /* and, against it, each neighbour that no number touches. */

enum {
    SHORTLIST_SIZE = 12
};

struct shortlist {
    int count;
    struct candidate {
        int spot;
        double promise;
    } best[SHORTLIST_SIZE + 1];
};

/* A cheap stand-in for the worth of a guess. */
static double promise_of(const struct frontier *frontier, const struct odds *odds, int spot)
{
    double zero_chance = 1;
    int dark = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int neighbour = spot + frontier->position->grid.around[i];
        zero_chance *= 1 - odds->risk[neighbour];
        dark += frontier->position->unknown[neighbour] && frontier->bonds[neighbour].count == 0;
    }
    return 1 - odds->risk[spot] + odds->doom[spot] + ZERO_WEIGHT * zero_chance - DARK_WEIGHT * dark;
}

/* Cells of equal promise are nearly always alike in every way, so only the first is kept. */
static void shortlist_add(struct shortlist *list, struct candidate candidate)
{
    int place = list->count;
    while (place > 0 && list->best[place - 1].promise < candidate.promise - ROUNDING) {
        place--;
    }
    if (place > 0 && list->best[place - 1].promise < candidate.promise + ROUNDING) {
        return;
    }
    memmove(&list->best[place + 1], &list->best[place],
            (size_t)(list->count - place) * sizeof candidate);
    list->best[place] = candidate;
    list->count += list->count < SHORTLIST_SIZE;
}

/* Takes a census of the outcomes of opening the cell. Stops early once it is down to `bar`. */
static double mean_outlook(struct census *census, int spot, double bar)
{
    double total = 0;
    int outcomes = 0;
    for (int outcome = 0; outcome <= NEIGHBOURS; outcome++) {
        total += census->share[outcome];
        outcomes += census->share[outcome] > 0;
    }
    if (outcomes == 1) {
        return 0; /* The cell tells nothing, so its risk is for nothing. */
    }
    double mean = 1;
    for (int outcome = 0; outcome <= NEIGHBOURS && mean > bar; outcome++) {
        if (census->share[outcome] > 0) {
            census_weigh(census, outcome);
            mean -= census->share[outcome] / total * (1 - outlook_of(census, spot));
        }
    }
    return mean;
}

/* Any result up to `bar` means only that the guess is no better than that. */
static double worth_of(struct census *census, const struct odds *odds, int spot, double bar)
{
    const double safety = 1 - odds->risk[spot] + DOOM_WEIGHT * odds->doom[spot];
    if (safety <= bar) {
        return 0;
    }
    struct frontier *frontier = &census->frontier;
    frontier_suppose(frontier, (struct spots){1, {(int16_t)spot}}, 0);
    frontier_suppose(frontier, position_unknown_around(frontier->position, spot), ANY_NEED);
    const double outlook = census_count(census) ? mean_outlook(census, spot, bar / safety) : 0;
    frontier_retract(frontier);
    frontier_retract(frontier);
    return safety * outlook;
}

static int best_guess(struct census *census, const struct odds *odds)
{
    const struct position *position = census->frontier.position;
    struct shortlist list = {0};
    for (int spot = position->grid.first; spot < position->grid.end; spot++) {
        if (position->unknown[spot] && odds->risk[spot] < 1) {
            shortlist_add(&list,
                          (struct candidate){spot, promise_of(&census->frontier, odds, spot)});
        }
    }
    int best = list.best[0].spot;
    double bar = 0;
    for (int i = 0; i < list.count; i++) {
        const double worth = worth_of(census, odds, list.best[i].spot, bar);
        if (worth > bar) {
            bar = worth + ROUNDING;
            best = list.best[i].spot;
        }
    }
    return best;
}

struct advice guess_choose(struct census *census)
{
    const struct position *position = census->frontier.position;
    struct odds odds;
    odds.share = census->share[0];
    for (int spot = 0; spot < position->grid.size; spot++) {
        odds.risk[spot] = position->unknown[spot] ? census_risk(census, spot) : 0;
        odds.doom[spot] = 0;
    }
    const int toss_up = tossup_weigh(census, &odds);
    const int spot = toss_up != 0 ? toss_up : best_guess(census, &odds);
    return (struct advice){.ground = toss_up != 0 ? GROUND_TOSS_UP : GROUND_LOOKAHEAD,
                           .spot = spot,
                           .risk = odds.risk[spot]};
}

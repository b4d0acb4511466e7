#include "odds.h"

#include <string.h>

#define ZERO_WEIGHT 0.1   /* For a cell: the chance that it clears all around it. */
#define DARK_WEIGHT 0.005 /* Against it: each neighbour that no number touches. */

void odds_read(struct odds *odds, const struct census *census)
{
    const struct position *position = census->frontier.position;
    odds->share = census->share[0];
    for (int spot = 0; spot < position->grid.size; spot++) {
        odds->risk[spot] = position->unknown[spot] ? census_risk(census, spot) : 0;
        odds->doom[spot] = 0;
    }
}

void shortlist_add(struct shortlist *list, int spot, double score)
{
    int place = list->count;
    while (place > 0 && list->best[place - 1].score < score - ROUNDING) {
        place--;
    }
    if (place > 0 && list->best[place - 1].score < score + ROUNDING) {
        return;
    }
    memmove(&list->best[place + 1], &list->best[place],
            (size_t)(list->count - place) * sizeof list->best[0]);
    list->best[place] = (struct candidate){spot, score};
    list->count += list->count < SHORTLIST_SIZE;
}

static double promise_of(const struct odds *odds, const struct frontier *frontier, int spot)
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

struct shortlist odds_shortlist(const struct odds *odds, const struct frontier *frontier)
{
    const struct grid *grid = &frontier->position->grid;
    struct shortlist list = {0};
    for (int spot = grid->first; spot < grid->end; spot++) {
        if (odds->risk[spot] > 0 && odds->risk[spot] < 1) {
            shortlist_add(&list, spot, promise_of(odds, frontier, spot));
        }
    }
    return list;
}

#include "candidates.h"

#include <string.h>

#define ZERO_WEIGHT 0.1       /* For a cell: the chance that it clears all around it. */
#define INTERIOR_WEIGHT 0.005 /* Against it: each neighbour that no number touches. */

void risk_map_read(struct risk_map *map, const struct probabilities *probs)
{
    const struct position *position = probs->frontier.position;
    map->share = probs->share[0];
    for (int spot = 0; spot < position->grid.size; spot++) {
        map->risk[spot] = position->unknown[spot] ? probability_of_mine(probs, spot) : 0;
        map->forced_risk[spot] = 0;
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

static double quick_score(const struct risk_map *map, const struct frontier *frontier, int spot)
{
    double zero_chance = 1;
    int interior = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int neighbour = spot + frontier->position->grid.around[i];
        zero_chance *= 1 - map->risk[neighbour];
        interior += frontier->position->unknown[neighbour] &&
                    frontier->constraints_on[neighbour].count == 0;
    }
    return 1 - map->risk[spot] + map->forced_risk[spot] + ZERO_WEIGHT * zero_chance -
           INTERIOR_WEIGHT * interior;
}

struct shortlist shortlist_guesses(const struct risk_map *map, const struct frontier *frontier)
{
    const struct grid *grid = &frontier->position->grid;
    struct shortlist list = {0};
    for (int spot = grid->first; spot < grid->end; spot++) {
        if (map->risk[spot] > 0 && map->risk[spot] < 1) {
            shortlist_add(&list, spot, quick_score(map, frontier, spot));
        }
    }
    return list;
}

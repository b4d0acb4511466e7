#include "outlook.h"

enum {
    PLENTY = 4
};

/* What is lost with so many useful safe cells: a fixed part, and parts in proportion to the risks
 * of the two safest guesses. Fitted to the results of expert games. */
static const struct loss {
    double fixed, safest, runner_up;
} losses[PLENTY] = {
    {0.038, 0.4, 0.75},
    {0.038, 0.35, 0},
    {0.038, 0, 0},
    {0.025, 0, 0},
};

struct prospects {
    int useful;               /* Safe cells. */
    double safest, runner_up; /* Risks; 1 for none. */
};

/* A safe cell tells nothing if all its neighbours are certain. */
static bool is_useful(const struct census *census, int spot)
{
    const struct position *position = census->frontier.position;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int neighbour = spot + position->grid.around[i];
        if (position->unknown[neighbour] && census_risk(census, neighbour) > 0 &&
            census_risk(census, neighbour) < 1) {
            return true;
        }
    }
    return false;
}

static void note_guesses(struct prospects *prospects, double risk, int count)
{
    if (risk < prospects->safest && count > 0) {
        prospects->runner_up = count > 1 ? risk : prospects->safest;
        prospects->safest = risk;
    } else if (risk < prospects->runner_up && count > 0) {
        prospects->runner_up = risk;
    }
}

double outlook_of(const struct census *census, int opened)
{
    const struct frontier *frontier = &census->frontier;
    const int interior = frontier->unknown_count - frontier->cell_count;
    struct prospects prospects = {.safest = 1, .runner_up = 1};
    if (census->risk[INTERIOR] == 0) {
        prospects.useful = interior;
    } else {
        note_guesses(&prospects, census->risk[INTERIOR], interior);
    }
    for (int group = 0; group < frontier->group_count && prospects.useful < PLENTY; group++) {
        const struct spots *cells = &frontier->groups[group].cells;
        if (census->risk[group] > 0) {
            note_guesses(&prospects, census->risk[group], cells->count);
            continue;
        }
        for (int i = 0; i < cells->count; i++) {
            prospects.useful += cells->at[i] != opened && is_useful(census, cells->at[i]);
        }
    }
    if (prospects.useful >= PLENTY || prospects.runner_up == 1) {
        return 1;
    }
    const struct loss *loss = &losses[prospects.useful];
    const double left =
        1 - loss->fixed - loss->safest * prospects.safest - loss->runner_up * prospects.runner_up;
    return left > 0 ? left : 0;
}

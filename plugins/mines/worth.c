#include "worth.h"

#include "outlook.h"

#define DOOM_WEIGHT 0.55 /* How much of a risk is forgiven for being unavoidable. Fitted. */

static double glance(void *context, const struct census *census, int spot, int outcome)
{
    (void)context, (void)outcome;
    return outlook_of(census, spot);
}

const struct judge judge_at_a_glance = {.outlook = glance};

/* Takes a census of the outcomes of opening the cell. Stops early once it is down to `bar`. */
static double mean_outlook(struct census *census, int spot, const struct judge *judge, double bar)
{
    double total = 0;
    int outcomes = 0;
    for (int outcome = 0; outcome <= NEIGHBOURS; outcome++) {
        total += census->share[outcome];
        outcomes += census->share[outcome] > 0;
    }
    if (outcomes == 1) {
        return 0; /* The cell tells nothing. */
    }
    double mean = 1;
    for (int outcome = 0; outcome <= NEIGHBOURS && mean > bar; outcome++) {
        if (census->share[outcome] > 0) {
            census_weigh(census, outcome);
            const double outlook = judge->outlook(judge->context, census, spot, outcome);
            mean -= census->share[outcome] / total * (1 - outlook);
        }
    }
    return mean;
}

double worth_of(struct census *census, const struct odds *odds, int spot, const struct judge *judge,
                double bar)
{
    const double safety = 1 - odds->risk[spot] + DOOM_WEIGHT * odds->doom[spot];
    if (safety <= bar) {
        return 0;
    }
    struct frontier *frontier = &census->frontier;
    frontier_suppose(frontier, (struct spots){1, {(int16_t)spot}}, 0);
    frontier_suppose(frontier, position_unknown_around(frontier->position, spot), ANY_NEED);
    const double outlook =
        census_count(census) ? mean_outlook(census, spot, judge, bar / safety) : 0;
    frontier_retract(frontier);
    frontier_retract(frontier);
    return safety * outlook;
}

#include "tossup.h"

#include <stddef.h>

enum {
    MOST_UNKNOWN_WITNESSES = 2 /* With more, a toss-up is too unlikely to be worth a count. */
};

/* Cells are given as (down, right) from the first. Swapping `mined` with `safe` changes the
 * number in no cell but the witnesses, so if those are all mines nothing can show it. */
static const struct shape {
    int size, witness_count;
    struct cell mined[2], safe[2], witnesses[6];
} shapes[] = {
    {1, 6, {{0, 0}}, {{0, 1}}, {{-1, -1}, {0, -1}, {1, -1}, {-1, 2}, {0, 2}, {1, 2}}},
    {1, 6, {{0, 0}}, {{1, 0}}, {{-1, -1}, {-1, 0}, {-1, 1}, {2, -1}, {2, 0}, {2, 1}}},
    {2, 4, {{0, 0}, {1, 1}}, {{0, 1}, {1, 0}}, {{-1, -1}, {-1, 2}, {2, -1}, {2, 2}}},
};

static int spot_at(const struct position *position, int origin, struct cell offset)
{
    return origin + offset.row * position->grid.stride + offset.column;
}

/* Lists the cells that must be mines, and safe, for the shape to be a toss-up here. False if it
 * cannot be one, is unlikely, or touches no number. */
static bool place_shape(const struct frontier *frontier, const struct shape *shape, int origin,
                        struct spots *mined, struct spots *safe)
{
    const struct position *position = frontier->position;
    int bonds = 0;
    for (int i = 0; i < shape->size; i++) {
        spots_add(mined, spot_at(position, origin, shape->mined[i]));
        spots_add(safe, spot_at(position, origin, shape->safe[i]));
        if (!position->unknown[mined->at[i]] || !position->unknown[safe->at[i]]) {
            return false;
        }
        bonds += frontier->bonds[mined->at[i]].count;
    }
    for (int i = 0; i < shape->witness_count; i++) {
        const int witness = spot_at(position, origin, shape->witnesses[i]);
        if (position_is_open(position, witness)) {
            return false;
        }
        if (position->unknown[witness]) {
            spots_add(mined, witness);
        }
    }
    return bonds > 0 && mined->count - shape->size <= MOST_UNKNOWN_WITNESSES;
}

static double share_with(struct census *census, struct spots mined, struct spots safe)
{
    frontier_suppose(&census->frontier, mined, mined.count);
    frontier_suppose(&census->frontier, safe, 0);
    const double share = census_count(census) ? census->share[0] : 0;
    frontier_retract(&census->frontier);
    frontier_retract(&census->frontier);
    return share;
}

static int weigh_shape(struct census *census, struct odds *odds, const struct shape *shape,
                       int origin)
{
    struct spots mined = {0};
    struct spots safe = {0};
    if (!place_shape(&census->frontier, shape, origin, &mined, &safe)) {
        return 0;
    }
    const double chance = share_with(census, mined, safe) / odds->share;
    for (int i = 0; i < 2 * shape->size; i++) {
        const int spot = i < shape->size ? mined.at[i] : safe.at[i - shape->size];
        odds->doom[spot] += chance;
        if (chance > odds->risk[spot] * (1 - ROUNDING)) {
            return spot;
        }
    }
    return 0;
}

int tossup_weigh(struct census *census, struct odds *odds)
{
    const struct position *position = census->frontier.position;
    for (int origin = position->grid.first; origin < position->grid.end; origin++) {
        for (size_t i = 0; position->unknown[origin] && i < sizeof shapes / sizeof shapes[0]; i++) {
            const int spot = census->steps > 0 ? weigh_shape(census, odds, &shapes[i], origin) : 0;
            if (spot != 0) {
                return spot;
            }
        }
    }
    return 0;
}

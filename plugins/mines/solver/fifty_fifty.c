#include "fifty_fifty.h"

#include <stddef.h>

enum {
    MOST_UNKNOWN_OUTER = 2 /* With more, a fifty-fifty is too unlikely to be worth a count. */
};

/* Cells are given as (down, right) from the first. Swapping `mined` with `safe` changes the
 * number in no cell but the `outer` ones, so if those are all mines nothing can show it. */
static const struct shape {
    int size, outer_count;
    struct cell mined[2], safe[2], outer[6];
} shapes[] = {
    {1, 6, {{0, 0}}, {{0, 1}}, {{-1, -1}, {0, -1}, {1, -1}, {-1, 2}, {0, 2}, {1, 2}}},
    {1, 6, {{0, 0}}, {{1, 0}}, {{-1, -1}, {-1, 0}, {-1, 1}, {2, -1}, {2, 0}, {2, 1}}},
    {2, 4, {{0, 0}, {1, 1}}, {{0, 1}, {1, 0}}, {{-1, -1}, {-1, 2}, {2, -1}, {2, 2}}},
};

static int spot_at(const struct position *position, int origin, struct cell offset)
{
    return origin + offset.row * position->grid.stride + offset.column;
}

/* Lists the cells that must be mines, and safe, for the shape to be a fifty-fifty here. False if it
 * cannot be one, is unlikely, or touches no number. */
static bool place_shape(const struct frontier *frontier, const struct shape *shape, int origin,
                        struct spots *mined, struct spots *safe)
{
    const struct position *position = frontier->position;
    int numbers = 0;
    for (int i = 0; i < shape->size; i++) {
        spots_add(mined, spot_at(position, origin, shape->mined[i]));
        spots_add(safe, spot_at(position, origin, shape->safe[i]));
        if (!position->unknown[mined->at[i]] || !position->unknown[safe->at[i]]) {
            return false;
        }
        numbers += frontier->constraints_on[mined->at[i]].count;
    }
    for (int i = 0; i < shape->outer_count; i++) {
        const int outer = spot_at(position, origin, shape->outer[i]);
        if (position_is_open(position, outer)) {
            return false;
        }
        if (position->unknown[outer]) {
            spots_add(mined, outer);
        }
    }
    return numbers > 0 && mined->count - shape->size <= MOST_UNKNOWN_OUTER;
}

static double share_with(struct probabilities *probs, struct spots mined, struct spots safe)
{
    frontier_assume(&probs->frontier, mined, mined.count);
    frontier_assume(&probs->frontier, safe, 0);
    const double share = probabilities_count(probs) ? probs->share[0] : 0;
    frontier_retract(&probs->frontier);
    frontier_retract(&probs->frontier);
    return share;
}

static int weigh_shape(struct probabilities *probs, struct risk_map *map, const struct shape *shape,
                       int origin)
{
    struct spots mined = {0};
    struct spots safe = {0};
    if (!place_shape(&probs->frontier, shape, origin, &mined, &safe)) {
        return 0;
    }
    const double chance = share_with(probs, mined, safe) / map->share;
    for (int i = 0; i < 2 * shape->size; i++) {
        const int spot = i < shape->size ? mined.at[i] : safe.at[i - shape->size];
        map->forced_risk[spot] += chance;
        if (chance > map->risk[spot] * (1 - ROUNDING)) {
            return spot;
        }
    }
    return 0;
}

int fifty_fifty_find(struct probabilities *probs, struct risk_map *map)
{
    const struct position *position = probs->frontier.position;
    for (int origin = position->grid.first; origin < position->grid.end; origin++) {
        for (size_t i = 0; position->unknown[origin] && i < sizeof shapes / sizeof shapes[0]; i++) {
            const int spot = probs->steps > 0 ? weigh_shape(probs, map, &shapes[i], origin) : 0;
            if (spot != 0) {
                return spot;
            }
        }
    }
    return 0;
}

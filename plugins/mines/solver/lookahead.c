/* Chooses a guess by looking one or two moves past it.
 *
 * A position's score is its chance of being won, as a fraction of what that would be with plenty
 * of safe cells to open. A guess's score is its chance of being safe, times the mean score of the
 * positions after the numbers that it may show. */
#include "solver.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* The risk of each cell, and a short list of the guesses that deserve a closer look. */

enum {
    SHORTLIST_SIZE = 12
};

/* The arrays are indexed by spot. */
struct risk_map {
    double share; /* Of the layouts that fit. */
    double risk[MAX_SPOTS];
    double forced_risk[MAX_SPOTS]; /* The part of the risk that is a mine in a fifty-fifty. */
};

/* The best cells so far, best first. */
struct shortlist {
    int count;
    struct candidate {
        int spot;
        double score;
    } best[SHORTLIST_SIZE + 1];
};

#define ZERO_WEIGHT 0.1       /* For a cell: the chance that it clears all around it. */
#define INTERIOR_WEIGHT 0.005 /* Against it: each neighbour that no number touches. */

/* Takes weighed probabilities. Leaves every forced risk at 0. */
static void risk_map_read(struct risk_map *map, const struct probabilities *probs)
{
    const struct position *position = probs->frontier.position;
    map->share = probs->share[0];
    for (int spot = 0; spot < position->grid.size; spot++) {
        map->risk[spot] = position->unknown[spot] ? probability_of_mine(probs, spot) : 0;
        map->forced_risk[spot] = 0;
    }
}

/* Cells with equal scores are nearly always alike in every way, so only the first is kept. */
static void shortlist_add(struct shortlist *list, int spot, double score)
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

/* Ranks the uncertain cells by a cheap stand-in for their score as a guess. */
static struct shortlist shortlist_guesses(const struct risk_map *map,
                                          const struct frontier *frontier)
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

/* A fifty-fifty: two ways to lay mines in a few cells, which no other cell can tell apart. */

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

/* Adds to each cell's forced risk, which has to be run sooner or later. Returns a cell that can
 * be a mine only as part of one fifty-fifty, and so is best opened at once; or 0. */
static int fifty_fifty_find(struct probabilities *probs, struct risk_map *map)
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

/* Fitted to the results of expert games. */
#define FORCED_RISK_WEIGHT 0.55 /* How much of a risk is forgiven for being unavoidable. */
#define GLANCE_WEIGHT 0.15      /* What the score at a glance counts for after a second move. */
#define SECOND_MOVE_LOSS 0.015
#define CLOSE 0.98 /* Of the best score. */

enum {
    PLENTY = 4, /* Useful safe cells. */
    SECOND_GUESSES_TRIED = 3,
    MOST_FINALISTS = 3,
    EARLY_CELLS = 20 /* With fewer cells known, looking further was found to win less often. */
};

/* Scoring a position at a glance */

/* What is lost with so many useful safe cells: a fixed part, and parts in proportion to the risks
 * of the two safest guesses. Fitted like the weights above. */
static const struct loss {
    double fixed, safest, runner_up;
} losses[PLENTY] = {
    {0.038, 0.4, 0.75},
    {0.038, 0.35, 0},
    {0.038, 0, 0},
    {0.025, 0, 0},
};

struct next_moves {
    int useful;               /* Safe cells. */
    double safest, runner_up; /* Risks; 1 for none. */
};

/* A safe cell tells nothing if all its neighbours are certain. */
static bool is_useful(const struct probabilities *probs, int spot)
{
    const struct position *position = probs->frontier.position;
    for (int i = 0; i < NEIGHBOURS; i++) {
        const int neighbour = spot + position->grid.around[i];
        if (position->unknown[neighbour] && probability_of_mine(probs, neighbour) > 0 &&
            probability_of_mine(probs, neighbour) < 1) {
            return true;
        }
    }
    return false;
}

static void note_guesses(struct next_moves *next, double risk, int count)
{
    if (risk < next->safest && count > 0) {
        next->runner_up = count > 1 ? risk : next->safest;
        next->safest = risk;
    } else if (risk < next->runner_up && count > 0) {
        next->runner_up = risk;
    }
}

/* Takes probabilities that are weighed for one outcome of opening `opened`. */
static double score_at_a_glance(const struct probabilities *probs, int opened)
{
    const struct frontier *frontier = &probs->frontier;
    const int interior = frontier->unknown_count - frontier->cell_count;
    struct next_moves next = {.safest = 1, .runner_up = 1};
    if (probs->risk[INTERIOR] == 0) {
        next.useful = interior;
    } else {
        note_guesses(&next, probs->risk[INTERIOR], interior);
    }
    for (int group = 0; group < frontier->group_count && next.useful < PLENTY; group++) {
        const struct spots *cells = &frontier->groups[group].cells;
        if (probs->risk[group] > 0) {
            note_guesses(&next, probs->risk[group], cells->count);
            continue;
        }
        for (int i = 0; i < cells->count; i++) {
            next.useful += cells->at[i] != opened && is_useful(probs, cells->at[i]);
        }
    }
    if (next.useful >= PLENTY || next.runner_up == 1) {
        return 1;
    }
    const struct loss *loss = &losses[next.useful];
    const double left =
        1 - loss->fixed - loss->safest * next.safest - loss->runner_up * next.runner_up;
    return left > 0 ? left : 0;
}

/* Scoring a guess */

/* Room for the position after a guess, to look a second move ahead. */
struct second_move {
    struct position position;
    struct probabilities probs;
    struct risk_map map;
};

/* NOLINTBEGIN(misc-no-recursion): the second move is scored with no third. */
static double score_guess(struct probabilities *probs, const struct risk_map *map, int spot,
                          struct second_move *second, double cutoff);

static double try_cell(struct second_move *second, int spot, double best)
{
    const double score = score_guess(&second->probs, &second->map, spot, NULL, best);
    return score > best ? score : best;
}

/* The score of the best safe cell or, if none tells anything, of the best guess; or 0. */
static double best_second_score(struct second_move *second)
{
    const struct position *position = &second->position;
    double best = 0;
    for (int spot = position->grid.first; spot < position->grid.end; spot++) {
        if (position->unknown[spot] && second->map.risk[spot] == 0) {
            best = try_cell(second, spot, best);
        }
    }
    if (best > 0) {
        return best;
    }
    const struct shortlist list = shortlist_guesses(&second->map, &second->probs.frontier);
    for (int i = 0; i < list.count && (i < SECOND_GUESSES_TRIED || best == 0); i++) {
        best = try_cell(second, list.best[i].spot, best);
    }
    return best;
}

static double score_with_second_move(struct second_move *second, const struct probabilities *probs,
                                     int spot, int outcome)
{
    const double glance = score_at_a_glance(probs, spot);
    if (glance == 1) {
        return 1;
    }
    position_after(&second->position, probs->frontier.position, spot, outcome);
    if (!probabilities_find(&second->probs, &second->position)) {
        return glance;
    }
    risk_map_read(&second->map, &second->probs);
    const double score = best_second_score(second);
    if (score == 0) {
        return glance;
    }
    return GLANCE_WEIGHT * glance + (1 - GLANCE_WEIGHT) * (score - SECOND_MOVE_LOSS);
}

/* Takes a count of the outcomes of opening the cell. Stops early once it is down to `cutoff`. */
static double mean_score(struct probabilities *probs, int spot, struct second_move *second,
                         double cutoff)
{
    double total = 0;
    int outcomes = 0;
    for (int outcome = 0; outcome <= NEIGHBOURS; outcome++) {
        total += probs->share[outcome];
        outcomes += probs->share[outcome] > 0;
    }
    if (outcomes == 1) {
        return 0; /* The cell tells nothing. */
    }
    double mean = 1;
    for (int outcome = 0; outcome <= NEIGHBOURS && mean > cutoff; outcome++) {
        if (probs->share[outcome] > 0) {
            probabilities_weigh(probs, outcome);
            const double after = second != NULL
                                     ? score_with_second_move(second, probs, spot, outcome)
                                     : score_at_a_glance(probs, spot);
            mean -= probs->share[outcome] / total * (1 - after);
        }
    }
    return mean;
}

/* Looks one move ahead, or two if there is a `second`. Any result up to `cutoff` means only that
 * the cell is no better than that. So does 0, which is also the result if the steps run out. */
static double score_guess(struct probabilities *probs, const struct risk_map *map, int spot,
                          struct second_move *second, double cutoff)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): no grid is empty. */
    const double safety = 1 - map->risk[spot] + FORCED_RISK_WEIGHT * map->forced_risk[spot];
    if (safety <= cutoff) {
        return 0;
    }
    struct frontier *frontier = &probs->frontier;
    frontier_assume(frontier, (struct spots){1, {(int16_t)spot}}, 0);
    frontier_assume(frontier, position_unknown_around(frontier->position, spot), ANY_NEED);
    const double after =
        probabilities_count(probs) ? mean_score(probs, spot, second, cutoff / safety) : 0;
    frontier_retract(frontier);
    frontier_retract(frontier);
    return safety * after;
}
/* NOLINTEND(misc-no-recursion) */

/* Choosing */

/* The score that a cell needs to be among the finalists. */
static double cutoff_of(const struct shortlist *finalists)
{
    const double close = finalists->best[0].score * CLOSE;
    const double last = finalists->best[MOST_FINALISTS - 1].score;
    return last > close ? last : close;
}

/* The best few guesses at a glance, if they are close. Never none. */
static struct shortlist find_finalists(struct probabilities *probs, const struct risk_map *map)
{
    const struct shortlist list = shortlist_guesses(map, &probs->frontier);
    struct shortlist finalists = {.best = {{.spot = list.best[0].spot}}};
    for (int i = 0; i < list.count; i++) {
        const double cutoff = cutoff_of(&finalists);
        const double score = score_guess(probs, map, list.best[i].spot, NULL, cutoff);
        if (score > cutoff) {
            shortlist_add(&finalists, list.best[i].spot, score);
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
static int find_winner(struct probabilities *probs, const struct risk_map *map,
                       const struct shortlist *finalists)
{
    int winner = finalists->best[0].spot;
    struct second_move *second = malloc(sizeof *second);
    if (second == NULL) {
        return winner;
    }
    second->probs.steps = probs->steps;
    double cutoff = 0;
    for (int i = 0; i < finalists->count; i++) {
        const double score = score_guess(probs, map, finalists->best[i].spot, second, cutoff);
        if (score > cutoff) {
            cutoff = score + ROUNDING;
            winner = finalists->best[i].spot;
        }
    }
    free(second);
    return winner;
}

static int best_guess(struct probabilities *probs, const struct risk_map *map)
{
    const struct grid *grid = &probs->frontier.position->grid;
    const bool is_early = grid->rows * grid->columns - probs->frontier.unknown_count < EARLY_CELLS;
    const struct shortlist finalists = find_finalists(probs, map);
    return finalists.count == 1 || is_early ? finalists.best[0].spot
                                            : find_winner(probs, map, &finalists);
}

struct advice lookahead_choose(struct probabilities *probs)
{
    struct risk_map map;
    risk_map_read(&map, probs);
    const int fifty_fifty = fifty_fifty_find(probs, &map);
    const int spot = fifty_fifty != 0 ? fifty_fifty : best_guess(probs, &map);
    return (struct advice){.method = fifty_fifty != 0 ? METHOD_FIFTY_FIFTY : METHOD_LOOKAHEAD,
                           .spot = spot,
                           .risk = map.risk[spot]};
}

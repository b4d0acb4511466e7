/* All layouts are equally likely, so the best play is the one that wins in the most of them. A
 * state of the game is the set of layouts that agree with what has been opened. */
#include "endgame.h"

#include "layouts.h"

#include <stdlib.h>
#include <string.h>

enum {
    KINDS = NEIGHBOURS + 2, /* What a cell can show. */
    MOST_STEPS = 400 * 1000,
    MEMO_SIZE = 1 << 12
};

struct set {
    const uint16_t *layouts;
    int count;
};

struct search {
    struct layouts layouts;
    long steps;
    struct memo {
        uint64_t key;
        int wins;
        bool is_exact; /* Otherwise an upper bound. */
    } memos[MEMO_SIZE];
};

/* A cell that can tell layouts apart, and the number of them in which it is safe. */
struct option {
    int cell, safe;
};

static uint64_t key_of(struct set set)
{
    uint64_t key = 0;
    for (int i = 0; i < set.count; i++) {
        key = (key + set.layouts[i] + 1) * UINT64_C(0x9E3779B97F4A7C15);
        key ^= key >> 29;
    }
    return key;
}

/* Lists the cells worth opening, safest first. One that can show only one number tells nothing. */
static int list_options(const struct layouts *layouts, struct set set, struct option *options)
{
    uint16_t safe[MAX_LAYOUT_CELLS] = {0};
    uint8_t highest[MAX_LAYOUT_CELLS] = {0};
    uint8_t lowest[MAX_LAYOUT_CELLS];
    memset(lowest, UINT8_MAX, sizeof lowest);
    for (int i = 0; i < set.count; i++) {
        const uint8_t *shows = layouts->shows[set.layouts[i]];
        for (int cell = 0; cell < MAX_LAYOUT_CELLS; cell++) {
            const uint8_t number = (uint8_t)(shows[cell] - 1); /* A mine wraps to the top. */
            safe[cell] = (uint16_t)(safe[cell] + (shows[cell] != SHOWS_MINE));
            highest[cell] = shows[cell] > highest[cell] ? shows[cell] : highest[cell];
            lowest[cell] = number < lowest[cell] ? number : lowest[cell];
        }
    }
    int count = 0;
    for (int cell = 0; cell < layouts->cell_count; cell++) {
        if (highest[cell] > lowest[cell] + 1) {
            int place = count++;
            for (; place > 0 && options[place - 1].safe < safe[cell]; place--) {
                options[place] = options[place - 1];
            }
            options[place] = (struct option){cell, safe[cell]};
        }
    }
    return count;
}

/* Sorts a set into parts by what a cell shows. */
static void split(const struct layouts *layouts, struct set set, int cell, uint16_t *sorted,
                  struct set parts[static KINDS])
{
    int counts[KINDS] = {0};
    for (int i = 0; i < set.count; i++) {
        counts[layouts->shows[set.layouts[i]][cell]]++;
    }
    uint16_t *next[KINDS];
    for (int kind = 0; kind < KINDS; kind++) {
        parts[kind] = (struct set){sorted, counts[kind]};
        next[kind] = sorted;
        sorted += counts[kind];
    }
    for (int i = 0; i < set.count; i++) {
        *next[layouts->shows[set.layouts[i]][cell]]++ = set.layouts[i];
    }
}

/* The next three count the layouts won. A result above `cutoff` is exact; any other is only an
 * upper bound. Each level of their recursion opens a cell, so there are at most MAX_LAYOUT_CELLS.
 */
/* NOLINTBEGIN(misc-no-recursion) */
static int wins_in(struct search *search, struct set set, int cutoff);

static int wins_by_opening(struct search *search, struct set set, struct option option, int cutoff)
{
    uint16_t sorted[MAX_LAYOUTS];
    struct set parts[KINDS];
    split(&search->layouts, set, option.cell, sorted, parts);
    search->steps -= set.count;
    int wins = option.safe;
    for (int kind = SHOWS_MINE + 1; kind < KINDS && wins > cutoff; kind++) {
        if (parts[kind].count > 1) {
            wins -= parts[kind].count;
            wins += wins_in(search, parts[kind], cutoff - wins);
        }
    }
    return wins;
}

/* Leaves `choice` as it is if no cell can tell the layouts apart. */
static int wins_at_best(struct search *search, struct set set, int cutoff, int *choice)
{
    struct option options[MAX_LAYOUT_CELLS];
    int count = list_options(&search->layouts, set, options);
    if (count > 0 && options[0].safe == set.count) {
        count = 1; /* A safe cell costs nothing. */
    }
    int best = 1;
    for (int i = 0; i < count && search->steps >= 0; i++) {
        if (options[i].safe <= cutoff) {
            return options[i].safe > best ? options[i].safe : best;
        }
        const int wins = wins_by_opening(search, set, options[i], cutoff);
        if (wins > best) {
            best = wins;
            cutoff = wins > cutoff ? wins : cutoff;
            *choice = options[i].cell;
        }
    }
    return best;
}

static int wins_in(struct search *search, struct set set, int cutoff)
{
    const uint64_t key = key_of(set);
    struct memo *memo = &search->memos[key % MEMO_SIZE];
    if (memo->key != key || (!memo->is_exact && memo->wins > cutoff)) {
        int choice = 0;
        const int wins = wins_at_best(search, set, cutoff, &choice);
        *memo = (struct memo){key, wins, wins > cutoff};
    }
    return memo->wins;
}
/* NOLINTEND(misc-no-recursion) */

static bool search_all(struct search *search, const struct probabilities *probs,
                       struct advice *advice)
{
    const struct layouts *layouts = &search->layouts;
    uint16_t all[MAX_LAYOUTS];
    for (int i = 0; i < layouts->count; i++) {
        all[i] = (uint16_t)i;
    }
    memset(search->memos, 0, sizeof search->memos);
    search->steps = MOST_STEPS;
    int choice = 0;
    const int wins = wins_at_best(search, (struct set){all, layouts->count}, 0, &choice);
    if (search->steps < 0) {
        return false;
    }
    *advice = (struct advice){.method = METHOD_ENDGAME,
                              .spot = layouts->spots[choice],
                              .risk = probability_of_mine(probs, layouts->spots[choice]),
                              .win_chance = (double)wins / layouts->count};
    return true;
}

bool endgame_choose(const struct probabilities *probs, struct advice *advice)
{
    struct search *search = malloc(sizeof *search);
    const bool is_solved = search != NULL && layouts_list(&search->layouts, probs) &&
                           search_all(search, probs, advice);
    free(search);
    return is_solved;
}

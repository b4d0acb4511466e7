/* Autoplay asks for millions of reasons, so they are put together without printf. */
#include "reason.h"

#include <string.h>

void reason_add(struct gamehost_hint *hint, const char *text)
{
    strncat(hint->reason, text, sizeof hint->reason - strlen(hint->reason) - 1);
}

static void add_number(struct gamehost_hint *hint, int number)
{
    char digits[sizeof "2147483647"] = {0};
    char *first = &digits[sizeof digits - 1];
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    reason_add(hint, first);
}

/* Rounded, but never so far as to look certain. */
static void add_percent(struct gamehost_hint *hint, double chance)
{
    if (chance < 0.01 || chance > 0.99) {
        reason_add(hint, chance < 0.01 ? "under 1%" : "over 99%");
        return;
    }
    add_number(hint, (int)(chance * 100 + 0.500001));
    reason_add(hint, "%");
}

static void add_cell(struct gamehost_hint *hint, const struct position *position, int spot)
{
    const struct cell cell = grid_cell(&position->grid, spot);
    add_number(hint, cell.row + 1);
    reason_add(hint, " ");
    add_number(hint, cell.column + 1);
}

static struct spots proven_around(const struct position *position, int spot)
{
    struct spots mines = {0};
    for (int i = 0; i < NEIGHBOURS; i++) {
        if (position->proven[spot + position->grid.around[i]]) {
            spots_add(&mines, spot + position->grid.around[i]);
        }
    }
    return mines;
}

/* "the 2 at 3 4" */
static void add_clue(struct gamehost_hint *hint, const struct position *position, int spot)
{
    reason_add(hint, "the ");
    add_number(hint, position->need[spot] + proven_around(position, spot).count);
    reason_add(hint, " at ");
    add_cell(hint, position, spot);
}

static void explain_number(struct gamehost_hint *hint, const struct position *position, int clue)
{
    const struct spots mines = proven_around(position, clue);
    add_clue(hint, position, clue);
    reason_add(hint, mines.count == 1 ? " has its mine at " : " has its mines at ");
    for (int i = 0; i < mines.count; i++) {
        if (i > 0) {
            reason_add(hint, i == mines.count - 1 ? " and " : ", ");
        }
        add_cell(hint, position, mines.at[i]);
    }
    reason_add(hint, ", so this cell is safe");
}

static void explain_pair(struct gamehost_hint *hint, const struct position *position,
                         const struct advice *advice)
{
    const int need = position->need[advice->clue];
    add_clue(hint, position, advice->partner);
    reason_add(hint, " forces the last ");
    if (need > 1) {
        add_number(hint, need);
    }
    reason_add(hint, need > 1 ? " mines of " : "mine of ");
    add_clue(hint, position, advice->clue);
    reason_add(hint, " into the cells they share, so this cell is safe");
}

static void explain_census(struct gamehost_hint *hint, const struct position *position, int spot)
{
    for (int i = 0; i < NEIGHBOURS; i++) {
        if (position_is_open(position, spot + position->grid.around[i])) {
            reason_add(hint, "every way to fit the remaining mines to ");
            add_clue(hint, position, spot + position->grid.around[i]);
            reason_add(hint, " and the other numbers leaves this cell safe");
            return;
        }
    }
    reason_add(hint,
               "the numbers need all the remaining mines, so a cell that touches none is safe");
}

static void explain_guess(struct gamehost_hint *hint, const struct advice *advice)
{
    reason_add(hint, "a guess, as no cell is sure: the chance of a mine is ");
    add_percent(hint, advice->risk);
    if (advice->ground == GROUND_TOSS_UP) {
        reason_add(hint, ", and no other move can lower it");
    } else if (advice->ground == GROUND_ENDGAME) {
        reason_add(hint, ", and of winning with the best play ");
        add_percent(hint, advice->win_chance);
    }
}

void reason_explain(struct gamehost_hint *hint, const struct position *position,
                    const struct advice *advice)
{
    switch (advice->ground) {
    case GROUND_NUMBER:
        explain_number(hint, position, advice->clue);
        break;
    case GROUND_PAIR:
        explain_pair(hint, position, advice);
        break;
    case GROUND_ALL_PROVEN:
        reason_add(hint, "the numbers show where every mine is, so this cell is safe");
        break;
    case GROUND_CENSUS:
        explain_census(hint, position, advice->spot);
        break;
    case GROUND_TOSS_UP:
    case GROUND_LOOKAHEAD:
    case GROUND_ENDGAME:
        explain_guess(hint, advice);
        break;
    case GROUND_ESTIMATE:
        reason_add(hint, "a guess, with too many layouts to count: an estimate of the chance of a "
                         "mine is ");
        add_percent(hint, advice->risk);
        break;
    }
}

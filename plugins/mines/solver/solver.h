/* Chooses the next cell to open, or rates them all. docs/games.md describes the methods. */
#ifndef MINES_SOLVER_SOLVER_H
#define MINES_SOLVER_SOLVER_H

#include "gamehost.h"
#include "probabilities.h"

enum method {
    /* The cell is safe, because: */
    METHOD_NUMBER,     /* `clue` has all its mines. */
    METHOD_PAIR,       /* `clue` must find its mines in the cells that it shares with `partner`. */
    METHOD_ALL_PROVEN, /* Every mine of the board is proven. */
    METHOD_COUNTING,   /* No layout that fits has a mine there. */

    /* It is a guess, chosen as: */
    METHOD_FIFTY_FIFTY, /* One that no other move can make safer. */
    METHOD_LOOKAHEAD,   /* The best over this move and the next. */
    METHOD_ENDGAME,     /* The best to the end of the game, which it wins with `win_chance`. */
    METHOD_ESTIMATE     /* The safest by a rough `risk`, there being too much to count. */
};

/* What the solver answers: a cell to open, and why. */
struct advice {
    enum method method;
    int spot;
    int clue, partner; /* Spots. */
    double risk;       /* The chance of a mine. */
    double win_chance;
};

/* A chance in whole percent, from 1 to 99: it is never rounded so far as to look certain. */
static inline int uncertain_percent(double chance)
{
    const int percent = (int)(chance * 100 + 0.500001);
    return percent < 1 ? 1 : percent > 99 ? 99 : percent;
}

/* The position must have a safe cell left. Mines that are proven on the way are added to it. */
struct advice solver_advise(struct position *position);

/* Finds the chance of a mine in each covered cell, by spot. It is 0 or 1 only where that is
 * certain. False if there was too much to count, and the rest are estimates. */
bool solver_find_risks(const struct position *position, double risks[static MAX_SPOTS]);

/* The advice as a move, with its reason in a player's words. The game must not be over. */
void hint_give(const struct board *board, struct gamehost_hint *hint);

/* Two ways to choose a guess, each in a file of its name */

/* Takes weighed probabilities, of a position with no safe cell. False if the search is
 * too much work, or there is no memory for it. */
bool endgame_choose(const struct probabilities *probs, struct advice *advice);

/* Takes weighed probabilities, of a position with no safe cell, and uses them up. */
struct advice lookahead_choose(struct probabilities *probs);

#endif

/* What the solver answers: a cell to open, and why. */
#ifndef MINES_ADVICE_H
#define MINES_ADVICE_H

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

#endif

/* What the solver answers: a cell to open, and why. */
#ifndef MINES_ADVICE_H
#define MINES_ADVICE_H

enum ground {
    /* The cell is safe, because: */
    GROUND_NUMBER,     /* `clue` has all its mines. */
    GROUND_PAIR,       /* `clue` must find its mines in the cells that it shares with `partner`. */
    GROUND_ALL_PROVEN, /* Every mine of the board is proven. */
    GROUND_CENSUS,     /* No layout that fits has a mine there. */

    /* It is a guess, chosen as: */
    GROUND_TOSS_UP,   /* One that no other move can make safer. */
    GROUND_LOOKAHEAD, /* The best over this move and the next. */
    GROUND_ENDGAME,   /* The best to the end of the game, which it wins with `win_chance`. */
    GROUND_ESTIMATE   /* The safest by a rough `risk`, there being too much to count. */
};

struct advice {
    enum ground ground;
    int spot;
    int clue, partner; /* Spots. */
    double risk;       /* The chance of a mine. */
    double win_chance;
};

#endif

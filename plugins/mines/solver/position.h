/* What the player can see, and the mines that follow from it. This is all that the solver is
 * given: it holds no hidden mine and no flag. */
#ifndef MINES_POSITION_H
#define MINES_POSITION_H

#include "grid.h"

enum {
    NO_NUMBER = 100 /* The need of a spot that is not open: still above 8 when 8 are taken off. */
};

/* The arrays are indexed by spot. */
struct position {
    struct grid grid;
    int mines;                  /* On the whole board, less those proven. */
    uint8_t unknown[MAX_SPOTS]; /* 1 for a covered cell that is not a proven mine. */
    uint8_t proven[MAX_SPOTS];  /* 1 for a proven mine. */
    uint8_t need[MAX_SPOTS];    /* An open number, less the proven mines around it. */
    uint8_t room[MAX_SPOTS];    /* The unknown cells around it. */
};

/* Up to eight spots. */
struct spots {
    int count;
    int16_t at[NEIGHBOURS];
};

/* Takes the open numbers of a board, and proves the mines that one number alone shows. */
void position_see(struct position *position, const struct board *board);

/* What `before` becomes if an unknown cell turns out to have `need` unknown mines around it. */
void position_after(struct position *after, const struct position *before, int spot, int need);

void position_prove_mine(struct position *position, int spot);
int position_count_unknown(const struct position *position);
struct spots position_unknown_around(const struct position *position, int spot);

/* The first clue at or after `spot`, or grid.end. */
int position_next_clue(const struct position *position, int spot);

static inline bool position_is_open(const struct position *position, int spot)
{
    return position->need[spot] <= NEIGHBOURS;
}

/* A clue is an open number with an unknown neighbour. */
static inline bool position_is_clue(const struct position *position, int spot)
{
    return position_is_open(position, spot) && position->room[spot] > 0;
}

static inline void spots_add(struct spots *spots, int spot)
{
    spots->at[spots->count++] = (int16_t)spot;
}

#endif

/* Stands between the game and the solver: shows it the open cells, and words its answer. */
#ifndef MINES_HINT_H
#define MINES_HINT_H

#include "board.h"
#include "position.h"

/* What a player sees of the board, but for the flags. */
void hint_look(const struct board *board, struct position *position);

/* The game must not be over. */
void hint_give(const struct board *board, struct gamehost_hint *hint);

#endif

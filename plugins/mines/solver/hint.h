/* The solver's advice as a move, with its reason in a player's words. */
#ifndef MINES_HINT_H
#define MINES_HINT_H

#include "../board.h"
#include "gamehost.h"

/* The game must not be over. */
void hint_give(const struct board *board, struct gamehost_hint *hint);

#endif

/* From the game's arguments to the size of its board. */
#ifndef MINES_OPTIONS_H
#define MINES_OPTIONS_H

#include "board.h"
#include "gamehost.h"

/* Prepares a zeroed board as the arguments ask. On failure, prints one line that says why. */
bool options_apply(struct board *board, const struct gamehost_host *host, const char *const *argv);

#endif

/* Where a game of mines stands: the board, and what the full screen remembers of its past. */
#ifndef MINES_STATE_H
#define MINES_STATE_H

#include "board.h"

struct game {
    struct board board;
    struct cell first_opened; /* The cell that the mines were placed around, once they are. */

    /* As the player saw it before the fatal move. NULL until then, or if there was no memory. */
    struct board *before_loss;
};

#endif

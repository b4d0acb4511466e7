/* Turns a board into one that needs no guess, for --no-guess. */
#ifndef MINES_NO_GUESS_H
#define MINES_NO_GUESS_H

#include "board.h"
#include "gamehost.h"

/* The work spent on one first opening. It starts zeroed. */
struct dealer {
    int deals;
    long steps;
};

/* Moves the board's mines until reasoning alone clears it from `first`. On a small, crowded board
 * that can go round in circles. It then fails, and leaves the board with no mines. */
bool dealer_repair(struct dealer *dealer, struct board *board, const struct gamehost_host *host,
                   struct cell first);

/* After a repair has failed: whether too much work has been spent to try another deal. */
bool dealer_gives_up(const struct dealer *dealer);

#endif

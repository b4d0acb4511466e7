/* Deals for --no-guess. */
#ifndef MINES_DEALER_H
#define MINES_DEALER_H

#include "board.h"

/* Moves the mines that Place_Mines() has placed until reasoning alone clears the board from
 * `first`. False if a bounded number of steps finds no such board. */
bool dealer_repair(struct board *board, const struct gamehost_host *host, struct cell first);

#endif

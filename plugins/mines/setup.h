/* Laying the mines. The functions bear the names that the assignment gives them. */
#ifndef MINES_SETUP_H
#define MINES_SETUP_H

#include "board.h"
#include "gamehost.h"

/* `first` is the first cell that the player opens. Fails only with --no-guess, if no board is
 * found that needs no guess. */
bool Setup_Board(struct board *board, const struct gamehost_host *host, struct cell first);

void Place_Mines(struct board *board, const struct gamehost_host *host, struct cell first);
void Count_Neighboring_Mines(struct board *board);

#endif

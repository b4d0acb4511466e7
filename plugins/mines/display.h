/* How the board looks, as lines of text and on the full screen. */
#ifndef MINES_DISPLAY_H
#define MINES_DISPLAY_H

#include "board.h"

/* Prints the heading, the cells and a blank line. */
void Display_Board(const struct board *board, const struct gamehost_host *host);

/* Prints the prompt or, once the game is over, how it ended. */
void display_prompt(const struct board *board, const struct gamehost_host *host);

void display_view(const struct board *board, const struct gamehost_view *view);

#endif

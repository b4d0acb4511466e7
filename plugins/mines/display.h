/* The board as text. */
#ifndef MINES_DISPLAY_H
#define MINES_DISPLAY_H

#include "board.h"
#include "gamehost.h"

/* How a cell looks. */
struct face {
    char symbol;
    enum gamehost_style style;
};

/* Prints the heading, the cells and a blank line. */
void Display_Board(const struct board *board, const struct gamehost_host *host);

/* Prints the prompt or, once the game is over, how it ended. */
void display_prompt(const struct board *board, const struct gamehost_host *host);

struct face display_face(const struct board *board, struct cell cell);

/* The sentence for a game that is over. */
const char *display_ending(const struct board *board);

#endif

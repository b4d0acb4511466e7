/* Where a game of mines stands, and what the files that play and show it share. */
#ifndef MINES_GAME_H
#define MINES_GAME_H

#include "board.h"
#include "gamehost.h"

/* The board, and what the full screen remembers of its past. */
struct game {
    struct board board;
    struct cell first_opened; /* The cell that the mines were placed around, once they are. */

    /* As the player saw it before the fatal move. NULL until then, or if there was no memory. */
    struct board *before_loss;
};

/* setup.c. Capitalised names are the assignment's. */

/* Prepares a zeroed board as the arguments ask. On failure, prints one line that says why. */
bool options_apply(struct board *board, const struct gamehost_host *host, const char *const *argv);

/* `first` is the first cell that the player opens. Fails only with --no-guess, if no board is
 * found that needs no guess. */
bool Setup_Board(struct board *board, const struct gamehost_host *host, struct cell first);

void Place_Mines(struct board *board, const struct gamehost_host *host, struct cell first);
void Count_Neighboring_Mines(struct board *board);

/* display.c: the board as text */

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

/* view.c: the full screen. `state` is a struct game. */

void view_game(const void *state, const struct gamehost_view *view);

/* Notes the chance of a mine on each covered cell. The game must not be over. */
void view_chances(const void *state, const struct gamehost_view *view);

#endif

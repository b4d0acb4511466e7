/* The board and the rules. Nothing here prints. */
#ifndef MINES_BOARD_H
#define MINES_BOARD_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MIN_SIDE = 2,
    MAX_SIDE = 99,
    MAX_CELLS = MAX_SIDE * MAX_SIDE,
    MINE = 9 /* What a cell contains when it is not a number from 0 to 8. */
};

enum cover {
    HIDDEN,
    FLAGGED,
    REVEALED
};

/* What the first opening is spared. */
enum first {
    FIRST_OPENING, /* A mine in its cell and, room allowing, in the eight around it. */
    FIRST_SAFE,    /* A mine in its cell. */
    FIRST_AT_RISK  /* Nothing: the mines were laid out beforehand. */
};

/* Rows and columns count from 0. */
struct cell {
    int row, column;
};

/* A cell and those of its neighbours that are on the board. */
struct block {
    int top, bottom, left, right;
};

struct board {
    int rows, columns, mines;
    enum first first;
    bool no_guess;
    int flags;
    int safe_revealed;
    bool exploded;
    uint8_t content[MAX_SIDE][MAX_SIDE]; /* 0 to 8, or MINE. */
    uint8_t cover[MAX_SIDE][MAX_SIDE];   /* Of enum cover. */
};

struct block board_block(const struct board *board, struct cell centre);
int board_count_around(const struct board *board, struct cell centre, enum cover cover);

/* True until the first opening, unless the mines were laid out beforehand. */
bool board_awaits_mines(const struct board *board);
bool board_is_won(const struct board *board);
bool board_is_over(const struct board *board);

/* Whether opening this cell, or around it if it is open, would open a mine. */
bool board_is_fatal(const struct board *board, struct cell cell);

/* The board's 3BV: the fewest cells that must be opened, one at a time, to clear it. */
int board_3bv(const struct board *board);

/* The moves. The caller has checked that they are legal. */
void board_open(struct board *board, struct cell cell);
void board_open_around(struct board *board, struct cell centre);
void board_toggle_flag(struct board *board, struct cell cell);

#endif

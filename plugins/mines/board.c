#include "board.h"

#include <string.h>

struct block board_block(const struct board *board, struct cell centre)
{
    return (struct block){
        .top = centre.row - (centre.row > 0),
        .bottom = centre.row + (centre.row < board->rows - 1),
        .left = centre.column - (centre.column > 0),
        .right = centre.column + (centre.column < board->columns - 1),
    };
}

int board_count_around(const struct board *board, struct cell centre, enum cover cover)
{
    const struct block block = board_block(board, centre);
    int count = 0;
    for (int row = block.top; row <= block.bottom; row++) {
        for (int column = block.left; column <= block.right; column++) {
            count += board->cover[row][column] == cover;
        }
    }
    return count - (board->cover[centre.row][centre.column] == cover);
}

bool board_awaits_mines(const struct board *board)
{
    return board->first != FIRST_AT_RISK && board->safe_revealed == 0;
}

bool board_is_won(const struct board *board)
{
    return !board->exploded && board->safe_revealed == board->rows * board->columns - board->mines;
}

bool board_is_over(const struct board *board)
{
    return board->exploded || board_is_won(board);
}

bool board_is_fatal(const struct board *board, struct cell cell)
{
    if (board->cover[cell.row][cell.column] != REVEALED) {
        return board->content[cell.row][cell.column] == MINE;
    }
    const struct block block = board_block(board, cell);
    for (int row = block.top; row <= block.bottom; row++) {
        for (int column = block.left; column <= block.right; column++) {
            if (board->cover[row][column] == HIDDEN && board->content[row][column] == MINE) {
                return true;
            }
        }
    }
    return false;
}

/* Reveals one covered cell, and tells whether it is a 0. */
static bool reveal(struct board *board, int row, int column)
{
    board->flags -= board->cover[row][column] == FLAGGED;
    board->cover[row][column] = REVEALED;
    if (board->content[row][column] == MINE) {
        board->exploded = true;
    } else {
        board->safe_revealed++;
    }
    return board->content[row][column] == 0;
}

void board_open(struct board *board, struct cell cell)
{
    struct cell zeros[MAX_CELLS]; /* A cell is revealed once, so it is pushed at most once. */
    int count = 0;
    if (reveal(board, cell.row, cell.column)) {
        zeros[count++] = cell;
    }
    while (count > 0) {
        const struct block block = board_block(board, zeros[--count]);
        for (int row = block.top; row <= block.bottom; row++) {
            for (int column = block.left; column <= block.right; column++) {
                if (board->cover[row][column] != REVEALED && reveal(board, row, column)) {
                    zeros[count++] = (struct cell){row, column};
                }
            }
        }
    }
}

int board_3bv(const struct board *board)
{
    struct board fresh = *board;
    memset(fresh.cover, HIDDEN, sizeof fresh.cover);
    fresh.safe_revealed = 0;
    int openings = 0;
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            if (fresh.content[row][column] == 0 && fresh.cover[row][column] == HIDDEN) {
                board_open(&fresh, (struct cell){row, column});
                openings++;
            }
        }
    }
    return openings + board->rows * board->columns - board->mines - fresh.safe_revealed;
}

void board_open_around(struct board *board, struct cell centre)
{
    const struct block block = board_block(board, centre);
    for (int row = block.top; row <= block.bottom; row++) {
        for (int column = block.left; column <= block.right; column++) {
            if (board->cover[row][column] == HIDDEN) {
                board_open(board, (struct cell){row, column});
            }
        }
    }
}

void board_toggle_flag(struct board *board, struct cell cell)
{
    const bool was_flagged = board->cover[cell.row][cell.column] == FLAGGED;
    board->cover[cell.row][cell.column] = was_flagged ? HIDDEN : FLAGGED;
    board->flags += was_flagged ? -1 : 1;
}

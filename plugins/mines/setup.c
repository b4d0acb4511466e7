#include "setup.h"

#include "no_guess/dealer.h"

static bool block_holds(struct block block, int row, int column)
{
    return row >= block.top && row <= block.bottom && column >= block.left && column <= block.right;
}

/* The cells that get no mine, given the first one opened. */
static struct block spared_block(const struct board *board, struct cell first)
{
    const struct block block = board_block(board, first);
    const int area = (block.bottom - block.top + 1) * (block.right - block.left + 1);
    if (board->first == FIRST_OPENING && board->mines <= board->rows * board->columns - area) {
        return block;
    }
    return (struct block){first.row, first.row, first.column, first.column};
}

/* Saved games depend on the order of these draws, so it can never change. */
void Place_Mines(struct board *board, const struct gamehost_host *host, struct cell first)
{
    const struct block spared = spared_block(board, first);
    uint8_t *vacant[MAX_CELLS];
    uint64_t count = 0;
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            board->content[row][column] = 0;
            if (!block_holds(spared, row, column)) {
                vacant[count++] = &board->content[row][column];
            }
        }
    }
    for (int placed = 0; placed < board->mines && count > 0; placed++) {
        const uint64_t pick = host->random_below(host, count);
        *vacant[pick] = MINE;
        vacant[pick] = vacant[--count];
    }
}

static void count_mine(struct board *board, struct cell mine)
{
    const struct block block = board_block(board, mine);
    for (int row = block.top; row <= block.bottom; row++) {
        for (int column = block.left; column <= block.right; column++) {
            if (board->content[row][column] != MINE) {
                board->content[row][column]++;
            }
        }
    }
}

/* Mines are the fewer, so each adds one to its neighbours, which start at 0. */
void Count_Neighboring_Mines(struct board *board)
{
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            if (board->content[row][column] == MINE) {
                count_mine(board, (struct cell){row, column});
            }
        }
    }
}

bool Setup_Board(struct board *board, const struct gamehost_host *host, struct cell first)
{
    struct dealer dealer = {0};
    Place_Mines(board, host, first);
    while (board->no_guess && !dealer_repair(&dealer, board, host, first)) {
        if (dealer_gives_up(&dealer)) {
            return false;
        }
        Place_Mines(board, host, first);
    }
    Count_Neighboring_Mines(board);
    return true;
}

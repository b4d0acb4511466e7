#include "lightsout.h"

static uint32_t whole_row(int size)
{
    return (1U << size) - 1;
}

/* Adds the bits in pairs, then in fours, then in bytes. */
static int count_bits(uint32_t bits)
{
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    bits = (bits + (bits >> 4)) & 0x0F0F0F0FU;
    return (int)(bits * 0x01010101U >> 24);
}

struct lightsout lightsout_from_number(uint64_t number)
{
    struct lightsout board = {.size = LIGHTSOUT_CLASSIC_SIZE};
    for (int row = 0; row < board.size; row++) {
        board.rows[row] = (uint32_t)number & whole_row(board.size);
        number >>= board.size;
    }
    return board;
}

void toggle(struct lightsout *board, int row, int column)
{
    lightsout_toggle_row(board, row, 1U << column);
}

void lightsout_toggle_row(struct lightsout *board, int row, uint32_t columns)
{
    board->rows[row] ^= (columns ^ columns << 1 ^ columns >> 1) & whole_row(board->size);
    if (row > 0) {
        board->rows[row - 1] ^= columns;
    }
    if (row + 1 < board->size) {
        board->rows[row + 1] ^= columns;
    }
}

int lightsout_count_lit(const struct lightsout *board)
{
    int lit = 0;
    for (int row = 0; row < board->size; row++) {
        lit += count_bits(board->rows[row]);
    }
    return lit;
}

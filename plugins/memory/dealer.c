/* The random numbers are Park and Miller's "minimal standard", the rand() that printed the
 * assignment's sample run. The C library's own differs from one system to the next. */
#include "dealer.h"

enum {
    MULTIPLIER = 16807,
    ROW_MULTIPLIER = 470211272, /* Its sixth power, by the modulus: a row's draws in one. */
    MODULUS = 2147483647,
    STATE_FOR_ZERO = 123459876 /* A state of 0 would stay 0. */
};

struct dealer dealer_from_seed(uint64_t seed)
{
    const uint32_t state = (uint32_t)(seed % MODULUS);
    return (struct dealer){.state = state != 0 ? state : STATE_FOR_ZERO};
}

static void advance(struct dealer *dealer, uint32_t multiplier)
{
    dealer->state = (uint32_t)((uint64_t)dealer->state * multiplier % MODULUS);
}

static void deal_row(struct dealer *dealer, struct board *board, int row)
{
    for (int column = 0; column < BOARD_SIDE; column++) {
        advance(dealer, MULTIPLIER);
        board_set_piece(board, (struct place){row, column}, dealer->state % 2 == 0 ? 'O' : 'X');
    }
}

/* Always uses up 36 numbers. After an even row nobody will see the rest, so they are skipped. */
static bool deal_odd_rows(struct dealer *dealer, struct board *board)
{
    bool is_odd = true;
    for (int row = 0; row < BOARD_SIDE; row++) {
        if (is_odd) {
            deal_row(dealer, board, row);
            is_odd = board_row_is_odd(board, row);
        } else {
            advance(dealer, ROW_MULTIPLIER);
        }
    }
    return is_odd;
}

static bool has_odd_columns(const struct board *board)
{
    for (int column = 0; column < BOARD_SIDE; column++) {
        if (!board_column_is_odd(board, column)) {
            return false;
        }
    }
    return true;
}

/* One board in 2,048 will do. */
struct board dealer_deal(struct dealer *dealer)
{
    struct board board = {0};
    while (!deal_odd_rows(dealer, &board) || !has_odd_columns(&board)) {
    }
    return board;
}

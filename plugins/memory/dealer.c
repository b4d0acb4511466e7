/* The random numbers are Park and Miller's "minimal standard", the rand() that printed the
 * assignment's sample run. The C library's own differs from one system to the next. */
#include "dealer.h"

enum {
    MULTIPLIER = 16807,
    MODULUS = 2147483647,
    STATE_FOR_ZERO = 123459876 /* A state of 0 would stay 0. */
};

struct dealer dealer_from_seed(uint64_t seed)
{
    const uint32_t state = (uint32_t)(seed % MODULUS);
    return (struct dealer){.state = state != 0 ? state : STATE_FOR_ZERO};
}

static char draw_piece(struct dealer *dealer)
{
    dealer->state = (uint32_t)((uint64_t)dealer->state * MULTIPLIER % MODULUS);
    return dealer->state % 2 == 0 ? 'O' : 'X';
}

static bool has_odd_parity(const struct board *board)
{
    for (int line = 0; line < BOARD_SIDE; line++) {
        if (!board_row_is_odd(board, line) || !board_column_is_odd(board, line)) {
            return false;
        }
    }
    return true;
}

/* One board in 2,048 will do. */
struct board dealer_deal(struct dealer *dealer)
{
    struct board board;
    do {
        for (int row = 0; row < BOARD_SIDE; row++) {
            for (int column = 0; column < BOARD_SIDE; column++) {
                board_set_piece(&board, (struct place){row, column}, draw_piece(dealer));
            }
        }
    } while (!has_odd_parity(&board));
    return board;
}

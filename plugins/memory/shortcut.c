#include "shortcut.h"

#include "board.h"

enum {
    DEAL_MULTIPLIER = 704877633 /* RANDOM_MULTIPLIER to the 36th, by the modulus: a deal in one. */
};

static bool deals_odd_rows(struct rand_state random)
{
    for (int row = 0; row < BOARD_SIDE; row++) {
        uint32_t crosses = 0;
        for (int column = 0; column < BOARD_SIDE; column++) {
            crosses += rand_next(&random) % 2;
        }
        if (crosses % 2 == 0) {
            return false;
        }
    }
    return true;
}

void skip_deals_with_an_even_row(struct rand_state *random)
{
    while (!deals_odd_rows(*random)) {
        random->state = (uint32_t)((uint64_t)random->state * DEAL_MULTIPLIER % RANDOM_MODULUS);
    }
}

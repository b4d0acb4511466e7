#include "board.h"

/* The variable that holds a place's piece. */
static char *variable_at(struct board *board, struct place place)
{
    /* clang-format off */
    switch (place.row * BOARD_SIDE + place.column) {
    case 0: return &board->p0;
    case 1: return &board->p1;
    case 2: return &board->p2;
    case 3: return &board->p3;
    case 4: return &board->p4;
    case 5: return &board->p5;
    case 6: return &board->p6;
    case 7: return &board->p7;
    case 8: return &board->p8;
    case 9: return &board->p9;
    case 10: return &board->p10;
    case 11: return &board->p11;
    case 12: return &board->p12;
    case 13: return &board->p13;
    case 14: return &board->p14;
    case 15: return &board->p15;
    case 16: return &board->p16;
    case 17: return &board->p17;
    case 18: return &board->p18;
    case 19: return &board->p19;
    case 20: return &board->p20;
    case 21: return &board->p21;
    case 22: return &board->p22;
    case 23: return &board->p23;
    case 24: return &board->p24;
    case 25: return &board->p25;
    case 26: return &board->p26;
    case 27: return &board->p27;
    case 28: return &board->p28;
    case 29: return &board->p29;
    case 30: return &board->p30;
    case 31: return &board->p31;
    case 32: return &board->p32;
    case 33: return &board->p33;
    case 34: return &board->p34;
    default: return &board->p35;
    }
    /* clang-format on */
}

char board_piece(struct board board, struct place place)
{
    return *variable_at(&board, place);
}

void board_set_piece(struct board *board, struct place place, char piece)
{
    *variable_at(board, place) = piece;
}

void board_flip(struct board *board, struct place place)
{
    board_set_piece(board, place, board_piece(*board, place) == 'X' ? 'O' : 'X');
}

static bool row_is_odd(const struct board *board, int row)
{
    int crosses = 0;
    for (int column = 0; column < BOARD_SIDE; column++) {
        crosses += board_piece(*board, (struct place){row, column}) == 'X';
    }
    return crosses % 2 == 1;
}

static bool column_is_odd(const struct board *board, int column)
{
    int crosses = 0;
    for (int row = 0; row < BOARD_SIDE; row++) {
        crosses += board_piece(*board, (struct place){row, column}) == 'X';
    }
    return crosses % 2 == 1;
}

static bool has_odd_parity(const struct board *board)
{
    for (int line = 0; line < BOARD_SIDE; line++) {
        if (!row_is_odd(board, line) || !column_is_odd(board, line)) {
            return false;
        }
    }
    return true;
}

enum {
    RANDOM_MULTIPLIER = 16807,
    RANDOM_MODULUS = 2147483647,
    RANDOM_STATE_FOR_ZERO = 123459876 /* A state of 0 would stay 0. */
};

struct rand_state rand_from_seed(uint64_t seed)
{
    const uint32_t state = (uint32_t)(seed % RANDOM_MODULUS);
    return (struct rand_state){state != 0 ? state : RANDOM_STATE_FOR_ZERO};
}

static uint32_t rand_next(struct rand_state *random)
{
    random->state = (uint32_t)((uint64_t)random->state * RANDOM_MULTIPLIER % RANDOM_MODULUS);
    return random->state;
}

static void randomize(struct board *board, struct rand_state *random)
{
    for (int row = 0; row < BOARD_SIDE; row++) {
        for (int column = 0; column < BOARD_SIDE; column++) {
            const char piece = rand_next(random) % 2 == 0 ? 'O' : 'X';
            board_set_piece(board, (struct place){row, column}, piece);
        }
    }
}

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

/* Uses up the numbers of the coming deals that would have an even row, as 63 in 64 do. This
 * is only for speed: the game deals the same boards without it. */
static void skip_deals_with_an_even_row(struct rand_state *random)
{
    while (!deals_odd_rows(*random)) {
        random->state = (uint32_t)((uint64_t)random->state * DEAL_MULTIPLIER % RANDOM_MODULUS);
    }
}

/* Saved games depend on the boards that a seed deals, so the draws must never change. */
struct board board_deal(struct rand_state *random)
{
    struct board board = {0};
    do {
        skip_deals_with_an_even_row(random);
        randomize(&board, random);
    } while (!has_odd_parity(&board));
    return board;
}

/* Every line is dealt with an odd number of X, so a flip leaves one row and one column even. */
bool board_find_flip(const struct board *board, struct place *place)
{
    *place = (struct place){0, 0};
    while (place->row < BOARD_SIDE && row_is_odd(board, place->row)) {
        place->row++;
    }
    while (place->column < BOARD_SIDE && column_is_odd(board, place->column)) {
        place->column++;
    }
    return place->row < BOARD_SIDE && place->column < BOARD_SIDE;
}

/* Once the top row's presses are chosen the rest is forced: a light that is still on can only be
 * put out from the row below. What this "chase" leaves in the bottom row is linear in the top
 * row's presses, modulo 2, so an N by N board takes N equations in place of N * N. */
#include "solver.h"

/* Lights or presses, packed so that a whole row is worked on at once. Bit c is column c. */
struct bit_rows {
    int size;
    uint32_t rows[LIGHTSOUT_MAX_SIZE];
};

/* Presses in the top row, and the lights that chasing then leaves in the bottom row. */
struct outcome {
    uint32_t top;
    uint32_t bottom;
};

/* The equations of one size of board, after Gaussian elimination. */
struct equations {
    struct outcome pivots[LIGHTSOUT_MAX_SIZE]; /* By the lowest bit of `bottom`; 0 for none. */
    uint32_t quiet_tops[LIGHTSOUT_MAX_SIZE];   /* A basis of the chases that change no light. */
    int nullity;
};

static struct bit_rows pack(const struct lightsout *board)
{
    struct bit_rows packed = {.size = board->size};
    for (int row = 0; row < board->size; row++) {
        for (int column = 0; column < board->size; column++) {
            packed.rows[row] |= (uint32_t)get(board, row, column) << column;
        }
    }
    return packed;
}

static void unpack(const struct bit_rows *packed, struct lightsout *board)
{
    *board = (struct lightsout){.size = packed->size};
    for (int row = 0; row < packed->size; row++) {
        for (int column = 0; column < packed->size; column++) {
            board->lights[row][column] = packed->rows[row] >> column & 1U;
        }
    }
}

/* Adds each row's bits in pairs, then in fours, then in bytes. */
static int count_bits(const struct bit_rows *packed)
{
    int count = 0;
    for (int row = 0; row < packed->size; row++) {
        uint32_t bits = packed->rows[row];
        bits -= bits >> 1 & 0x55555555U;
        bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
        bits = (bits + (bits >> 4)) & 0x0F0F0F0FU;
        count += (int)(bits * 0x01010101U >> 24);
    }
    return count;
}

/* Returns the lights left in the bottom row, and notes what was pressed. */
static uint32_t chase(const struct bit_rows *lights, uint32_t top, struct bit_rows *presses)
{
    const uint32_t whole_row = (1U << lights->size) - 1;
    uint32_t above = 0;
    uint32_t here = top;
    presses->size = lights->size;
    for (int row = 0; row < lights->size; row++) {
        const uint32_t still_on = lights->rows[row] ^ above ^ here ^ here << 1 ^ here >> 1;
        presses->rows[row] = above = here;
        here = still_on & whole_row;
    }
    return here;
}

static int lowest_bit(uint32_t nonzero)
{
    int bit = 0;
    while ((nonzero >> bit & 1U) == 0) {
        bit++;
    }
    return bit;
}

/* Chases `board` from `top`, then amends `top` to clear as much of the bottom row as can be. */
static struct outcome reduce(const struct equations *equations, const struct bit_rows *board,
                             uint32_t top)
{
    struct bit_rows presses;
    struct outcome outcome = {.top = top, .bottom = chase(board, top, &presses)};
    for (int column = 0; column < board->size; column++) {
        if (outcome.bottom >> column & 1U) {
            outcome.top ^= equations->pivots[column].top;
            outcome.bottom ^= equations->pivots[column].bottom;
        }
    }
    return outcome;
}

static struct equations eliminate(int size)
{
    const struct bit_rows dark = {.size = size};
    struct equations equations = {0};
    for (int column = 0; column < size; column++) {
        const struct outcome outcome = reduce(&equations, &dark, 1U << column);
        if (outcome.bottom == 0) {
            equations.quiet_tops[equations.nullity++] = outcome.top;
        } else {
            equations.pivots[lowest_bit(outcome.bottom)] = outcome;
        }
    }
    return equations;
}

/* Any two solutions differ by a sum of quiet patterns. In Gray code order, each sum is one
 * pattern away from the last. There are at most 65,536, at size 19. */
static struct bit_rows shortest_like(struct bit_rows solution, const struct equations *equations)
{
    const struct bit_rows dark = {.size = solution.size};
    struct bit_rows quiet[LIGHTSOUT_MAX_SIZE];
    for (int i = 0; i < equations->nullity; i++) {
        chase(&dark, equations->quiet_tops[i], &quiet[i]);
    }

    struct bit_rows shortest = solution;
    int fewest = count_bits(&solution);
    for (uint32_t step = 1; step < 1U << equations->nullity; step++) {
        const struct bit_rows *pattern = &quiet[lowest_bit(step)];
        for (int row = 0; row < solution.size; row++) {
            solution.rows[row] ^= pattern->rows[row];
        }
        const int count = count_bits(&solution);
        if (count < fewest) {
            fewest = count;
            shortest = solution;
        }
    }
    return shortest;
}

bool lightsout_is_solvable(const struct lightsout *board)
{
    const struct equations equations = eliminate(board->size);
    const struct bit_rows lights = pack(board);
    return reduce(&equations, &lights, 0).bottom == 0;
}

bool lightsout_solve(const struct lightsout *board, struct lightsout *presses)
{
    const struct equations equations = eliminate(board->size);
    const struct bit_rows lights = pack(board);
    const struct outcome outcome = reduce(&equations, &lights, 0);
    if (outcome.bottom != 0) {
        return false;
    }
    struct bit_rows solution = {0};
    chase(&lights, outcome.top, &solution);
    solution = shortest_like(solution, &equations);
    unpack(&solution, presses);
    return true;
}

int lightsout_nullity(int size)
{
    return eliminate(size).nullity;
}

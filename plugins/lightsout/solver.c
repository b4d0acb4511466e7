/* Once the top row's presses are chosen the rest is forced: a light that is still on can only be
 * put out from the row below. What this "chase" leaves in the bottom row is linear in the top
 * row's presses, modulo 2, so an N by N board takes N equations in place of N * N. */
#include "solver.h"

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

/* Returns the lights left in the bottom row, and notes what was pressed. */
static uint32_t chase(struct lightsout board, uint32_t top, struct lightsout *presses)
{
    *presses = (struct lightsout){.size = board.size};
    uint32_t columns = top;
    for (int row = 0; row < board.size; row++) {
        presses->rows[row] = columns;
        lightsout_toggle_row(&board, row, columns);
        columns = board.rows[row];
    }
    return columns;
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
static struct outcome reduce(const struct equations *equations, const struct lightsout *board,
                             uint32_t top)
{
    struct lightsout presses;
    struct outcome outcome = {.top = top, .bottom = chase(*board, top, &presses)};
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
    const struct lightsout dark = {.size = size};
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
static struct lightsout shortest_like(struct lightsout solution, const struct equations *equations)
{
    const struct lightsout dark = {.size = solution.size};
    struct lightsout quiet[LIGHTSOUT_MAX_SIZE];
    for (int i = 0; i < equations->nullity; i++) {
        chase(dark, equations->quiet_tops[i], &quiet[i]);
    }

    struct lightsout shortest = solution;
    int fewest = lightsout_count_lit(&solution);
    for (uint32_t step = 1; step < 1U << equations->nullity; step++) {
        const struct lightsout *pattern = &quiet[lowest_bit(step)];
        for (int row = 0; row < solution.size; row++) {
            solution.rows[row] ^= pattern->rows[row];
        }
        const int count = lightsout_count_lit(&solution);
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
    return reduce(&equations, board, 0).bottom == 0;
}

bool lightsout_solve(const struct lightsout *board, struct lightsout *presses)
{
    const struct equations equations = eliminate(board->size);
    const struct outcome outcome = reduce(&equations, board, 0);
    if (outcome.bottom != 0) {
        return false;
    }
    chase(*board, outcome.top, presses);
    *presses = shortest_like(*presses, &equations);
    return true;
}

int lightsout_nullity(int size)
{
    return eliminate(size).nullity;
}

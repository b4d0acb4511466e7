/* The solver, against published figures and against brute force. */
#include "lightsout/solver.h"
#include "support/suite.h"

#include <string.h>

static void press_all(struct lightsout *board, const struct lightsout *presses)
{
    for (int row = 0; row < board->size; row++) {
        for (int column = 0; column < board->size; column++) {
            if (get(presses, row, column)) {
                toggle(board, row, column);
            }
        }
    }
}

/* The length of the solver's answer, once it is seen to work, or -1 for "unsolvable". */
static int fewest_presses(struct lightsout board)
{
    struct lightsout presses;
    const bool is_solvable = lightsout_solve(&board, &presses);
    if (is_solvable != lightsout_is_solvable(&board)) {
        ck_abort_msg("the two answers on solvability differ");
    }
    if (!is_solvable) {
        return -1;
    }
    press_all(&board, &presses);
    if (lightsout_count_lit(&board) != 0) {
        ck_abort_msg("the solution leaves lights on");
    }
    return lightsout_count_lit(&presses);
}

START_TEST(nullities_match_oeis_a159257)
{
    const int nullity[] = {0, 0, 0, 4, 2, 0, 0, 0, 8, 0, 6, 0, 0, 4, 0, 8, 2, 0, 16, 0};
    for (int size = 1; size <= LIGHTSOUT_MAX_SIZE; size++) {
        ck_assert_int_eq(lightsout_nullity(size), nullity[size - 1]);
    }
}
END_TEST

START_TEST(presses_for_all_lights_on_match_oeis_a075464)
{
    const int fewest[] = {1,  4,  5,   4,  15,  28,  33,  40,  25,  44,
                          55, 72, 105, 56, 117, 104, 147, 188, 141, 224};
    for (int size = 1; size <= LIGHTSOUT_MAX_SIZE; size++) {
        struct lightsout board = {.size = size};
        for (int row = 0; row < size; row++) {
            memset(board.lights[row], true, (size_t)size);
        }
        ck_assert_int_eq(fewest_presses(board), fewest[size - 1]);
    }
}
END_TEST

/* The next larger number with as many bits set. */
static uint32_t next_combination(uint32_t bits)
{
    const uint32_t lowest = bits & -bits;
    const uint32_t carried = bits + lowest;
    return carried | (bits ^ carried) / lowest >> 2;
}

/* Each board that needs `count` presses is met once for each of its shortest solutions, and is
 * counted at the one that the solver picks. The benchmark checks all sixteen terms. */
START_TEST(boards_by_fewest_presses_start_as_oeis_a079873)
{
    const int boards[] = {1, 25, 300, 2300, 12650, 53130, 176176};
    const int count = _i;
    int found = 0;
    for (uint32_t set = (1U << count) - 1; set < 1U << 25; set = next_combination(set)) {
        struct lightsout pressed = {0};
        lightsout_from_number(&pressed, set);
        struct lightsout board = {.size = LIGHTSOUT_CLASSIC_SIZE};
        struct lightsout solution;
        press_all(&board, &pressed);
        found +=
            lightsout_solve(&board, &solution) && memcmp(&solution, &pressed, sizeof pressed) == 0;
    }
    ck_assert_int_eq(found, boards[count]);
}
END_TEST

static struct lightsout four_by_four(uint32_t bits)
{
    struct lightsout board = {.size = 4};
    for (int i = 0; i < 16; i++) {
        board.lights[i / 4][i % 4] = bits >> i & 1;
    }
    return board;
}

static uint32_t bits_of(const struct lightsout *board)
{
    uint32_t bits = 0;
    for (int i = 0; i < 16; i++) {
        bits |= (uint32_t)get(board, i / 4, i % 4) << i;
    }
    return bits;
}

START_TEST(every_four_by_four_board_agrees_with_brute_force)
{
    static int fewest[1 << 16];
    memset(fewest, -1, sizeof fewest);
    for (uint32_t set = 0; set < 1U << 16; set++) {
        const struct lightsout presses = four_by_four(set);
        struct lightsout board = {.size = 4};
        press_all(&board, &presses);
        int *best = &fewest[bits_of(&board)];
        if (*best == -1 || lightsout_count_lit(&presses) < *best) {
            *best = lightsout_count_lit(&presses);
        }
    }
    int wrong = 0;
    for (uint32_t lights = 0; lights < 1U << 16; lights++) {
        wrong += fewest_presses(four_by_four(lights)) != fewest[lights];
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, nullities_match_oeis_a159257);
    tcase_add_test(tests, presses_for_all_lights_on_match_oeis_a075464);
    tcase_add_loop_test(tests, boards_by_fewest_presses_start_as_oeis_a079873, 1, 7);
    tcase_add_test(tests, every_four_by_four_board_agrees_with_brute_force);
}

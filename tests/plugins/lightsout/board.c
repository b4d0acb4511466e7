/* The rules of the board. */
#include "lightsout/lightsout.h"
#include "support/suite.h"

#include <stdlib.h>

static struct lightsout random_board(int size, unsigned short seed[3])
{
    struct lightsout board = {.size = size};
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++) {
            board.lights[row][column] = nrand48(seed) % 2 == 1;
        }
    }
    return board;
}

START_TEST(each_low_bit_of_the_number_is_one_light)
{
    struct lightsout board = {0};
    lightsout_from_number(&board, UINT64_C(1) << _i);
    ck_assert_int_eq(lightsout_count_lit(&board), _i < 25);
    ck_assert(_i >= 25 || get(&board, _i / 5, _i % 5));
}
END_TEST

START_TEST(a_press_switches_the_light_and_its_neighbours_alone)
{
    const int size = _i;
    const struct lightsout before = random_board(size, (unsigned short[]){1, 2, 3});
    for (int pressed = 0; pressed < size * size; pressed++) {
        struct lightsout after = before;
        toggle(&after, pressed / size, pressed % size);
        int wrong = 0;
        int lit = 0;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                const bool is_near = abs(row - pressed / size) + abs(column - pressed % size) <= 1;
                wrong += (get(&before, row, column) != get(&after, row, column)) != is_near;
                lit += get(&after, row, column);
            }
        }
        ck_assert_int_eq(wrong, 0);
        ck_assert_int_eq(lightsout_count_lit(&after), lit);
    }
}
END_TEST

START_TEST(a_press_twice_changes_nothing)
{
    const int size = _i;
    unsigned short seed[] = {4, 5, 6};
    for (int pressed = 0; pressed < size * size; pressed++) {
        const struct lightsout before = random_board(size, seed);
        struct lightsout after = before;
        toggle(&after, pressed / size, pressed % size);
        toggle(&after, pressed / size, pressed % size);
        ck_assert_mem_eq(&after, &before, sizeof before);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_low_bit_of_the_number_is_one_light, 0, 27);
    tcase_add_loop_test(tests, a_press_switches_the_light_and_its_neighbours_alone,
                        LIGHTSOUT_MIN_SIZE, LIGHTSOUT_MAX_SIZE + 1);
    tcase_add_loop_test(tests, a_press_twice_changes_nothing, LIGHTSOUT_MIN_SIZE,
                        LIGHTSOUT_MAX_SIZE + 1);
}

/* The game through its table, as the host sees it: its deals, its hints and its view. */
#include "host/scene.h"
#include "lightsout/lightsout.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

static struct words arguments;
static struct instance *game;
static struct scene scene;

static void create_game(void)
{
    game = instance_create(&gamehost_plugin);
}

static void destroy_game(void)
{
    scene_free(&scene);
    instance_destroy(game);
    words_free(&arguments);
}

static void look(void)
{
    scene_capture(&scene, game);
    ck_assert_pstr_eq(scene.problem, NULL);
}

static enum gamehost_result start(uint64_t seed, const char *argument)
{
    instance_finish(game);
    words_clear(&arguments);
    words_add(&arguments, span_of(argument));
    return instance_start(game, seed, &arguments)->result;
}

static enum gamehost_result start_at_size(uint64_t seed, int size)
{
    char option[32];
    snprintf(option, sizeof option, "--size=%d", size);
    return start(seed, option);
}

static enum gamehost_result type(const char *line)
{
    return instance_feed(game, span_of(line))->result;
}

static struct lightsout board_in_view(void)
{
    look();
    struct lightsout board = {.size = scene.rows};
    for (int row = 0; row < scene.rows; row++) {
        for (int column = 0; column < scene.columns; column++) {
            const bool is_lit = scene_cell(&scene, row, column)->style == GAMEHOST_LIT;
            board.lights[row][column] = is_lit;
        }
    }
    return board;
}

/* Follows the next hint, and gives the number of presses that it said were left. */
static enum gamehost_result follow_hint(long *left)
{
    struct gamehost_hint hint;
    instance_hint(game, &hint);
    ck_assert_msg(hint.move[0] != '\0' && !hint.is_guess, "%s", hint.reason);
    *left = strtol(hint.reason, NULL, 10);
    return type(hint.move);
}

START_TEST(every_deal_is_lit_and_solvable)
{
    const uint64_t seeds = _i <= LIGHTSOUT_CLASSIC_SIZE ? 200 : 5;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        ck_assert_int_eq(start_at_size(seed, _i), GAMEHOST_ACCEPTED);
        long left = 0;
        follow_hint(&left);
        ck_assert_int_gt(left, 0);
    }
}
END_TEST

START_TEST(hints_count_down_by_one_to_the_win)
{
    start_at_size(7, _i);
    long left = 0;
    enum gamehost_result result = follow_hint(&left);
    while (result == GAMEHOST_ACCEPTED) {
        const long before = left;
        result = follow_hint(&left);
        ck_assert_int_eq(left, before - 1);
    }
    ck_assert_int_eq(result, GAMEHOST_WON);
    ck_assert_int_eq(left, 1);
}
END_TEST

START_TEST(a_click_presses_its_own_cell)
{
    const int size = 11; /* With coordinates of one digit and of two. */
    start_at_size(1, size);
    struct lightsout expected = board_in_view();
    for (int cell = 0; cell < size * size; cell++) {
        type(scene_cell(&scene, cell / size, cell % size)->left_line);
        toggle(&expected, cell / size, cell % size);
        const struct lightsout actual = board_in_view();
        ck_assert_mem_eq(&actual, &expected, sizeof actual);
    }
}
END_TEST

START_TEST(a_click_finishes_a_half_typed_move)
{
    start(1, "35");
    look();
    ck_assert_str_eq(scene.status, "3 lights on");
    type("1");
    look();
    ck_assert_pstr_eq(scene_cell(&scene, 1, 0)->left_line, NULL);
    ck_assert_int_eq(type(scene_cell(&scene, 0, 0)->left_line), GAMEHOST_WON);
    look();
    ck_assert_str_eq(scene.status, "Congratulations! All lights are out.");
    ck_assert_pstr_eq(scene_cell(&scene, 0, 0)->left_line, NULL);
}
END_TEST

START_TEST(an_action_finishes_a_half_typed_exit)
{
    start(1, "35");
    type("0");
    look();
    ck_assert_uint_eq(scene.action_count, 1);
    ck_assert_int_eq(type(scene.actions[0].line), GAMEHOST_LEFT);
}
END_TEST

START_TEST(the_view_counts_the_presses_against_par)
{
    start(1, "35");
    type("55 55");
    look();
    ck_assert_str_eq(buffer_string(&scene.captions), "Par: 1\n");
    start(1, "35");
    type("11");
    look();
    ck_assert_str_eq(buffer_string(&scene.captions), "Par: 1   A perfect game!\n");
    start(1, "1");
    look();
    ck_assert_str_eq(buffer_string(&scene.captions), "This board cannot be solved.\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, create_game, destroy_game);
    tcase_add_loop_test(tests, every_deal_is_lit_and_solvable, LIGHTSOUT_MIN_SIZE,
                        LIGHTSOUT_MAX_SIZE + 1);
    tcase_add_loop_test(tests, hints_count_down_by_one_to_the_win, LIGHTSOUT_MIN_SIZE, 12);
    tcase_add_test(tests, a_click_presses_its_own_cell);
    tcase_add_test(tests, a_click_finishes_a_half_typed_move);
    tcase_add_test(tests, an_action_finishes_a_half_typed_exit);
    tcase_add_test(tests, the_view_counts_the_presses_against_par);
}

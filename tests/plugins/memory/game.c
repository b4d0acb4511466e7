/* The game through its table, as the host sees it: its hints and its view. */
#include "memory/game.h"
#include "host/scene.h"
#include "support/suite.h"

static const struct words no_arguments;
static struct instance *game;
static struct scene scene;

static void look(void)
{
    scene_capture(&scene, game);
    ck_assert_pstr_eq(scene.problem, NULL);
}

static void start_game(void)
{
    game = instance_create(&gamehost_plugin);
    instance_start(game, 1, &no_arguments);
    look();
}

static void destroy_game(void)
{
    scene_free(&scene);
    instance_destroy(game);
}

static enum gamehost_result type(const char *line)
{
    const enum gamehost_result result = instance_feed(game, span_of(line))->result;
    look();
    return result;
}

START_TEST(the_hint_names_the_clicked_piece_and_wins)
{
    const char before = scene.cells[_i].text[0];
    ck_assert_int_eq(type(scene.cells[_i].left_line), GAMEHOST_ACCEPTED);
    ck_assert_int_eq(scene.cells[_i].text[0], before == 'X' ? 'O' : 'X');

    struct gamehost_hint hint;
    instance_hint(game, &hint);
    ck_assert_str_eq(hint.move, scene.cells[_i].left_line);
    ck_assert_int_eq(type(hint.move), GAMEHOST_WON);
}
END_TEST

START_TEST(the_hint_reads_the_variables_and_not_the_secret)
{
    struct rand_state random = rand_from_seed(1);
    struct game state = {.board = board_deal(&random), .stage = GUESSING, .flipped = {5, 5}};
    state.board.p8 = state.board.p8 == 'X' ? 'O' : 'X';
    struct gamehost_hint hint = {0};
    gamehost_plugin.hint(&state, NULL, &hint);
    ck_assert_str_eq(hint.move, "B3");
}
END_TEST

START_TEST(the_flipped_piece_looks_like_any_other)
{
    type("e1");
    const struct scene_cell *flipped = scene_cell(&scene, 4, 0);
    const struct scene_cell *untouched = scene_cell(&scene, 4, 1);
    ck_assert_str_eq(flipped->text, untouched->text);
    ck_assert_int_eq(flipped->style, untouched->style);
    ck_assert_str_eq(scene.status, "What piece do you think it was?");
}
END_TEST

START_TEST(a_wrong_guess_shows_both_pieces)
{
    ck_assert_int_eq(type("e1 b2"), GAMEHOST_LOST);
    ck_assert_str_eq(scene.status, "Sorry, it was E1, not B2.");
    ck_assert_str_eq(scene_cell(&scene, 4, 0)->text, "[O]");
    ck_assert_int_eq(scene_cell(&scene, 1, 1)->style, GAMEHOST_BAD);
    ck_assert_pstr_eq(scene_cell(&scene, 4, 0)->left_line, NULL);
}
END_TEST

START_TEST(randomize_is_offered_until_the_flip)
{
    ck_assert_uint_eq(scene.action_count, 1);
    ck_assert_int_eq(type(scene.actions[0].line), GAMEHOST_ACCEPTED);
    ck_assert_uint_eq(scene.action_count, 1);
    type("a1");
    ck_assert_uint_eq(scene.action_count, 0);
}
END_TEST

START_TEST(a_click_finishes_a_half_typed_move)
{
    type("c");
    ck_assert_pstr_eq(scene_cell(&scene, 0, 3)->left_line, NULL);
    ck_assert_int_eq(type(scene_cell(&scene, 2, 3)->left_line), GAMEHOST_ACCEPTED);
    ck_assert_int_eq(type("c4"), GAMEHOST_WON);
}
END_TEST

START_TEST(the_instructions_stay_through_the_flip)
{
    ck_assert_ptr_nonnull(strstr(buffer_string(&scene.captions), "look away"));
    type("e1");
    ck_assert_ptr_nonnull(strstr(buffer_string(&scene.captions), "look away"));
}
END_TEST

START_TEST(the_hint_marks_its_row_and_column)
{
    type("e2");
    struct gamehost_hint hint;
    instance_hint(game, &hint);
    ck_assert_int_eq(hint.cell_count, 2 * BOARD_SIDE - 1);
    for (int i = 0; i < hint.cell_count; i++) {
        ck_assert(hint.cells[i].row == 4 || hint.cells[i].column == 1);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start_game, destroy_game);
    tcase_add_loop_test(tests, the_hint_names_the_clicked_piece_and_wins, 0,
                        BOARD_SIDE * BOARD_SIDE);
    tcase_add_test(tests, the_hint_reads_the_variables_and_not_the_secret);
    tcase_add_test(tests, the_flipped_piece_looks_like_any_other);
    tcase_add_test(tests, a_wrong_guess_shows_both_pieces);
    tcase_add_test(tests, randomize_is_offered_until_the_flip);
    tcase_add_test(tests, a_click_finishes_a_half_typed_move);
    tcase_add_test(tests, the_instructions_stay_through_the_flip);
    tcase_add_test(tests, the_hint_marks_its_row_and_column);
}

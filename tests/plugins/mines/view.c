/* The full screen's picture of a game, as the host takes it. */
#include "host/scene.h"
#include "support/suite.h"

static struct words arguments;
static struct instance *game;
static struct scene scene;
static struct buffer text;

static void create_game(void)
{
    game = instance_create(&gamehost_plugin);
}

static void destroy_game(void)
{
    scene_free(&scene);
    instance_destroy(game);
    words_free(&arguments);
    buffer_free(&text);
}

static enum gamehost_result type(const char *line)
{
    const enum gamehost_result result = instance_feed(game, span_of(line))->result;
    scene_capture(&scene, game);
    ck_assert_pstr_eq(scene.problem, NULL);
    return result;
}

static void play(uint64_t seed, const char *options, const char *moves)
{
    struct error error;
    instance_finish(game);
    words_clear(&arguments);
    ck_assert(words_split(&arguments, span_of(options), &error));
    ck_assert_int_eq(instance_start(game, seed, &arguments)->result, GAMEHOST_ACCEPTED);
    type(moves);
}

/* The cells' notes or texts, with a slash between rows. */
static const char *picture(void)
{
    buffer_clear(&text);
    for (int i = 0; i < scene.rows * scene.columns; i++) {
        const struct scene_cell *cell = &scene.cells[i];
        buffer_add_text(&text, i == 0 ? "" : i % scene.columns == 0 ? "/" : ",");
        buffer_add_text(&text, cell->note ? cell->note : cell->text);
    }
    return buffer_string(&text);
}

static const char *clicks(void)
{
    buffer_clear(&text);
    for (int i = 0; i < scene.rows * scene.columns; i++) {
        const struct scene_cell *cell = &scene.cells[i];
        buffer_print(&text, "%s(%s|%s)", cell->text, cell->left_line ? cell->left_line : "",
                     cell->right_line ? cell->right_line : "");
    }
    return buffer_string(&text);
}

START_TEST(only_clicks_that_do_or_show_something_are_offered)
{
    play(1, "--layout=*../..*", "2 1 1 2 f 1 1");
    ck_assert_str_eq(scene.status, "Mines left: 1");
    ck_assert_str_eq(clicks(),
                     "F(|f 1 1)2(o 1 2|).(o 1 3|f 1 3)1(o 2 1|).(o 2 2|f 2 2).(o 2 3|f 2 3)");
    type("2 1 f 1 3");
    ck_assert_str_eq(scene.status, "Mines left: 0");
    ck_assert_str_eq(clicks(), "F(|f 1 1)2(o 1 2|)F(|f 1 3)1(|)2(o 2 2|).(o 2 3|f 2 3)");
    type("1 2");
    ck_assert_str_eq(scene.status, "Boom! You opened a mine. Game over.");
    ck_assert_str_eq(clicks(), "F(|)2(|)!(|)1(|)2(|)X(|)");
}
END_TEST

START_TEST(the_middle_button_opens_around_a_number_and_nothing_else)
{
    play(1, "--layout=*../..*", "2 1");
    ck_assert_uint_eq(scene.key_count, 1);
    ck_assert_int_eq(scene.keys[0].key, GAMEHOST_KEY_MIDDLE_CLICK);
    ck_assert_int_eq(type(scene.keys[0].line), GAMEHOST_REJECTED);
    type("f 1 1");
    ck_assert_int_eq(type(scene.keys[0].line), GAMEHOST_ACCEPTED);
    ck_assert_str_eq(picture(), "F,2,./1,2,.");
}
END_TEST

START_TEST(empty_cells_are_blank_and_a_win_flags_the_mines)
{
    play(1, "--layout=*../.../...", "3 3");
    ck_assert_str_eq(picture(), "F,1, /1,1, / , , ");
    ck_assert_int_eq(scene.cells[0].style, GAMEHOST_GOOD);
}
END_TEST

static const struct {
    const char *options, *moves;
    uint64_t milliseconds;
    const char *caption;
} wins[] = {
    {"--layout=*../.../...", "3 3", 0, "3BV: 1\n"},
    {"--layout=*./..", "1 2 2 1 2 2", 2000, "3BV: 3   3BV a second: 1.50\n"},
    /* Two openings, and the number between them that touches neither. */
    {"--layout=..*../.....", "1 1 1 5 2 3", 400, "3BV: 3   3BV a second: 7.50\n"},
};

START_TEST(a_win_shows_its_3bv)
{
    play(1, wins[_i].options, wins[_i].moves);
    scene_capture_played(&scene, game, wins[_i].milliseconds, NULL);
    ck_assert_str_eq(buffer_string(&scene.captions), wins[_i].caption);
}
END_TEST

START_TEST(the_opening_deals_the_same_board_again)
{
    play(7, "--level=expert", "f 1 1");
    ck_assert_pstr_eq(scene.opening, NULL);
    type("8 9");
    ck_assert_pstr_eq(scene.opening, "o 8 9");
    play(7, "--layout=*../..*", "2 1");
    ck_assert_pstr_eq(scene.opening, NULL);
}
END_TEST

START_TEST(a_hint_marks_the_cells_of_its_reason)
{
    struct gamehost_hint hint;
    play(1, "--layout=.*../....", "1 4 2 2");
    instance_hint(game, &hint);
    scene_add_hint(&scene, &hint);
    ck_assert_int_eq(hint.cell_count, 2);
    ck_assert_int_eq(scene_cell(&scene, 1, 1)->style, GAMEHOST_LIT);
    ck_assert_int_eq(scene_cell(&scene, 0, 1)->style, GAMEHOST_BAD);

    play(1, "--layout=.*./.../...", "3 1");
    instance_hint(game, &hint);
    scene_add_hint(&scene, &hint);
    ck_assert_int_eq(hint.cell_count, 4);
    ck_assert_int_eq(scene_cell(&scene, 1, 0)->style, GAMEHOST_LIT);
    ck_assert_int_eq(scene_cell(&scene, 1, 1)->style, GAMEHOST_LIT);
    ck_assert_int_eq(scene_cell(&scene, 0, 0)->style, scene_cell(&scene, 0, 1)->style);
    ck_assert_int_ne(scene_cell(&scene, 0, 0)->style, GAMEHOST_COVERED);
}
END_TEST

static const struct example {
    const char *options, *moves, *picture, *caption;
} chances[] = {
    {"--rows=2 --cols=2", "", ".,./.,.", "The first cell opened is never a mine."},
    {"--layout=.*./.../...", "3 1", "+,*,+/1,1,1/ , , ", "The chance of a mine"},
    {"--layout=.*./.../...", "3 1 f 1 1 f 1 2", "+,F,+/1,1,1/ , , ", "The chance of a mine"},
    /* One mine in the three cells around the 1, and one in the other eleven. */
    {"--layout=...../.*.../....*", "1 1", "1,33,09,09,09/33,33,09,09,09/09,09,09,09,09",
     "The chance of a mine"},
};

START_TEST(the_notes_give_each_covered_cell_its_chance)
{
    play(1, chances[_i].options, chances[_i].moves);
    scene_add_notes(&scene, game);
    ck_assert_pstr_eq(scene.problem, NULL);
    ck_assert_str_eq(picture(), chances[_i].picture);
    ck_assert_ptr_nonnull(strstr(buffer_string(&scene.captions), chances[_i].caption));
}
END_TEST

static const struct example losses[] = {
    {"--layout=.*../....", "1 4 2 2 1 2", "+,X,1, /.,1,1, ",
     "No guess was needed: cell 1 1, marked +, could be proved safe.\n"},
    {"--layout=*./../..", "3 1 1 1", "X,./1,1/ , ",
     "Bad luck: a guess was needed, and yours had a 50% risk.\n"},
    /* The 1 that the fatal move opened beside the mine was not there to reason from. */
    {"--layout=*./..", "2 2 f 1 2 2 2", "X,!/1,1",
     "Bad luck: a guess was needed, and yours had a 33% risk.\n"},
    {"--layout=...../.*.../....*", "1 1 2 2", "1,.,.,.,./.,X,.,.,./.,.,.,.,*",
     "Bad luck: a guess was needed. Yours had a 33% risk, and the hint's 9%.\n"},
    {"--layout=*./../../../**", "3 1 5 1", "*,./1,1/ , /2,2/X,*",
     "A guess was needed, but that cell could be proved a mine.\n"},
};

START_TEST(a_loss_is_explained)
{
    play(1, losses[_i].options, losses[_i].moves);
    ck_assert_str_eq(picture(), losses[_i].picture);
    ck_assert_str_eq(buffer_string(&scene.captions), losses[_i].caption);
}
END_TEST

START_TEST(a_loss_on_a_board_that_needs_no_guess_is_never_bad_luck)
{
    int lost = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        play(seed, "--level=beginner --no-guess", "5 5");
        for (int i = 0; i < 81 && !instance_is_over(game); i++) {
            if (scene.cells[i].left_line && type(scene.cells[i].left_line) == GAMEHOST_LOST) {
                ck_assert_ptr_nonnull(strstr(buffer_string(&scene.captions), "No guess"));
                lost++;
            }
        }
    }
    ck_assert_int_gt(lost, 20);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, create_game, destroy_game);
    tcase_add_test(tests, only_clicks_that_do_or_show_something_are_offered);
    tcase_add_test(tests, the_middle_button_opens_around_a_number_and_nothing_else);
    tcase_add_test(tests, empty_cells_are_blank_and_a_win_flags_the_mines);
    tcase_add_loop_test(tests, a_win_shows_its_3bv, 0, sizeof wins / sizeof wins[0]);
    tcase_add_test(tests, the_opening_deals_the_same_board_again);
    tcase_add_test(tests, a_hint_marks_the_cells_of_its_reason);
    tcase_add_loop_test(tests, the_notes_give_each_covered_cell_its_chance, 0,
                        sizeof chances / sizeof chances[0]);
    tcase_add_loop_test(tests, a_loss_is_explained, 0, sizeof losses / sizeof losses[0]);
    tcase_add_test(tests, a_loss_on_a_board_that_needs_no_guess_is_never_bad_luck);
}

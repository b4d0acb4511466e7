/* Hints as a player gets them, through the plugin's table. */
#include "support.h"

#include "mines/solver/solver.h"

static const struct example {
    const char *arguments, *moves;
    const char *move, *reason;
    bool is_guess;
} examples[] = {
    {"--level=expert", "", "o 4 4", "the first cell opened is never a mine", false},
    {"--level=intermediate", "", "o 3 3", "the first cell opened is never a mine", false},
    {"--level=expert --first=safe", "", "o 1 1", "the first cell opened is never a mine", false},
    {"--rows=2 --cols=5", "f 1 3", "f 1 3", "lift this flag", false},
    {"--layout=.*../....", "1 4 2 2", "o 1 1", "the 1 at 2 2 has its mine at 1 2,", false},
    {"--layout=.*./.../...", "3 1", "o 1 3", "the 1 at 2 1 forces the last mine of the 1 at 2 2",
     false},
    {"--layout=*../.../..*", "3 1", "o 1 3", "fit the remaining mines to the 2 at 2 2", false},
    {"--layout=.*../.*..", "1 4", "o 1 1", "the numbers show where every mine is", false},
    {"--layout=*.../....", "2 1", "o 1 3", "the numbers need all", false},
    {"--layout=*./../..", "3 1", "o 1 1", "the chance of a mine is 50%", true},
    {"--layout=*./../..", "3 1 f 1 1", "f 1 1", "lift this flag", false},
    {"--layout=*./..", "", "o 1 1", "the chance of a mine is 25%", true},
};

START_TEST(a_hint_names_a_move_and_says_why)
{
    const struct example *example = &examples[_i];
    struct table table;
    table_start(&table, 1, example->arguments);
    table_feed(&table, example->moves);
    const struct gamehost_hint hint = table_hint(&table);
    ck_assert_msg(strcmp(hint.move, example->move) == 0 && strstr(hint.reason, example->reason),
                  "got %s (%s)", hint.move, hint.reason);
    ck_assert_int_eq(hint.is_guess, example->is_guess);
}
END_TEST

/* Fills the covered cells with nonsense, and flags some of them. */
static void disguise(struct table *table)
{
    struct board *board = &table->game.board;
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            if (board->cover[row][column] == HIDDEN) {
                board->content[row][column] = (uint8_t)table_draw(table, MINE + 1);
                board->cover[row][column] = table_draw(table, 3) == 0 ? FLAGGED : HIDDEN;
            }
        }
    }
}

START_TEST(hidden_mines_and_flags_make_no_difference)
{
    struct table table;
    for (int seed = 0; seed < 40; seed++) {
        table_start(&table, (uint64_t)seed, "--rows=9 --cols=12 --mines=22");
        while (!board_is_over(&table.game.board)) {
            const struct gamehost_hint hint = table_hint(&table);
            struct table twin = table;
            disguise(&twin);
            struct gamehost_hint other = table_hint(&twin);
            if (other.move[0] == 'f') {
                table_feed(&twin, other.move);
                other = table_hint(&twin);
            }
            ck_assert_str_eq(other.move, hint.move);
            ck_assert_str_eq(other.reason, hint.reason);
            table_feed(&table, hint.move);
        }
    }
}
END_TEST

START_TEST(hints_finish_a_game_of_any_shape_and_density)
{
    struct table table;
    for (int seed = 0; seed < 300; seed++) {
        const int rows = 2 + seed % 9;
        const int columns = 2 + seed % 19;
        table_start_sized(&table, (uint64_t)seed, rows, columns,
                          1 + seed * 7 % (rows * columns - 1) / (1 + seed % 4),
                          seed % 2 ? "--first=safe" : "--first=opening");
        table_follow_hints(&table);
    }
}
END_TEST

START_TEST(hints_win_most_intermediate_games)
{
    struct table table;
    int wins = 0;
    for (int seed = 0; seed < 200; seed++) {
        table_start(&table, (uint64_t)seed, "--level=intermediate --first=safe");
        table_follow_hints(&table);
        wins += board_is_won(&table.game.board);
    }
    ck_assert_int_gt(wins, 138); /* Three standard deviations below 78%. */
}
END_TEST

/* Opens numbers two cells apart all over a square, which ties them into one knot. */
static void open_lattice(struct table *table, int side)
{
    const struct board *board = &table->game.board;
    for (int row = 1; row < side; row += 2) {
        for (int column = 1; column < side; column += 2) {
            const int content = board->content[row][column];
            if (content >= 2 && content <= 6) {
                table_play(table, 'o', (struct cell){row, column});
            }
        }
    }
}

START_TEST(past_the_bound_a_hint_is_an_estimate_and_says_so)
{
    struct table table;
    table_start(&table, 1, "--rows=99 --cols=99 --mines=3500 --first=safe");
    table_feed(&table, "99 99");
    open_lattice(&table, _i == 0 ? 30 : 96);
    const struct gamehost_hint hint = table_hint(&table);
    ck_assert_msg(strstr(hint.reason, "estimate") != NULL, "got %s", hint.reason);
    ck_assert(hint.is_guess);
    ck_assert_int_ne(table_feed(&table, hint.move), GAMEHOST_REJECTED);
}
END_TEST

START_TEST(an_estimated_risk_is_0_or_1_only_where_that_is_true)
{
    static struct position position;
    static double risks[MAX_SPOTS];
    struct table table;
    table_start(&table, 1, "--rows=99 --cols=99 --mines=3500");
    table_feed(&table, "99 99");
    open_lattice(&table, 96);
    const struct board *board = &table.game.board;
    for (int n = 0; n < 6 * MAX_SIDE; n++) {
        if (n % 7 != 0 && content_of(board, nth_cell(board, n)) != MINE) {
            table_play(&table, 'o', nth_cell(board, n));
        }
    }
    position_see(&position, board);
    ck_assert(!solver_find_risks(&position, risks));
    int certain = 0;
    for (int n = 0; n < cell_count(board); n++) {
        const struct cell cell = nth_cell(board, n);
        const double risk = risks[grid_spot(&position.grid, cell)];
        if (cover_of(board, cell) == HIDDEN && (risk == 0 || risk >= 1)) {
            ck_assert_double_eq(risk, content_of(board, cell) == MINE);
            certain++;
        }
    }
    ck_assert_int_gt(certain, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_hint_names_a_move_and_says_why, 0,
                        sizeof examples / sizeof examples[0]);
    tcase_add_test(tests, hidden_mines_and_flags_make_no_difference);
    tcase_add_test(tests, hints_finish_a_game_of_any_shape_and_density);
    tcase_add_test(tests, hints_win_most_intermediate_games);
    tcase_add_loop_test(tests, past_the_bound_a_hint_is_an_estimate_and_says_so, 0, 2);
    tcase_add_test(tests, an_estimated_risk_is_0_or_1_only_where_that_is_true);
}

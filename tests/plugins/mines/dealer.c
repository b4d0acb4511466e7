/* Seeded properties of --no-guess. */
#include "support.h"

static bool deal(struct table *table, int seed, int rows, int columns, int mines)
{
    table_start_sized(table, (uint64_t)seed, rows, columns, mines, "--no-guess");
    return table_play(table, 'o', table_any_cell(table)) != GAMEHOST_REJECTED;
}

static void assert_fair(struct table *table)
{
    ck_assert_int_eq(table_follow_hints(table), 0);
    ck_assert(board_is_won(&table->game.board));
}

START_TEST(hints_clear_expert_boards_with_no_guess)
{
    struct table table;
    for (int seed = 0; seed < 100; seed++) {
        ck_assert(deal(&table, seed, 16, 30, 99));
        assert_fair(&table);
    }
}
END_TEST

START_TEST(boards_of_any_shape_and_density_are_sound_and_fair)
{
    struct table table;
    for (int seed = 0; seed < 400; seed++) {
        const int rows = 4 + seed % 7;
        const int columns = 4 + seed % 11;
        ck_assert(deal(&table, seed, rows, columns, 1 + seed * 13 % (rows * columns - 9)));
        assert_sound(&table.game.board);
        assert_fair(&table);
    }
}
END_TEST

START_TEST(the_largest_board_is_fair)
{
    struct table table;
    ck_assert(deal(&table, 1, 99, 99, 2000));
    assert_fair(&table);
}
END_TEST

START_TEST(a_repair_leaves_most_mines_where_they_were)
{
    struct table plain;
    struct table repaired;
    int moved = 0;
    for (int seed = 0; seed < 100; seed++) {
        table_start(&plain, (uint64_t)seed, "--level=expert");
        table_start(&repaired, (uint64_t)seed, "--level=expert --no-guess");
        table_feed(&plain, "4 4");
        table_feed(&repaired, "4 4");
        for (int n = 0; n < cell_count(&plain.game.board); n++) {
            const struct cell cell = nth_cell(&plain.game.board, n);
            moved += content_of(&plain.game.board, cell) == MINE &&
                     content_of(&repaired.game.board, cell) != MINE;
        }
    }
    ck_assert_int_gt(moved, 100);
    ck_assert_int_lt(moved, 500);
}
END_TEST

START_TEST(a_deal_that_fails_changes_nothing)
{
    struct table table;
    table_start(&table, 1, "--rows=3 --cols=3 --mines=2 --no-guess");
    const struct board before = table.game.board;
    ck_assert_int_eq(table_feed(&table, "2 2"), GAMEHOST_REJECTED);
    ck_assert_mem_eq(table.game.board.content, before.content, sizeof before.content);
    ck_assert_mem_eq(table.game.board.cover, before.cover, sizeof before.cover);
    ck_assert_int_ne(table_feed(&table, "1 1"), GAMEHOST_REJECTED);
    assert_fair(&table);
}
END_TEST

/* Transcripts pin a few boards. This reaches the rarer kinds of repair. */
START_TEST(the_board_that_a_seed_deals_never_changes)
{
    struct table table;
    uint32_t digest = 0;
    for (int seed = 0; seed < 1000; seed++) {
        const int rows = 3 + seed % 14;
        const int columns = 3 + seed % 27;
        deal(&table, seed, rows, columns, 1 + seed * 13 % (rows * columns - 1));
        for (int n = 0; n < cell_count(&table.game.board); n++) {
            digest = digest * 31 +
                     (uint32_t)content_of(&table.game.board, nth_cell(&table.game.board, n));
        }
    }
    ck_assert_uint_eq(digest, 213588187U);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, hints_clear_expert_boards_with_no_guess);
    tcase_add_test(tests, boards_of_any_shape_and_density_are_sound_and_fair);
    tcase_add_test(tests, the_largest_board_is_fair);
    tcase_add_test(tests, a_repair_leaves_most_mines_where_they_were);
    tcase_add_test(tests, a_deal_that_fails_changes_nothing);
    tcase_add_test(tests, the_board_that_a_seed_deals_never_changes);
}

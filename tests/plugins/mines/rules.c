/* Seeded properties of dealing and flooding. */
#include "support.h"

#include "mines/game.h"

static void start_any_game(struct table *table, int seed, int cells_per_mine)
{
    const int rows = 2 + seed % 11;
    const int columns = 2 + seed % 13;
    const int mines = 1 + seed * 7 % (rows * columns - 1) / cells_per_mine;
    table_start_sized(table, (uint64_t)seed, rows, columns, mines, "--first=opening");
}

START_TEST(numbers_match_a_naive_count)
{
    struct table table;
    for (int seed = 0; seed < 300; seed++) {
        start_any_game(&table, seed, 1);
        table_play(&table, 'o', table_any_cell(&table));
        assert_sound(&table.game.board);
    }
}
END_TEST

START_TEST(first_opening_is_a_zero_when_there_is_room)
{
    struct table table;
    for (int seed = 0; seed < 300; seed++) {
        start_any_game(&table, seed, 1);
        const struct cell first = table_any_cell(&table);
        ck_assert_int_ne(table_play(&table, 'o', first), GAMEHOST_LOST);
        int room = 0;
        for (int n = 0; n < cell_count(&table.game.board); n++) {
            room += !touches(nth_cell(&table.game.board, n), first);
        }
        ck_assert_int_eq(content_of(&table.game.board, first) == 0, table.game.board.mines <= room);
    }
}
END_TEST

START_TEST(a_safe_first_cell_leaves_all_others_equally_likely)
{
    struct table table;
    int hits[9] = {0};
    for (int seed = 0; seed < 4000; seed++) {
        table_start(&table, (uint64_t)seed, "--rows=3 --cols=3 --mines=2 --first=safe");
        table_feed(&table, "1 1");
        for (int n = 0; n < 9; n++) {
            hits[n] += content_of(&table.game.board, nth_cell(&table.game.board, n)) == MINE;
        }
    }
    ck_assert_int_eq(hits[0], 0);
    for (int n = 1; n < 9; n++) {
        ck_assert_int_lt(abs(hits[n] - 1000), 110); /* Four standard deviations. */
    }
}
END_TEST

START_TEST(the_default_board_has_10_to_15_mines)
{
    struct table table;
    unsigned seen = 0;
    for (int seed = 0; seed < 200; seed++) {
        table_start(&table, (uint64_t)seed, "--first=opening");
        seen |= 1U << table.game.board.mines;
    }
    ck_assert_uint_eq(seen, 0x3fU << 10);
}
END_TEST

/* Sweeps the board until no covered cell touches a revealed 0. */
static void flood_naively(struct board *board, struct cell start)
{
    board->cover[start.row][start.column] = REVEALED;
    for (bool changed = true; changed;) {
        changed = false;
        for (int n = 0; n < cell_count(board) * cell_count(board); n++) {
            const struct cell zero = nth_cell(board, n / cell_count(board));
            const struct cell cell = nth_cell(board, n % cell_count(board));
            if (cover_of(board, zero) == REVEALED && content_of(board, zero) == 0 &&
                touches(zero, cell) && cover_of(board, cell) != REVEALED) {
                board->cover[cell.row][cell.column] = REVEALED;
                changed = true;
            }
        }
    }
}

static int count_covers(const struct board *board, enum cover cover)
{
    int count = 0;
    for (int n = 0; n < cell_count(board); n++) {
        count += cover_of(board, nth_cell(board, n)) == cover;
    }
    return count;
}

START_TEST(floods_match_a_naive_sweep)
{
    struct table table;
    for (int seed = 0; seed < 150; seed++) {
        start_any_game(&table, seed, 4);
        for (int flags = 0; flags < 6; flags++) {
            table_play(&table, 'f', table_any_cell(&table));
        }
        const struct cell first = table_any_cell(&table);
        Setup_Board(&table.game.board, &table.host, first);
        struct board expected = table.game.board;
        flood_naively(&expected, first);
        board_open(&table.game.board, first);
        ck_assert(memcmp(table.game.board.cover, expected.cover, sizeof expected.cover) == 0);
        ck_assert_int_eq(table.game.board.flags, count_covers(&expected, FLAGGED));
        ck_assert_int_eq(table.game.board.safe_revealed, count_covers(&expected, REVEALED));
    }
}
END_TEST

START_TEST(the_largest_board_floods_in_one_move)
{
    struct table table;
    table_start(&table, 1, "--rows=99 --cols=99 --mines=1");
    ck_assert_int_eq(table_feed(&table, "50 50"), GAMEHOST_WON);
}
END_TEST

START_TEST(a_line_reports_what_it_came_to)
{
    struct table table;
    table_start(&table, 1, "--layout=*../..*");
    ck_assert_int_eq(table_feed(&table, " "), GAMEHOST_REJECTED);
    ck_assert_int_eq(table_feed(&table, "o 1"), GAMEHOST_REJECTED);
    ck_assert_int_eq(gamehost_plugin.feed(&table.game, &table.host, "1 1\0", 4), GAMEHOST_REJECTED);
    ck_assert_int_eq(table_feed(&table, "2 1 nonsense 1 1"), GAMEHOST_ACCEPTED);
    ck_assert_int_eq(table_feed(&table, "1 2 x 1 1"), GAMEHOST_LEFT);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, numbers_match_a_naive_count);
    tcase_add_test(tests, first_opening_is_a_zero_when_there_is_room);
    tcase_add_test(tests, a_safe_first_cell_leaves_all_others_equally_likely);
    tcase_add_test(tests, the_default_board_has_10_to_15_mines);
    tcase_add_test(tests, floods_match_a_naive_sweep);
    tcase_add_test(tests, the_largest_board_floods_in_one_move);
    tcase_add_test(tests, a_line_reports_what_it_came_to);
}

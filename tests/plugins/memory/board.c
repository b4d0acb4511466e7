/* The 36 variables, the deal and the parity trick. */
#include "memory/board.h"
#include "support/suite.h"

enum {
    PIECES = BOARD_SIDE * BOARD_SIDE
};

static struct place place_of(int index)
{
    return (struct place){index / BOARD_SIDE, index % BOARD_SIDE};
}

static void assert_board(struct board board, const char *pieces)
{
    char actual[PIECES + 1] = "";
    for (int i = 0; i < PIECES; i++) {
        actual[i] = board_piece(board, place_of(i));
    }
    ck_assert_str_eq(actual, pieces);
}

START_TEST(each_place_has_its_own_variable_in_reading_order)
{
    struct board b;
    for (int i = 0; i < PIECES; i++) {
        board_set_piece(&b, place_of(i), (char)i);
    }
    const char named[] = {b.p0,  b.p1,  b.p2,  b.p3,  b.p4,  b.p5,  b.p6,  b.p7,  b.p8,
                          b.p9,  b.p10, b.p11, b.p12, b.p13, b.p14, b.p15, b.p16, b.p17,
                          b.p18, b.p19, b.p20, b.p21, b.p22, b.p23, b.p24, b.p25, b.p26,
                          b.p27, b.p28, b.p29, b.p30, b.p31, b.p32, b.p33, b.p34, b.p35};
    for (int i = 0; i < PIECES; i++) {
        ck_assert_int_eq(named[i], i);
    }
}
END_TEST

START_TEST(seed_one_deals_the_boards_of_the_assignment)
{
    struct rand_state random = rand_from_seed(1);
    assert_board(board_deal(&random), "XXOOXOXOOOXXXXOOOXOXXXXXXOXXOOXOXXOO");
    assert_board(board_deal(&random), "OXOXXOOOXOXXOOXOOOOXOOOOOOXOXXXXOOOX");
    assert_board(board_deal(&random), "OXXOXOOOOXOOOXOXXOOOOXOOOOOXXXXXOXOO");
}
END_TEST

START_TEST(a_seed_counts_modulo_the_prime_and_is_never_zero)
{
    ck_assert_uint_eq(rand_from_seed(0).state, 123459876);
    ck_assert_uint_eq(rand_from_seed(2147483646).state, 2147483646);
    ck_assert_uint_eq(rand_from_seed(2147483647).state, 123459876);
    ck_assert_uint_eq(rand_from_seed(2147483648).state, 1);
    ck_assert_uint_eq(rand_from_seed(UINT64_MAX).state, 3);
}
END_TEST

START_TEST(every_dealt_line_holds_an_odd_number_of_x)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct rand_state random = rand_from_seed(seed);
        const struct board board = board_deal(&random);
        unsigned odd_rows = 0;
        unsigned odd_columns = 0;
        for (int i = 0; i < PIECES; i++) {
            const unsigned is_x = board_piece(board, place_of(i)) == 'X';
            odd_rows ^= is_x << place_of(i).row;
            odd_columns ^= is_x << place_of(i).column;
        }
        ck_assert_uint_eq(odd_rows, 0x3F);
        ck_assert_uint_eq(odd_columns, 0x3F);
    }
}
END_TEST

START_TEST(parity_names_the_flipped_piece)
{
    struct rand_state random = rand_from_seed(2);
    for (int deal = 0; deal < 20; deal++) {
        struct board board = board_deal(&random);
        for (int i = 0; i < PIECES; i++) {
            struct place found;
            ck_assert(!board_find_flip(&board, &found));
            board_flip(&board, place_of(i));
            ck_assert(board_find_flip(&board, &found));
            ck_assert_int_eq(found.row * BOARD_SIDE + found.column, i);
            board_flip(&board, place_of(i));
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_place_has_its_own_variable_in_reading_order);
    tcase_add_test(tests, seed_one_deals_the_boards_of_the_assignment);
    tcase_add_test(tests, a_seed_counts_modulo_the_prime_and_is_never_zero);
    tcase_add_test(tests, every_dealt_line_holds_an_odd_number_of_x);
    tcase_add_test(tests, parity_names_the_flipped_piece);
}

#include "host/undo.h"
#include "support/text.h"

/* The first outputs of SplitMix64 for the seed 1234567. Every saved game depends on them. */
START_TEST(random_numbers_are_frozen)
{
    struct random random = {1234567};
    ck_assert_uint_eq(random_below(&random, 0), 6457827717110365317U);
    ck_assert_uint_eq(random_below(&random, 0), 3203168211198807973U);
    ck_assert_uint_eq(random_below(&random, 0), 9817491932198370423U);
}
END_TEST

/* Taking a remainder would land in the lowest third half of the time. */
START_TEST(random_numbers_are_unbiased_for_a_huge_bound)
{
    const uint64_t third = (uint64_t)1 << 62;
    struct random random = {1};
    int low = 0;
    for (int i = 0; i < 30000; i++) {
        const uint64_t number = random_below(&random, 3 * third);
        ck_assert_uint_lt(number, 3 * third);
        low += number < third;
    }
    ck_assert(low > 9500 && low < 10500);
}
END_TEST

START_TEST(a_step_is_a_move_with_its_unfinished_lines)
{
    struct history history = {0};
    history_add(&history, span_of("11"), GAMEHOST_ACCEPTED);
    history_add(&history, span_of("2"), GAMEHOST_INCOMPLETE);
    history_add(&history, span_of("3"), GAMEHOST_ACCEPTED);
    ck_assert(history_undo(&history));
    assert_span(history_step_lines(&history), "11\n");
    ck_assert(history_redo(&history));
    assert_span(history_step_lines(&history), "11\n2\n3\n");
    ck_assert(!history_redo(&history));
    history_free(&history);
}
END_TEST

START_TEST(undo_drops_half_a_move_first)
{
    struct history history = {0};
    history_add(&history, span_of("11"), GAMEHOST_ACCEPTED);
    history_add(&history, span_of("2"), GAMEHOST_INCOMPLETE);
    ck_assert(history_is_mid_move(&history));
    ck_assert(history_undo(&history));
    ck_assert(!history_is_mid_move(&history));
    assert_span(history_step_lines(&history), "11\n");
    assert_span(buffer_span(&history.loose), "");
    ck_assert(history_undo(&history));
    ck_assert(!history_undo(&history));
    history_free(&history);
}
END_TEST

START_TEST(a_new_step_clears_redo_and_a_bad_move_does_not)
{
    struct history history = {0};
    history_add(&history, span_of("11"), GAMEHOST_ACCEPTED);
    ck_assert(history_undo(&history));
    history_add(&history, span_of("oops"), GAMEHOST_REJECTED);
    ck_assert(history_redo(&history));
    ck_assert(history_undo(&history));
    history_add(&history, span_of("22"), GAMEHOST_ACCEPTED);
    ck_assert(!history_redo(&history));
    history_free(&history);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, random_numbers_are_frozen);
    tcase_add_test(tests, random_numbers_are_unbiased_for_a_huge_bound);
    tcase_add_test(tests, a_step_is_a_move_with_its_unfinished_lines);
    tcase_add_test(tests, undo_drops_half_a_move_first);
    tcase_add_test(tests, a_new_step_clears_redo_and_a_bad_move_does_not);
}

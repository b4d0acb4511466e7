/* The rules for when a program counts as waiting, on states that no real program gives at will. */
#include "exec/wait/detector.h"
#include "support/suite.h"

static struct wait_detector detector;

static enum wait_state judge(struct threads threads, double now)
{
    return wait_detector_judge(&detector, &threads, now);
}

START_TEST(a_lone_reader_is_waiting_at_once)
{
    ck_assert_int_eq(judge((struct threads){.count = 1, .has_reader = true}, 0), WAIT_FOR_INPUT);
}
END_TEST

START_TEST(sleep_without_a_reader_is_no_wait_however_long)
{
    for (int second = 0; second < 100; second++) {
        ck_assert_int_eq(judge((struct threads){.count = 1}, second), WAIT_NOT_YET);
    }
}
END_TEST

START_TEST(several_threads_must_be_seen_asleep_twice_with_none_woken_between)
{
    struct threads threads = {.count = 2, .has_reader = true, .fingerprint = 1};
    ck_assert_int_eq(judge(threads, 0), WAIT_LOOK_AGAIN);
    threads.fingerprint = 2;
    ck_assert_int_eq(judge(threads, 0), WAIT_NOT_YET);
    ck_assert_int_eq(judge(threads, 0), WAIT_FOR_INPUT);
    wait_detector_begin_turn(&detector);
    ck_assert_int_eq(judge(threads, 0), WAIT_LOOK_AGAIN);
}
END_TEST

START_TEST(a_thread_that_runs_on_is_waited_for_only_once)
{
    const struct threads threads = {.count = 2, .has_reader = true, .has_runner = true};
    ck_assert_int_eq(judge(threads, 5), WAIT_NOT_YET);
    ck_assert_int_eq(judge(threads, 5 + SETTLING_SECONDS / 2), WAIT_NOT_YET);
    ck_assert_int_eq(judge(threads, 5 + SETTLING_SECONDS * 2), WAIT_FOR_INPUT);
    wait_detector_begin_turn(&detector);
    ck_assert_int_eq(judge(threads, 5 + SETTLING_SECONDS * 2), WAIT_FOR_INPUT);
}
END_TEST

START_TEST(a_busy_filter_is_waited_for_without_limit)
{
    const struct threads threads = {.count = 3, .has_reader = true, .has_busy_filter = true};
    for (int second = 0; second < 100; second++) {
        ck_assert_int_eq(judge(threads, second), WAIT_NOT_YET);
    }
}
END_TEST

START_TEST(a_thread_is_unseen_only_if_it_stays_so)
{
    const struct threads threads = {.count = 1, .has_unseen = true};
    ck_assert_int_eq(judge(threads, 0), WAIT_NOT_YET);
    ck_assert_int_eq(judge((struct threads){.count = 1, .has_runner = true}, 0), WAIT_NOT_YET);
    ck_assert_int_eq(judge(threads, 0), WAIT_NOT_YET);
    ck_assert_int_eq(judge(threads, 0), WAIT_UNSEEN);
}
END_TEST

START_TEST(an_unseen_wrapper_does_not_hide_a_reader)
{
    const struct threads threads = {.count = 2, .has_reader = true, .has_unseen = true};
    ck_assert_int_eq(judge(threads, 0), WAIT_LOOK_AGAIN);
    ck_assert_int_eq(judge(threads, 0), WAIT_FOR_INPUT);
}
END_TEST

static void forget(void)
{
    detector = (struct wait_detector){0};
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, forget, NULL);
    tcase_add_test(tests, a_lone_reader_is_waiting_at_once);
    tcase_add_test(tests, sleep_without_a_reader_is_no_wait_however_long);
    tcase_add_test(tests, several_threads_must_be_seen_asleep_twice_with_none_woken_between);
    tcase_add_test(tests, a_thread_that_runs_on_is_waited_for_only_once);
    tcase_add_test(tests, a_busy_filter_is_waited_for_without_limit);
    tcase_add_test(tests, a_thread_is_unseen_only_if_it_stays_so);
    tcase_add_test(tests, an_unseen_wrapper_does_not_hide_a_reader);
}

/* The rules for when a program counts as waiting, on surveys that no real program gives at will. */
#include "exec/readiness.h"
#include "support/suite.h"

static struct readiness_history history;

static enum readiness judge(struct survey survey, double now)
{
    return readiness_judge(&history, &survey, now);
}

START_TEST(a_lone_reader_is_waiting_at_once)
{
    ck_assert_int_eq(judge((struct survey){.threads = 1, .has_reader = true}, 0),
                     READINESS_WAITING);
}
END_TEST

START_TEST(sleep_without_a_reader_is_no_wait_however_long)
{
    for (int second = 0; second < 100; second++) {
        ck_assert_int_eq(judge((struct survey){.threads = 1}, second), READINESS_BUSY);
    }
}
END_TEST

START_TEST(several_threads_must_be_seen_asleep_twice_with_none_woken_between)
{
    struct survey survey = {.threads = 2, .has_reader = true, .fingerprint = 1};
    ck_assert_int_eq(judge(survey, 0), READINESS_LOOK_AGAIN);
    survey.fingerprint = 2;
    ck_assert_int_eq(judge(survey, 0), READINESS_BUSY);
    ck_assert_int_eq(judge(survey, 0), READINESS_WAITING);
    readiness_begin_turn(&history);
    ck_assert_int_eq(judge(survey, 0), READINESS_LOOK_AGAIN);
}
END_TEST

START_TEST(a_thread_that_runs_on_is_waited_for_only_once)
{
    const struct survey survey = {.threads = 2, .has_reader = true, .has_runner = true};
    ck_assert_int_eq(judge(survey, 5), READINESS_BUSY);
    ck_assert_int_eq(judge(survey, 5 + SETTLING_SECONDS / 2), READINESS_BUSY);
    ck_assert_int_eq(judge(survey, 5 + SETTLING_SECONDS * 2), READINESS_WAITING);
    readiness_begin_turn(&history);
    ck_assert_int_eq(judge(survey, 5 + SETTLING_SECONDS * 2), READINESS_WAITING);
}
END_TEST

START_TEST(a_busy_filter_is_waited_for_without_limit)
{
    const struct survey survey = {.threads = 3, .has_reader = true, .has_busy_filter = true};
    for (int second = 0; second < 100; second++) {
        ck_assert_int_eq(judge(survey, second), READINESS_BUSY);
    }
}
END_TEST

START_TEST(a_thread_is_unseen_only_if_it_stays_so)
{
    const struct survey survey = {.threads = 1, .has_unseen = true};
    ck_assert_int_eq(judge(survey, 0), READINESS_BUSY);
    ck_assert_int_eq(judge((struct survey){.threads = 1, .has_runner = true}, 0), READINESS_BUSY);
    ck_assert_int_eq(judge(survey, 0), READINESS_BUSY);
    ck_assert_int_eq(judge(survey, 0), READINESS_UNSEEN);
}
END_TEST

START_TEST(an_unseen_wrapper_does_not_hide_a_reader)
{
    const struct survey survey = {.threads = 2, .has_reader = true, .has_unseen = true};
    ck_assert_int_eq(judge(survey, 0), READINESS_LOOK_AGAIN);
    ck_assert_int_eq(judge(survey, 0), READINESS_WAITING);
}
END_TEST

static void forget(void)
{
    history = (struct readiness_history){0};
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

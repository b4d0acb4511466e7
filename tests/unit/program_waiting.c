/* The rules for when a program counts as waiting, on states that no real program gives at will. */
#include "program/waiting.h"
#include "support/suite.h"

#define STEP 0.01

static struct wait_detector detector;

static const struct lap starved = {.wall = STEP};
static const struct lap asleep = {.asleep = STEP, .wall = STEP};
static const struct lap running = {.running = STEP, .wall = STEP};

static enum wait_state judge(struct threads threads)
{
    return wait_detector_judge(&detector, &threads, starved);
}

enum printing {
    PRINTS_NOTHING,
    PRINTS_ONCE,
    PRINTS_ON
};

/* How many seconds of such laps it takes for a turn to end; 100 stands for never. */
static double turn_length(struct threads threads, struct lap lap, enum printing printing)
{
    detector.turn = (struct turn_so_far){0};
    int laps = 0;
    for (; laps < 100 / STEP; laps++) {
        if (printing == PRINTS_ON || (printing == PRINTS_ONCE && laps == 0)) {
            wait_detector_note_output(&detector);
        }
        if (wait_detector_judge(&detector, &threads, lap) == WAIT_FOR_INPUT) {
            break;
        }
    }
    return laps * STEP;
}

#define ASSERT_ABOUT(actual, expected) ck_assert_double_eq_tol(actual, expected, 2.5 * STEP)

START_TEST(a_lone_reader_is_waiting_at_once)
{
    ck_assert_int_eq(judge((struct threads){.needs_one_look = true, .has_reader = true}),
                     WAIT_FOR_INPUT);
}
END_TEST

START_TEST(sleep_without_a_reader_is_no_wait_however_long)
{
    ASSERT_ABOUT(turn_length((struct threads){.count = 1}, asleep, PRINTS_NOTHING), 100);
}
END_TEST

START_TEST(several_threads_must_be_seen_asleep_twice_with_none_woken_between)
{
    struct threads threads = {.count = 2, .has_reader = true, .fingerprint = 1};
    ck_assert_int_eq(judge(threads), WAIT_LOOK_AGAIN);
    threads.fingerprint = 2;
    ck_assert_int_eq(judge(threads), WAIT_NOT_YET);
    ck_assert_int_eq(judge(threads), WAIT_FOR_INPUT);
    detector.turn = (struct turn_so_far){0};
    ck_assert_int_eq(judge(threads), WAIT_LOOK_AGAIN);
}
END_TEST

START_TEST(a_timer_that_is_gone_in_the_second_look_has_only_just_gone_off)
{
    struct threads threads = {.count = 2, .has_reader = true, .timer = 0.02};
    detector.heeds_timers = true;
    ck_assert_int_eq(judge(threads), WAIT_NOT_YET);
    threads.timer = 0;
    ck_assert_int_eq(judge(threads), WAIT_LOOK_AGAIN);
}
END_TEST

START_TEST(a_thread_that_runs_on_is_waited_for_only_once)
{
    const struct threads threads = {.count = 2, .has_reader = true, .running = 1};
    ASSERT_ABOUT(turn_length(threads, running, PRINTS_ONCE), FORMAT_1_COMPUTING_SECONDS);
    ck_assert_double_lt(turn_length(threads, running, PRINTS_ONCE), 0.1);
}
END_TEST

START_TEST(a_starved_thread_is_waited_for_without_limit)
{
    const struct threads threads = {.count = 2, .has_reader = true, .running = 1};
    ASSERT_ABOUT(turn_length(threads, starved, PRINTS_NOTHING), 100);
}
END_TEST

START_TEST(a_timer_that_shows_no_time_left_gets_a_moment_to_go_off)
{
    const struct threads threads = {.count = 1, .has_reader = true, .has_spent_timer = true};
    ASSERT_ABOUT(turn_length(threads, starved, PRINTS_NOTHING), 100);
    ASSERT_ABOUT(turn_length(threads, asleep, PRINTS_NOTHING), STEP);
}
END_TEST

START_TEST(format_1_heeds_only_naps)
{
    struct threads threads = {.needs_one_look = true, .has_reader = true, .timer = 0.02};
    ASSERT_ABOUT(turn_length(threads, asleep, PRINTS_NOTHING), 0);
    threads.nap = 0.02;
    ASSERT_ABOUT(turn_length(threads, asleep, PRINTS_NOTHING), 0.02 + SILENCE_SECONDS);
}
END_TEST

START_TEST(a_program_that_ticks_gets_shorter_turns_once_it_has_answered)
{
    const struct threads threads = {.count = 1, .has_reader = true, .timer = 0.1};
    detector.heeds_timers = true;
    ASSERT_ABOUT(turn_length(threads, asleep, PRINTS_ONCE), 0.1 + SILENCE_SECONDS);
    ASSERT_ABOUT(turn_length(threads, asleep, PRINTS_ONCE), 0.1 + TICKING_SILENCE_SECONDS);
    ASSERT_ABOUT(turn_length(threads, asleep, PRINTS_NOTHING), 0.1 + SILENCE_SECONDS);
    ck_assert(!detector.moves_by_itself);
}
END_TEST

START_TEST(a_program_that_prints_on_is_cut_off_and_noted)
{
    const struct threads threads = {.count = 1, .has_reader = true, .timer = 0.1};
    detector.heeds_timers = true;
    ASSERT_ABOUT(turn_length(threads, asleep, PRINTS_ON), 0.1 + BUSY_SECONDS);
    ck_assert(detector.moves_by_itself);
    ASSERT_ABOUT(turn_length(threads, asleep, PRINTS_ON), 0.1 + TICKING_SILENCE_SECONDS);
}
END_TEST

START_TEST(a_busy_filter_is_waited_for_without_limit)
{
    const struct threads threads = {.count = 3, .has_reader = true, .has_busy_filter = true};
    ASSERT_ABOUT(turn_length(threads, asleep, PRINTS_NOTHING), 100);
}
END_TEST

START_TEST(a_thread_is_unseen_only_if_it_stays_so)
{
    const struct threads threads = {.count = 1, .has_unseen = true};
    ck_assert_int_eq(judge(threads), WAIT_NOT_YET);
    ck_assert_int_eq(judge((struct threads){.count = 1, .running = 1}), WAIT_NOT_YET);
    ck_assert_int_eq(judge(threads), WAIT_NOT_YET);
    ck_assert_int_eq(judge(threads), WAIT_UNSEEN);
}
END_TEST

START_TEST(an_unseen_wrapper_does_not_hide_a_reader)
{
    const struct threads threads = {.count = 2, .has_reader = true, .has_unseen = true};
    ck_assert_int_eq(judge(threads), WAIT_LOOK_AGAIN);
    ck_assert_int_eq(judge(threads), WAIT_FOR_INPUT);
}
END_TEST

START_TEST(the_stopwatch_counts_sleep_and_work_but_no_wait_for_a_processor)
{
    struct stopwatch stopwatch = {0};
    stopwatch_lap(&stopwatch, &(struct threads){.running = 1});
    stopwatch.paused = 5;
    ASSERT_ABOUT(lap_own_time(stopwatch_lap(&stopwatch, &(struct threads){.running = 1})), 0);
    const struct threads parallel = {.running = 4, .processor_seconds = 8};
    ASSERT_ABOUT(stopwatch_lap(&stopwatch, &parallel).running, 2);
    stopwatch_lap(&stopwatch, &(struct threads){.processor_seconds = 7});
    stopwatch.paused = 5;
    const struct lap lap = stopwatch_lap(&stopwatch, &(struct threads){.processor_seconds = 8});
    ASSERT_ABOUT(lap.asleep, 5);
    ASSERT_ABOUT(lap.running, 0);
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
    tcase_add_test(tests, a_timer_that_is_gone_in_the_second_look_has_only_just_gone_off);
    tcase_add_test(tests, a_thread_that_runs_on_is_waited_for_only_once);
    tcase_add_test(tests, a_starved_thread_is_waited_for_without_limit);
    tcase_add_test(tests, a_timer_that_shows_no_time_left_gets_a_moment_to_go_off);
    tcase_add_test(tests, format_1_heeds_only_naps);
    tcase_add_test(tests, a_program_that_ticks_gets_shorter_turns_once_it_has_answered);
    tcase_add_test(tests, a_program_that_prints_on_is_cut_off_and_noted);
    tcase_add_test(tests, a_busy_filter_is_waited_for_without_limit);
    tcase_add_test(tests, a_thread_is_unseen_only_if_it_stays_so);
    tcase_add_test(tests, an_unseen_wrapper_does_not_hide_a_reader);
    tcase_add_test(tests, the_stopwatch_counts_sleep_and_work_but_no_wait_for_a_processor);
}

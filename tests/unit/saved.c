/* Games saved as they are played, and the scores, with real sessions in a folder of the test's. */
#include "play/state_folder.h"
#include "support/suite.h"
#include "util/folder.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* After FIRST the two top cells are left. */
#define LAYOUT "--layout=*./../.."
#define FIRST "3 1"
#define WINNING "1 2"
#define LOSING "1 1"

static char *folder;
static struct words plugin_folders, arguments;
static struct autosave autosave;
static struct session *session;
static struct error error;

static void set_up(void)
{
    folder = must_have(temporary_folder_create(&error));
    ck_assert_int_eq(chdir(folder), 0);
    setenv("XDG_STATE_HOME", folder, 1);
    char *plugins = format_string("%s/plugins", getenv("BUILDDIR"));
    words_add(&plugin_folders, span_of(plugins));
    free(plugins);
    words_add(&arguments, span_of(LAYOUT));
    autosave = (struct autosave){0};
}

static void tear_down(void)
{
    autosave_free(&autosave);
    words_free(&plugin_folders);
    words_free(&arguments);
    ck_assert(folder_remove(folder));
    free(folder);
}

static uint64_t begin(const char *game, const char *resume)
{
    const struct session_settings settings = {
        .folders = &plugin_folders, .game = game, .arguments = &arguments, .resume = resume};
    ck_assert_msg(session_open(&session, &settings, &error) == STATUS_OK, "%s", error.message);
    return autosave_begin(&autosave, session);
}

static size_t type(const char *line, uint64_t milliseconds)
{
    ck_assert_msg(session_play(session, span_of(line), &error) == STEP_DONE, "%s", error.message);
    return autosave_update(&autosave, milliseconds);
}

static void leave(uint64_t milliseconds)
{
    autosave_end(&autosave, milliseconds);
    ck_assert_int_eq(session_close(session), STATUS_OK);
}

/* Returns the place that the game won. */
static size_t play(const char *moves, uint64_t milliseconds)
{
    begin("mines", NULL);
    const size_t place = type(moves, milliseconds);
    leave(milliseconds);
    return place;
}

static uint64_t continue_latest(void)
{
    struct unfinished_games games = unfinished_games_list();
    ck_assert_uint_gt(games.count, 0);
    const uint64_t milliseconds = begin(games.items[0].game, games.items[0].transcript);
    unfinished_games_free(&games);
    return milliseconds;
}

static size_t count_unfinished(void)
{
    struct unfinished_games games = unfinished_games_list();
    const size_t count = games.count;
    unfinished_games_free(&games);
    return count;
}

static size_t count_files(const char *pattern)
{
    glob_t found;
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void append_to(const char *path, const char *text)
{
    FILE *file = must_have(fopen(path, "a"));
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

static void assert_scores(uint64_t played, uint64_t won, uint64_t streak, uint64_t longest)
{
    struct scores scores = scores_read("mines", &arguments);
    ck_assert_uint_eq(scores.played, played);
    ck_assert_uint_eq(scores.won, won);
    ck_assert_uint_eq(scores.streak, streak);
    ck_assert_uint_eq(scores.longest_streak, longest);
    scores_free(&scores);
}

static void wait_for_child(int expected_status)
{
    int status = 0;
    ck_assert_int_gt(wait(&status), 0);
    ck_assert_int_eq(status, expected_status);
}

START_TEST(a_game_with_no_move_writes_nothing)
{
    begin("mines", NULL);
    autosave_stop_counting(&autosave);
    leave(5000);
    ck_assert_uint_eq(count_files("*"), 0);
}
END_TEST

START_TEST(a_game_goes_on_with_its_clock_after_a_kill)
{
    if (fork() == 0) {
        begin("mines", NULL);
        type(FIRST, 4000);
        autosave_update(&autosave, 5000);
        raise(SIGKILL);
    }
    wait_for_child(SIGKILL);
    ck_assert_uint_eq(continue_latest(), 5000);
    ck_assert_uint_eq(session_game(session)->play.history.done, 1);
    ck_assert_uint_eq(type(WINNING, 6000), 1);
    leave(6000);
    assert_scores(1, 1, 1, 1);
    ck_assert_uint_eq(count_files("gamehost/games/*"), 0);
}
END_TEST

START_TEST(a_game_is_listed_only_while_no_window_plays_it)
{
    begin("mines", NULL);
    type(FIRST, 1000);
    ck_assert(autosave_is_saved(&autosave));
    ck_assert_uint_eq(count_unfinished(), 0);
    leave(2000);
    struct unfinished_games games = unfinished_games_list();
    ck_assert_uint_eq(games.count, 1);
    ck_assert(span_ends_with(span_of(games.items[0].game), "/plugins/mines.so"));
    ck_assert_str_eq(games.items[0].arguments.items[0], LAYOUT);
    ck_assert_uint_eq(games.items[0].progress.moves, 1);
    unfinished_games_free(&games);
    ck_assert_uint_eq(continue_latest(), 2000);
    ck_assert_uint_eq(count_unfinished(), 0);
    leave(2000);
}
END_TEST

START_TEST(a_new_game_leaves_the_old_one_to_be_continued)
{
    play(FIRST, 1000);
    continue_latest();
    autosave_end(&autosave, 1000);
    ck_assert_int_eq(session_new_game(session, 2, &error), STEP_DONE);
    ck_assert_uint_eq(autosave_begin(&autosave, session), 0);
    ck_assert_uint_eq(count_unfinished(), 1);
    type(FIRST, 500);
    ck_assert(autosave.progress.counts);
    leave(500);
    ck_assert_uint_eq(count_unfinished(), 2);
}
END_TEST

START_TEST(only_the_latest_games_are_kept)
{
    for (int i = 0; i < MAX_UNFINISHED_GAMES + 3; i++) {
        play(FIRST, 1000);
    }
    ck_assert_uint_eq(count_unfinished(), MAX_UNFINISHED_GAMES);
    ck_assert_uint_eq(count_files("gamehost/games/*"), (size_t)2 * MAX_UNFINISHED_GAMES);
}
END_TEST

START_TEST(damaged_and_finished_files_are_passed_over)
{
    play(FIRST, 1000);
    append_to("gamehost/games/empty.progress", "");
    append_to("gamehost/games/garbled.progress", "1 'x\n");
    append_to("gamehost/games/alone.progress", "1 1 1 mines\n");
    append_to("gamehost/games/over.progress", "1 1 1 mines\n");
    append_to("gamehost/games/over.transcript", "> x\n! exit 0\n");
    ck_assert_uint_eq(count_unfinished(), 1);

    play(FIRST " " WINNING, 1000);
    append_to("gamehost/scores/mines.results", "won\n\nwon 1 x\n\xff\n");
    play(FIRST " " WINNING, 1000);
    assert_scores(2, 2, 2, 2);
}
END_TEST

START_TEST(wins_and_streaks_are_counted_for_each_set_of_arguments)
{
    play(WINNING " " FIRST, 1000);
    play(WINNING " " FIRST, 1000);
    ck_assert_uint_eq(play(LOSING, 1), 0);
    play("x", 1);
    play(WINNING " " FIRST, 1000);
    assert_scores(4, 3, 1, 2);
    words_clear(&arguments);
    assert_scores(0, 0, 0, 0);
}
END_TEST

START_TEST(the_best_times_keep_their_transcripts_and_no_others_do)
{
    const uint64_t times[] = {50, 70, 60, 50, 90, 95, 10};
    const size_t places[] = {1, 2, 2, 2, 5, 0, 1};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        ck_assert_uint_eq(play(FIRST " " WINNING, times[i]), places[i]);
    }
    const uint64_t best[BEST_GAMES] = {10, 50, 50, 60, 70};
    struct scores scores = scores_read("mines", &arguments);
    ck_assert_uint_eq(scores.best_count, BEST_GAMES);
    for (size_t i = 0; i < BEST_GAMES; i++) {
        ck_assert_uint_eq(scores.best[i].milliseconds, best[i]);
        ck_assert_int_eq(access(scores.best[i].transcript, R_OK), 0);
    }
    scores_free(&scores);
    ck_assert_uint_eq(count_files("gamehost/scores/*.transcript"), BEST_GAMES);
}
END_TEST

START_TEST(the_highest_scores_are_ranked_and_older_times_are_kept)
{
    const char *moves[] = {"jump", "fall", "walk", "jump", "walk", "fall", "fall"};
    const size_t places[] = {1, 2, 2, 2, 4, 0, 0};
    char *runner = format_string("%s/tests/fixtures/plugins/runner.so", getenv("BUILDDIR"));
    words_clear(&arguments);
    words_add(&arguments, span_of("1"));
    ck_assert(folder_make("gamehost/scores", S_IRWXU));
    append_to("gamehost/scores/runner.results", "won 1 5 old.transcript 1\nlost:x 1 5 - 1\n");
    append_to("gamehost/scores/old.transcript", "");
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        begin(runner, NULL);
        type(moves[i], 0);
        ck_assert_uint_eq(type("tick", 100), places[i]);
        leave(100);
    }
    const int64_t best[BEST_GAMES] = {1, 1, 0, 0, -1};
    struct scores scores = scores_read("runner", &arguments);
    ck_assert(scores.are_by_score && scores.played == 8 && scores.won == 1);
    for (size_t i = 0; i < BEST_GAMES; i++) {
        ck_assert_int_eq(scores.best[i].score, best[i]);
    }
    ck_assert_uint_eq(count_files("gamehost/scores/*.transcript"), BEST_GAMES + 1);
    scores_free(&scores);
    free(runner);
}
END_TEST

START_TEST(two_windows_lose_no_result)
{
    for (uint64_t window = 0; window < 2; window++) {
        if (fork() == 0) {
            for (uint64_t i = 0; i < 10; i++) {
                play(FIRST " " WINNING, 100 - 2 * i - window);
            }
            _exit(0);
        }
    }
    wait_for_child(0);
    wait_for_child(0);
    assert_scores(20, 20, 20, 20);
    ck_assert_uint_eq(count_files("gamehost/scores/*.transcript"), BEST_GAMES);
}
END_TEST

START_TEST(a_hint_or_an_undo_is_remembered_and_the_game_does_not_count)
{
    begin("mines", NULL);
    type(FIRST, 1000);
    if (_i == 0) {
        autosave_stop_counting(&autosave);
    } else {
        type(":undo", 1000);
        type(FIRST, 1000);
    }
    leave(1000);
    continue_latest();
    ck_assert_uint_eq(type(WINNING, 2000), 0);
    ck_assert(!autosave.progress.counts);
    leave(2000);
    assert_scores(0, 0, 0, 0);
}
END_TEST

START_TEST(a_loss_that_is_undone_stays_a_loss_and_the_game_is_saved_again)
{
    play(FIRST, 1000);
    continue_latest();
    type(LOSING, 2000);
    type(":undo", 2000);
    leave(3000);
    ck_assert_uint_eq(continue_latest(), 3000);
    type(WINNING, 4000);
    leave(4000);
    assert_scores(1, 0, 0, 0);
}
END_TEST

START_TEST(a_file_of_the_players_own_is_kept_and_does_not_count)
{
    begin("mines", NULL);
    type(FIRST, 1000);
    ck_assert_int_eq(session_save(session, "mine.transcript", false, &error), STEP_DONE);
    leave(1000);
    append_to("mine.progress", "1 1 1 mines\n");
    ck_assert_uint_eq(begin(NULL, "mine.transcript"), 0);
    type(WINNING, 1);
    leave(1);
    assert_scores(0, 0, 0, 0);
    ck_assert_uint_eq(count_files("mine.*"), 2);
}
END_TEST

START_TEST(a_folder_that_cannot_be_written_costs_one_notice)
{
    append_to("gamehost", "a file is in the way");
    begin("mines", NULL);
    type(FIRST, 1000);
    ck_assert(!autosave_is_saved(&autosave));
    ck_assert_ptr_nonnull(strstr(autosave_take_notice(&autosave), "Not a directory"));
    ck_assert_uint_eq(type(WINNING, 2000), 0);
    leave(2000);
    play(FIRST, 1000);
    ck_assert_ptr_null(autosave_take_notice(&autosave));
}
END_TEST

START_TEST(a_disk_that_fills_costs_one_notice_and_the_game_goes_on_unsaved)
{
    begin("mines", NULL);
    type(FIRST, 1000);
    if (_i == 1) {
        leave(1000);
        continue_latest();
    }
    /* Check reports through a file too, so nothing may be asserted meanwhile. */
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, limit.rlim_max});
    const enum step_outcome outcome = session_play(session, span_of("f 1 1"), &error);
    autosave_update(&autosave, 2000);
    setrlimit(RLIMIT_FSIZE, &limit);

    ck_assert_int_eq(outcome, STEP_DONE);
    ck_assert(!autosave_is_saved(&autosave) && !session_is_recorded(session));
    ck_assert_ptr_nonnull(strstr(autosave_take_notice(&autosave), "File too large"));
    ck_assert_ptr_null(session_take_notice(session));
    leave(2000);
    ck_assert_uint_eq(continue_latest(), 1000);
    ck_assert_uint_eq(session_game(session)->play.history.done, 1);
    leave(1000);
}
END_TEST

START_TEST(a_relative_state_folder_gives_way_to_the_home)
{
    setenv("XDG_STATE_HOME", "relative", 1);
    setenv("HOME", folder, 1);
    play(FIRST, 1000);
    ck_assert_uint_eq(count_files(".local/state/gamehost/games/*"), 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_game_with_no_move_writes_nothing);
    tcase_add_test(tests, a_game_goes_on_with_its_clock_after_a_kill);
    tcase_add_test(tests, a_game_is_listed_only_while_no_window_plays_it);
    tcase_add_test(tests, a_new_game_leaves_the_old_one_to_be_continued);
    tcase_add_test(tests, only_the_latest_games_are_kept);
    tcase_add_test(tests, damaged_and_finished_files_are_passed_over);
    tcase_add_test(tests, wins_and_streaks_are_counted_for_each_set_of_arguments);
    tcase_add_test(tests, the_best_times_keep_their_transcripts_and_no_others_do);
    tcase_add_test(tests, the_highest_scores_are_ranked_and_older_times_are_kept);
    tcase_add_test(tests, two_windows_lose_no_result);
    tcase_add_loop_test(tests, a_hint_or_an_undo_is_remembered_and_the_game_does_not_count, 0, 2);
    tcase_add_test(tests, a_loss_that_is_undone_stays_a_loss_and_the_game_is_saved_again);
    tcase_add_test(tests, a_file_of_the_players_own_is_kept_and_does_not_count);
    tcase_add_test(tests, a_folder_that_cannot_be_written_costs_one_notice);
    tcase_add_loop_test(tests, a_disk_that_fills_costs_one_notice_and_the_game_goes_on_unsaved, 0,
                        2);
    tcase_add_test(tests, a_relative_state_folder_gives_way_to_the_home);
}

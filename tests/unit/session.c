/* What only the full screen asks of a session: undo after the end, new games and autosaves. */
#include "play/session.h"
#include "support/text.h"
#include "util/file.h"

#include <stdio.h>
#include <unistd.h>

#define HEADING(format) "gamehost transcript " format "\ngame: parrot\nseed: 1\n\n? 0> $\n"
#define MOVE "> a\n| a\n? 1> $\n"
#define WIN "> win\n| win\n"

static const struct words none;
static struct error error;
static char folder[] = "/tmp/gamehost-test-XXXXXX";

static void enter_folder(void)
{
    memcpy(folder + strlen(folder) - 6, "XXXXXX", sizeof "XXXXXX");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void leave_folder(void)
{
    unlink("first");
    unlink("second");
    ck_assert(rmdir(folder) == 0);
}

static struct session *open_parrot(const char *record, const char *resume)
{
    char *game = format_string("%s/tests/fixtures/plugins/parrot.so", getenv("BUILDDIR"));
    const struct session_settings settings = {.folders = &none,
                                              .game = game,
                                              .arguments = &none,
                                              .seed = 1,
                                              .record = record,
                                              .resume = resume};
    struct session *session = NULL;
    ck_assert_msg(session_open(&session, &settings, &error) == STATUS_OK, "%s", error.message);
    free(game);
    return session;
}

static void play(struct session *session, const char *lines)
{
    for (struct span rest = span_of(lines); rest.length > 0;) {
        ck_assert_int_eq(session_play(session, span_take(&rest, ' '), &error), STEP_DONE);
    }
}

static void assert_file(const char *path, const char *text)
{
    struct contents contents = {0};
    ck_assert(contents_load(&contents, path, MIB, &error));
    assert_span(contents.bytes, text);
    contents_free(&contents);
}

START_TEST(the_last_move_can_be_undone_and_the_recording_goes_on_in_format_2)
{
    struct session *session = open_parrot("first", NULL);
    play(session, "a win");
    assert_file("first", HEADING("1") MOVE WIN "! exit 0\n");
    ck_assert_int_eq(session_play(session, span_of("a"), &error), STEP_REFUSED);
    ck_assert(!session_game(session)->play.has_undone);
    play(session, ":undo :redo :restart");
    ck_assert_int_eq(session_save(session, "second", false, &error), STEP_DONE);
    ck_assert_int_eq(session_close(session), STATUS_OK);
    const char *text =
        HEADING("2") MOVE WIN "> :undo\n? 1> $\n> :redo\n| win\n> :restart\n? 0> $\n! waiting\n";
    assert_file("first", text);
    assert_file("second", text);
    session = open_parrot(NULL, "first");
    ck_assert(session_game(session)->play.has_undone);
    session_close(session);
}
END_TEST

START_TEST(only_the_transcript_with_such_an_undo_changes_its_format)
{
    struct session *session = open_parrot("first", NULL);
    ck_assert_int_eq(session_new_game(session, 1, &error), STEP_DONE);
    session_close(session);
    session = open_parrot(NULL, "first");
    play(session, "win :undo");
    session_close(session);
    assert_file("first",
                HEADING("1") "! waiting\n\n" HEADING("2") WIN "> :undo\n? 0> $\n! waiting\n");
}
END_TEST

START_TEST(a_new_game_leaves_the_resumed_file_alone)
{
    session_close(open_parrot("first", NULL));
    struct session *session = open_parrot(NULL, "first");
    play(session, "a");
    ck_assert_int_eq(session_save(session, "first", false, &error), STEP_DONE);
    ck_assert_int_eq(session_new_game(session, 1, &error), STEP_DONE);
    play(session, "b");
    ck_assert_ptr_null(session_resumed_file(session));
    ck_assert_int_eq(session_save(session, "first", false, &error), STEP_REFUSED);
    session_close(session);
    assert_file("first", HEADING("1") MOVE "! waiting\n");
}
END_TEST

START_TEST(an_autosave_catches_up_and_goes_on_beside_the_recording)
{
    struct session *session = open_parrot("first", NULL);
    play(session, "a");
    ck_assert(session_autosave(session, "second", &error));
    play(session, "win :undo");
    session_close(session);
    assert_file("first", HEADING("2") MOVE WIN "> :undo\n? 1> $\n! waiting\n");
    assert_file("second", HEADING("2") MOVE WIN "> :undo\n? 1> $\n! waiting\n");
}
END_TEST

/* The screens that such a run keeps must be freed too, which a sanitizer sees. */
START_TEST(a_game_is_saved_in_a_run_of_undos)
{
    struct session *session = open_parrot("first", NULL);
    play(session, "a a :undo :undo");
    ck_assert_int_eq(session_save(session, "second", false, &error), STEP_DONE);
    session_close(session);
    assert_file("second", HEADING("1") MOVE "> a\n| a\n? 2> $\n"
                                            "> :undo\n? 1> $\n> :undo\n? 0> $\n! waiting\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_test(tests, the_last_move_can_be_undone_and_the_recording_goes_on_in_format_2);
    tcase_add_test(tests, only_the_transcript_with_such_an_undo_changes_its_format);
    tcase_add_test(tests, a_game_is_saved_in_a_run_of_undos);
    tcase_add_test(tests, a_new_game_leaves_the_resumed_file_alone);
    tcase_add_test(tests, an_autosave_catches_up_and_goes_on_beside_the_recording);
}

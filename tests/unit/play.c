#include "harness/harness.h"
#include "harness/judge.h"
#include "support/transcripts.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* It prints each line that it is sent, and waits for more. */
struct echo_subject {
    struct subject subject;
    struct reply reply;
    struct buffer output;
};

static const struct reply *echo(struct subject *subject, struct span line)
{
    struct echo_subject *self = (struct echo_subject *)subject;
    buffer_set(&self->output, line);
    buffer_add_byte(&self->output, '\n');
    self->reply = (struct reply){.kind = REPLY_WAITING, .output = buffer_span(&self->output)};
    return &self->reply;
}

static const struct reply *start(struct subject *subject, const struct launch *launch)
{
    (void)launch;
    return echo(subject, span_of("hello"));
}

static void stop(struct subject *subject)
{
    buffer_free(&((struct echo_subject *)subject)->output);
}

static struct echo_subject echoer = {
    .subject = {.noun = "game", .start = start, .send = echo, .stop = stop}};

/* Each call replaces the case of the one before. */
static const struct test_case *case_of(const char *body)
{
    static struct buffer storage;
    static struct transcript transcript;
    static const struct test_case test_case = {.path = "t", .transcript = &transcript};
    transcript_free(&transcript);
    transcript = read_body(&storage, body);
    return &test_case;
}

static enum verdict verdict_of(const struct play *play, const char *body, unsigned ignore)
{
    const struct check_settings settings = {.rules.ignore = ignore};
    SCOPED(judge) judge = {.settings = &settings};
    return judge_play(&judge, case_of(body), play)->verdict;
}

START_TEST(a_run_stops_at_a_wrong_turn_unless_the_rest_is_wanted)
{
    const struct test_case *wrong = case_of("| HELLO!\n> a\n| b\n> c\n| c\n! waiting\n");
    struct check_settings settings = {.max_output = KIB};
    struct play play = {0};
    play_run(&play, &echoer.subject, wrong, &settings, NULL);
    ck_assert_uint_eq(play.turn_count, 2);
    ck_assert(!play_serves(&play, wrong, &settings));
    settings.plays_on = true;
    play_run(&play, &echoer.subject, wrong, &settings, NULL);
    ck_assert_uint_eq(play.turn_count, 3);
    ck_assert(play_serves(&play, wrong, &settings));
    settings.max_output = 0;
    ck_assert(!play_serves(&play, case_of("*\n> a\n*\n> c\n*\n! waiting\n"), &settings));
    play_free(&play);
}
END_TEST

START_TEST(a_packed_play_is_judged_anew_and_a_cut_one_is_refused)
{
    const struct check_settings settings = {.plays_on = true};
    struct play play = {0};
    struct buffer packed = {0};
    play_run(&play, &echoer.subject, case_of("> a\n! waiting\n"), &settings, NULL);
    play_pack(&packed, &play);
    for (size_t length = 0; length < packed.length; length++) {
        ck_assert(!play_unpack(span_slice(buffer_span(&packed), 0, length), &play));
    }
    ck_assert(play_unpack(buffer_span(&packed), &play));
    ck_assert_int_eq(verdict_of(&play, "| hello\n> a\n| a\n! waiting\n", 0), VERDICT_PASSED);
    ck_assert_int_eq(verdict_of(&play, "| hello\n> a\n| a\n! exit 0\n", 0), VERDICT_WRONG_EXIT);
    ck_assert_int_eq(verdict_of(&play, "| hello\n> a\n| A\n! any\n", 0), VERDICT_WRONG_OUTPUT);
    ck_assert_int_eq(verdict_of(&play, "| hello\n> a\n| A\n! any\n", IGNORE_CASE), VERDICT_PASSED);
    buffer_free(&packed);
    play_free(&play);
}
END_TEST

static bool have_same_key(const char *a, const char *b)
{
    struct buffer keys[2] = {{0}};
    play_add_key(&keys[0], case_of(a), &(struct check_settings){0});
    play_add_key(&keys[1], case_of(b), &(struct check_settings){.rules.ignore = IGNORE_CASE});
    const bool is_same = span_equals(buffer_span(&keys[0]), buffer_span(&keys[1]));
    buffer_free(&keys[0]);
    buffer_free(&keys[1]);
    return is_same;
}

START_TEST(a_key_holds_all_that_a_run_depends_on_and_nothing_else)
{
    static const char *const others[] = {
        "> b\n! exit 0\n",
        "^ a\n! exit 0\n",
        "> a\n< end\n! exit 0\n",
        "> a\n! exit 139\n",
        "> a\n! exit 0\n@ written f\n",
        "seed: 2\n> a\n! exit 0\n",
        "args: x\n> a\n! exit 0\n",
        "pin: none\n> a\n! exit 0\n",
        "screen: 80x24\n> a\n! exit 0\n",
        "@ given f\n@ play\n> a\n! exit 0\n",
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        ck_assert_msg(!have_same_key("> a\n! exit 0\n", others[i]), "%s", others[i]);
    }
    ck_assert(have_same_key("> a\n! exit 0\n", "title: t\npoints: 2\n*\n> a\n| b\n! exit 1\n"));
}
END_TEST

static bool keep_result(void *context, const struct result *result)
{
    const struct span cause = result->texts[RESULT_CAUSE];
    buffer_print(context, "%s %.*s\n", verdict_name(result->verdict), (int)cause.length,
                 cause.bytes);
    return true;
}

/* Back-references can take time without end. */
START_TEST(slow_matching_is_the_tests_fault_and_costs_no_other_test)
{
    struct buffer text = {0};
    buffer_add_text(&text, FIRST_LINE "*\n> ");
    buffer_repeat(&text, 'a', 2001);
    buffer_add_text(&text, "\n/ (a*)(a*)(a*)(a*)\\1\\2\\3\\4\n! any\n" FIRST_LINE "*\n! any\n");
    char path[] = P_tmpdir "/gamehost-test-XXXXXX";
    const int file = mkstemp(path);
    ck_assert(file >= 0 && write_all(file, buffer_span(&text)) && close(file) == 0);
    buffer_clear(&text);

    struct file_list files = {0};
    file_list_add_transcript(&files, path);
    const struct check_settings settings = {.timeout = 60, .match_timeout = 0.2};
    const struct check_plan plan = {.settings = &settings,
                                    .files = &files,
                                    .end = files.count,
                                    .subject = &echoer.subject,
                                    .take = keep_result,
                                    .context = &text};
    struct error error;
    const bool is_complete = replay_files(&plan, 1, &error);
    unlink(path);
    ck_assert(is_complete);
    ck_assert_str_eq(buffer_string(&text), "unusable matching the output took more than 0.2 s; "
                                           "simplify this test's patterns\npassed \n");
    file_list_free(&files);
    buffer_free(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_run_stops_at_a_wrong_turn_unless_the_rest_is_wanted);
    tcase_add_test(tests, a_packed_play_is_judged_anew_and_a_cut_one_is_refused);
    tcase_add_test(tests, a_key_holds_all_that_a_run_depends_on_and_nothing_else);
    tcase_add_test(tests, slow_matching_is_the_tests_fault_and_costs_no_other_test);
}

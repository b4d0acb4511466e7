#include "support/transcripts.h"
#include "transcript/rules.h"
#include "transcript/writer.h"
#include "util/line_reader.h"
#include "util/memory.h"

START_TEST(reads_headers_in_any_case)
{
    struct transcript transcript = read_one(
        span_of("# above\n\n" FIRST_LINE "Title: a: b \nGAME:mines\nargs: 'a b' \"\" $HOME *\n"
                "seed: 18446744073709551615\nignore: case, space\npoints: 2.5\n"));
    assert_span(transcript.title, "a: b");
    ck_assert_str_eq(transcript_deal(&transcript).game, "mines");
    ck_assert_uint_eq(transcript.arguments.count, 4);
    ck_assert_str_eq(transcript.arguments.items[0], "a b");
    ck_assert_str_eq(transcript.arguments.items[1], "");
    ck_assert_str_eq(transcript.arguments.items[2], "$HOME");
    ck_assert_uint_eq(transcript.seed, UINT64_MAX);
    ck_assert_uint_eq(transcript.rules.ignore, IGNORE_CASE | IGNORE_SPACE);
    ck_assert_double_eq(transcript.points, 2.5);
    ck_assert_uint_eq(transcript.line, 3);
    transcript_free(&transcript);
}
END_TEST

START_TEST(headers_have_defaults)
{
    struct transcript transcript = read_one(span_of(FIRST_LINE));
    ck_assert_ptr_null(transcript_deal(&transcript).game);
    ck_assert_uint_eq(transcript.seed, 1);
    ck_assert_double_eq(transcript.points, 1);
    ck_assert_int_eq(transcript.ending.kind, ENDING_NONE);
    transcript_free(&transcript);
}
END_TEST

START_TEST(reads_every_mark)
{
    struct transcript transcript = read_one(
        span_of("\xEF\xBB\xBF"
                "gamehost transcript 1\r\n| a  \r\n|\n|  b $\n| $$\n~ 3 blank lines\n"
                "# note\n\n? \\\\\\t\\r\\x00\\xFf $  \n>\n> 1 $\n| done\n< end\n! exit 7"));
    ck_assert_uint_eq(transcript.turn_count, 4);
    static const char first[] = "a\n\n b \n$\n\n\n\n\\\t\r\0\xff ";
    ck_assert(span_equals(expected_text(&transcript, 0), (struct span){first, sizeof first - 1}));
    assert_span(transcript_input(&transcript, 1), "");
    assert_span(transcript_input(&transcript, 2), "1 ");
    assert_span(expected_text(&transcript, 2), "done\n");
    ck_assert_uint_eq(transcript.turns[2].line, 11);
    ck_assert_int_eq(transcript.turns[3].cause, TURN_END_OF_INPUT);
    ck_assert_int_eq(transcript.ending.kind, ENDING_EXIT);
    ck_assert_int_eq(transcript.ending.status, 7);
    transcript_free(&transcript);
}
END_TEST

static const struct {
    const char *text;
    size_t line;
    const char *cause;
} refusals[] = {
    {"", 1, "not a transcript"},
    {"hello\n", 1, "not a transcript"},
    {"gamehost transcript 3\n", 1, "newer"},
    {"\xFF\xFEg", 1, "UTF-16"},
    {"gamehost transcript 1\r| a\r", 1, "CR alone"},
    {FIRST_LINE "sede: 1\n", 2, "did you mean 'seed'"},
    {FIRST_LINE "seed: 1\nseed: 2\n", 3, "twice"},
    {FIRST_LINE "seed: -1\n", 2, "whole number"},
    {FIRST_LINE "seed: 18446744073709551616\n", 2, "whole number"},
    {FIRST_LINE "game: ../x\n", 2, "never gives a path"},
    {FIRST_LINE "game:\n", 2, "name"},
    {FIRST_LINE "args: 'open\n", 2, "quote"},
    {FIRST_LINE "points: 1,5\n", 2, "points are a number"},
    {FIRST_LINE "ignore: spaces\n", 2, "did you mean 'space'"},
    {FIRST_LINE "| a\nseed: 1\n", 3, "headers come before"},
    {FIRST_LINE "% a\n", 2, "unknown mark"},
    {FIRST_LINE " | a\n", 2, "unknown mark"},
    {FIRST_LINE "|a\n", 2, "a space must follow"},
    {FIRST_LINE "| \\n\n", 2, "unknown escape '\\n'"},
    {FIRST_LINE "| \\x4\n", 2, "unknown escape"},
    {FIRST_LINE "| a\\\n", 2, "unknown escape"},
    {FIRST_LINE "> a\\x0ab\n", 2, "newline"},
    {FIRST_LINE "~ some blank lines\n", 2, "~ N blank lines"},
    {FIRST_LINE "~ 999999999999 blank lines\n", 2, "limit of 256 MiB"},
    {FIRST_LINE "* a\n", 2, "alone"},
    {FIRST_LINE "/ (\n", 2, "bad regular expression"},
    {FIRST_LINE "/ (a{999}){999}\n", 2, "limit"},
    {FIRST_LINE "/ a++++++++++++++++++++++++\n", 2, "limit"},
    {FIRST_LINE "< eof\n", 2, "< end"},
    {FIRST_LINE "< end\n> a\n", 3, "no input can follow"},
    {FIRST_LINE "! exit 256\n", 2, "0 to 255"},
    {FIRST_LINE "! exit\n", 2, "! exit N"},
    {FIRST_LINE "! waiting\n| a\n", 3, "ended on line 2"},
    {FIRST_LINE "! waiting\n" FIRST_LINE "|a\n", 4, "a space must follow"},
};

START_TEST(refuses_with_line_and_cause)
{
    struct transcript transcript = {0};
    struct reader reader = reader_of(span_of(refusals[_i].text));
    struct error error;
    ck_assert(!reader_last(&reader, &transcript, &error));
    ck_assert_uint_eq(reader.line, refusals[_i].line);
    assert_contains(error.message, refusals[_i].cause);
    transcript_free(&transcript);
}
END_TEST

START_TEST(input_line_may_reach_the_limit_but_not_pass_it)
{
    struct buffer text = {0};
    struct transcript transcript = {0};
    struct error error;
    buffer_add_text(&text, FIRST_LINE "> ");
    buffer_repeat(&text, 'a', INPUT_LINE_LIMIT);
    ck_assert(reader_next(&(struct reader){buffer_span(&text), 0}, &transcript, &error));
    buffer_add_byte(&text, 'a');
    ck_assert(!reader_next(&(struct reader){buffer_span(&text), 0}, &transcript, &error));
    assert_contains(error.message, "64 KiB");
    transcript_free(&transcript);
    buffer_free(&text);
}
END_TEST

START_TEST(writer_escapes_no_more_than_it_must)
{
    struct buffer text = {0};
    write_output(&text, span_of("caf\xc3\xa9 \"#\" \n\n\nx\n\n\n\n\\\t\x1b\xff\x7f.\n5$\nRC: "));
    assert_span(buffer_span(&text), "| caf\xc3\xa9 \"#\" $\n|\n|\n| x\n~ 3 blank lines\n"
                                    "| \\\\\\t\\x1b\\xff\\x7f.\n| 5$$\n? RC: $\n");
    buffer_free(&text);
}
END_TEST

static void remove_byte(struct buffer *text, char byte)
{
    for (size_t i = 0; i < text->length; i++) {
        text->bytes[i] = (char)(text->bytes[i] == byte ? ' ' : text->bytes[i]);
    }
}

static void check_round_trip(struct random *random)
{
    struct buffer argument = {0};
    struct buffer input = {0};
    struct buffer output = {0};
    struct buffer text = {0};
    struct words arguments = {0};
    add_awkward_bytes(&argument, random, 8);
    remove_byte(&argument, '\0');
    words_add(&arguments, buffer_span(&argument));
    add_awkward_bytes(&input, random, 12);
    remove_byte(&input, '\n');
    add_awkward_bytes(&output, random, 40);
    const struct deal deal = {
        .game = "game", .arguments = &arguments, .seed = random_below(random, 0)};
    write_heading(&text, NULL, &deal);
    write_input(&text, buffer_span(&input));
    write_output(&text, buffer_span(&output));

    struct transcript transcript = read_one(buffer_span(&text));
    ck_assert_uint_eq(transcript.seed, deal.seed);
    ck_assert_uint_eq(transcript.arguments.count, 1);
    ck_assert_str_eq(transcript.arguments.items[0], arguments.items[0]);
    ck_assert(span_equals(transcript_input(&transcript, 1), buffer_span(&input)));
    ck_assert(span_equals(expected_text(&transcript, 1), buffer_span(&output)));
    transcript_free(&transcript);
    words_free(&arguments);
    buffer_free(&argument);
    buffer_free(&input);
    buffer_free(&output);
    buffer_free(&text);
}

START_TEST(any_bytes_survive_writing_and_reading)
{
    struct random random = {1};
    for (int i = 0; i < 5000; i++) {
        check_round_trip(&random);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reads_headers_in_any_case);
    tcase_add_test(tests, headers_have_defaults);
    tcase_add_test(tests, reads_every_mark);
    tcase_add_loop_test(tests, refuses_with_line_and_cause, 0, COUNT_OF(refusals));
    tcase_add_test(tests, input_line_may_reach_the_limit_but_not_pass_it);
    tcase_add_test(tests, writer_escapes_no_more_than_it_must);
    tcase_add_test(tests, any_bytes_survive_writing_and_reading);
}

#include "support/transcripts.h"
#include "transcript/writer.h"
#include "util/file.h"

START_TEST(reads_headers_in_any_case)
{
    struct transcript transcript = read_one(
        span_of("# above\n\n" FIRST_LINE "Title: a: b \nGAME:mines\nargs: 'a b' \"\" $HOME *\n"
                "seed: 18446744073709551615\nignore: case, space\npoints: 2.5\n"));
    assert_span(transcript.title, "a: b");
    ck_assert_str_eq(transcript_setup(&transcript).game, "mines");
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
    ck_assert_ptr_null(transcript_setup(&transcript).game);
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

START_TEST(reads_what_format_2_adds_under_either_version)
{
    char *text =
        format_string("gamehost transcript %d\nstderr: ignored\npin: None\nscreen: 100x30 "
                      "styles\ntolerance: 1e-6\n"
                      "check: parity\nvisibility: hidden\n\n@ given ./data/best.txt\n| 1\n? 3\n@ "
                      "given empty\n@ play\n"
                      "| Best\n- [Ww]in\n^ ctrl-c\n| bye\n! any\n@ written out.txt\n*\n? 5\n",
                      _i);
    struct transcript transcript = read_one(span_of(text));
    const struct conditions conditions = transcript_setup(&transcript).conditions;
    ck_assert_uint_eq(conditions.format, _i);
    ck_assert(conditions.ignores_errors && conditions.is_unpinned && conditions.has_keys);
    ck_assert(conditions.screen.columns == 100 && conditions.screen.rows == 30);
    ck_assert(conditions.screen.has_styles && transcript.is_hidden);
    ck_assert_double_eq(transcript.rules.tolerance, 1e-6);
    assert_span(transcript.check, "parity");
    assert_span(buffer_span(&file_set_find(&transcript.given, "data/best.txt")->bytes), "1\n3");
    assert_span(buffer_span(&file_set_find(&transcript.given, "empty")->bytes), "");
    ck_assert_uint_eq(transcript.turn_count, 2);
    assert_span(expected_text(&transcript, 0), "Best\n");
    ck_assert_uint_eq(transcript_expectation(&transcript, 0).ban_count, 1);
    ck_assert_uint_eq(transcript_expectation(&transcript, 1).ban_count, 0);
    ck_assert_int_eq(transcript.turns[1].cause, TURN_KEY);
    assert_span(transcript_input(&transcript, 1), "Ctrl-C");
    ck_assert_int_eq(transcript.ending.kind, ENDING_ANY);
    ck_assert_str_eq(transcript.written.files[0].name, "out.txt");
    assert_span(expected_text(&transcript, transcript_written_part(&transcript, 0)), "5");
    transcript_free(&transcript);
    free(text);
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
    {FIRST_LINE "stderr: yes\n", 2, "write 'stderr: ignored'"},
    {FIRST_LINE "pin: off\n", 2, "write 'pin: none'"},
    {FIRST_LINE "visibility: secret\n", 2, "write 'visibility: hidden'"},
    {FIRST_LINE "check:\n", 2, "needs a name"},
    {FIRST_LINE "tolerance: 0,1\n", 2, "such as 0.01"},
    {FIRST_LINE "tolerance: -1\n", 2, "from 0 up"},
    {FIRST_LINE "tolerance: 1e999\n", 2, "from 0 up"},
    {FIRST_LINE "screen: 80\n", 2, "COLUMNSxROWS"},
    {FIRST_LINE "screen: 80x501\n", 2, "from 2 to 500"},
    {FIRST_LINE "screen: 80x24 colours\n", 2, "only 'styles'"},
    {FIRST_LINE "-\n", 2, "needs the regular expression"},
    {FIRST_LINE "- (\n", 2, "bad regular expression"},
    {FIRST_LINE "^\n", 2, "is no key"},
    {FIRST_LINE "^ ab\n", 2, "is no key"},
    {FIRST_LINE "^ Escap\n", 2, "did you mean 'Escape'"},
    {FIRST_LINE "^ Ctrl-1\n", 2, "no code for Ctrl"},
    {FIRST_LINE "^ Shift-a\n", 2, "only with a named key"},
    {FIRST_LINE "< end\n^ a\n", 3, "no input can follow"},
    {FIRST_LINE "@ input a\n", 2, "expected '@ given NAME'"},
    {FIRST_LINE "@ given\n", 2, "a file's name"},
    {FIRST_LINE "@ given /etc/passwd\n", 2, "inside the program's folder"},
    {FIRST_LINE "@ given a/../../b\n", 2, "inside the program's folder"},
    {FIRST_LINE "@ given a/\n", 2, "inside the program's folder"},
    {FIRST_LINE "@ given a\n@ given ./a\n", 3, "named twice"},
    {FIRST_LINE "@ given a\n@ given a/b\n", 3, "cannot both be files"},
    {FIRST_LINE "@ given a\n*\n", 3, "holds only"},
    {FIRST_LINE "@ given a\n| x\n> 1\n", 4, "'@ play' ends it"},
    {FIRST_LINE "@ given a\n| x\n", 3, "'@ play' is missing"},
    {FIRST_LINE "| x\n@ given a\n", 3, "comes before"},
    {FIRST_LINE "@ written a\n", 2, "after the ending"},
    {FIRST_LINE "! any\n@ written ../a\n", 3, "inside the program's folder"},
    {FIRST_LINE "! any\n@ written a\n> 1\n", 4, "holds only"},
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
    const struct setup setup = {
        .game = "game", .arguments = &arguments, .seed = random_below(random, 0)};
    write_heading(&text, NULL, &setup);
    write_input(&text, buffer_span(&input));
    write_output(&text, buffer_span(&output));

    struct transcript transcript = read_one(buffer_span(&text));
    ck_assert_uint_eq(transcript.seed, setup.seed);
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

static struct key random_key(struct random *random)
{
    static const struct key others[] = {
        {' ', 0},         {'$', 0},     {'\\', 0},        {'-', WITH_ALT},
        {0xE9, 0},        {0x1F600, 0}, {'_', WITH_CTRL}, {'A', WITH_CTRL | WITH_ALT},
        {' ', WITH_CTRL},
    };
    const uint64_t named = random_below(random, NAMED_KEY_F12 - NAMED_KEY_ENTER + 1);
    return random_below(random, 2) ? others[random_below(random, COUNT_OF(others))]
                                   : (struct key){(uint32_t)(NAMED_KEY_ENTER + named),
                                                  (unsigned)random_below(random, 8)};
}

static void check_files_and_keys(struct random *random)
{
    struct buffer bytes = {0};
    struct buffer text = {0};
    struct file_set given = {0};
    struct error error;
    add_awkward_bytes(&bytes, random, 40);
    ck_assert(file_set_add(&given, span_of("a b/#c $"), buffer_span(&bytes), &error));
    const struct key key = random_key(random);
    write_heading(&text, NULL, &(struct setup){.arguments = &(struct words){0}, .given = &given});
    write_key(&text, key);
    write_ending(&text, (struct ending){ENDING_ANY, 0});
    write_written_file(&text, "d", buffer_span(&bytes));

    struct transcript transcript = read_one(buffer_span(&text));
    struct key read;
    ck_assert(key_parse(transcript_input(&transcript, 1), &read, &error));
    ck_assert(read.code == key.code && read.modifiers == key.modifiers);
    ck_assert(span_equals(buffer_span(&file_set_find(&transcript.given, "a b/#c $")->bytes),
                          buffer_span(&bytes)));
    ck_assert(span_equals(expected_text(&transcript, transcript_written_part(&transcript, 0)),
                          buffer_span(&bytes)));
    transcript_free(&transcript);
    file_set_free(&given);
    buffer_free(&bytes);
    buffer_free(&text);
}

START_TEST(files_and_keys_survive_writing_and_reading)
{
    struct random random = {4};
    for (int i = 0; i < 3000; i++) {
        check_files_and_keys(&random);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_what_format_2_adds_under_either_version, 1, 3);
    tcase_add_test(tests, files_and_keys_survive_writing_and_reading);
    tcase_add_test(tests, reads_headers_in_any_case);
    tcase_add_test(tests, headers_have_defaults);
    tcase_add_test(tests, reads_every_mark);
    tcase_add_loop_test(tests, refuses_with_line_and_cause, 0, COUNT_OF(refusals));
    tcase_add_test(tests, input_line_may_reach_the_limit_but_not_pass_it);
    tcase_add_test(tests, writer_escapes_no_more_than_it_must);
    tcase_add_test(tests, any_bytes_survive_writing_and_reading);
}

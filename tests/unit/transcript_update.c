#include "support/transcripts.h"
#include "transcript/match.h"
#include "transcript/update.h"
#include "util/base.h"

struct revised {
    struct buffer text, warnings;
};

/* Replaces the first turn, and checks that the result expects `actual`. */
static struct revised revise(const char *body, struct span actual)
{
    struct revised revised = {0};
    struct buffer storage = {0};
    struct transcript transcript = read_body(&storage, body);
    const struct span outputs[] = {actual, {0}};
    const struct update update = {.transcript = &transcript, .path = "t", .outputs = outputs};
    transcript_update(&revised.text, &update, &revised.warnings);
    transcript_free(&transcript);

    transcript = read_one(buffer_span(&revised.text));
    const struct expectation expected = transcript_expectation(&transcript, 0);
    ck_assert_msg(output_matches(&expected, actual, (struct rules){0}, MATCH_ALL), "%s became %s",
                  body, buffer_string(&revised.text));
    transcript_free(&transcript);
    buffer_free(&storage);
    return revised;
}

static const struct {
    const char *body, *actual, *revised, *warnings;
} revisions[] = {
    {"\n# why\n> 1\n", "a\n", "\n| a\n# why\n> 1\n", ""},
    {"| a\n# mid\n| b\n| c\n", "a\nB\nc\n", "| a\n# mid\n| B\n| c\n", ""},
    {"| a", "b\n", "| b\n", ""},
    {"~ 3 blank lines\n| a\n", "\n\n\n\na\n", "~ 4 blank lines\n| a\n", ""},
    {"/ [0-9]\n| a\n/ [0-9]\n", "1\nb\n2\n", "/ [0-9]\n| b\n/ [0-9]\n", ""},
    {"*\n| hi\n| a\n? >\n", "x\ny\nhi\nnew\na\n>", "*\n| hi\n| new\n| a\n? >\n", ""},
    {"*\n| hi\n? >\n", "x\ny\nHi\n>", "*\n| Hi\n? >\n", ""},
    {"| a\n| bye\n*\n", "A\nbye\nx\ny\n", "| A\n| bye\n*\n", ""},
    {"- win\n| a\n", "b\n", "- win\n| b\n", ""},
    {"*\n- win\n", "you win\n", "*\n", "3: dropped the pattern '- win'"},
    {"/ [0-9]\n", "x\n", "| x\n", "2: dropped the pattern '/ [0-9]'"},
    {"| a\n*\n| b\n", "A\nx\nB\n", "| A\n| x\n| B\n", "3: dropped the pattern '*'"},
};

START_TEST(keeps_comments_and_the_patterns_that_still_match)
{
    struct revised revised = revise(revisions[_i].body, span_of(revisions[_i].actual));
    ck_assert_str_eq(buffer_string(&revised.text) + strlen(FIRST_LINE), revisions[_i].revised);
    ck_assert((revised.warnings.length > 0) == (revisions[_i].warnings[0] != '\0'));
    assert_contains(buffer_string(&revised.warnings), revisions[_i].warnings);
    buffer_free(&revised.text);
    buffer_free(&revised.warnings);
}
END_TEST

static void add_some(struct buffer *out, struct random *random, const char *const *parts,
                     size_t count)
{
    buffer_clear(out);
    for (uint64_t n = random_below(random, 8); n > 0; n--) {
        buffer_add_text(out, parts[random_below(random, count)]);
    }
}

START_TEST(any_revised_turn_passes_and_keeps_every_comment)
{
    static const char *const lines[] = {
        "| a\n",       "| b\n",  "|\n",   "? a\n", "?\n",
        "*\n",         "/ a*\n", "# c\n", "\n",    "~ 3 blank lines\n",
        "| a\\x0ab\n", "- b\n"};
    static const char *const outputs[] = {"a\n", "b\n", "\n", "a"};
    struct random random = {3};
    struct buffer body = {0};
    struct buffer actual = {0};
    for (int i = 0; i < 5000; i++) {
        add_some(&body, &random, lines, COUNT_OF(lines));
        add_some(&actual, &random, outputs, COUNT_OF(outputs));
        struct revised revised = revise(buffer_string(&body), buffer_span(&actual));
        ck_assert_uint_eq(span_count(buffer_span(&revised.text), '#'),
                          span_count(buffer_span(&body), '#'));
        buffer_free(&revised.text);
        buffer_free(&revised.warnings);
    }
    buffer_free(&body);
    buffer_free(&actual);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, keeps_comments_and_the_patterns_that_still_match, 0,
                        COUNT_OF(revisions));
    tcase_add_test(tests, any_revised_turn_passes_and_keeps_every_comment);
}

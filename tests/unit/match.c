#include "transcript/match.h"
#include "support/transcripts.h"
#include "transcript/diff.h"
#include "transcript/writer.h"
#include "util/base.h"

#include <stdlib.h>

static bool body_matches(const char *body, struct span actual, unsigned ignore, enum extent extent)
{
    struct buffer storage = {0};
    struct transcript transcript = read_body(&storage, body);
    const struct expectation expected = transcript_whole_expectation(&transcript);
    const bool matches = output_matches(&expected, actual, (struct rules){ignore, 0}, extent);
    transcript_free(&transcript);
    buffer_free(&storage);
    return matches;
}

static const struct {
    const char *body, *actual;
    unsigned ignore;
    bool matches;
} comparisons[] = {
    {"", "", 0, true},
    {"", "\n", 0, false},
    {"? a $\n", "a", 0, false},
    {"? a $\n", "a", IGNORE_TRAILING_SPACE, true},
    {"| a\n", "a \t\r\n", IGNORE_TRAILING_SPACE, true},
    {"| a\n", " a\n", IGNORE_TRAILING_SPACE, false},
    {"| a b\n", " ab \n", IGNORE_SPACE, true},
    {"| a b\n", "a\nb\n", IGNORE_SPACE, false},
    {"| a\n|\n| b\n", "\na\nb\n \n", IGNORE_BLANK_LINES, true},
    {"? a\n", "a\n", IGNORE_SPACE | IGNORE_BLANK_LINES, false},
    {"| Ab\n", "aB\n", IGNORE_CASE, true},
    {"| Ab\n", "aB\n", IGNORE_SPACE, false},
    {"*\n", "", 0, true},
    {"*\n", "a\nb", 0, true},
    {"*\n| b\n? c\n", "b\nb\nx\nb\nc", 0, true},
    {"*\n| b\n", "ab\n", 0, false},
    {"*\n| b\n", "b\nc\n", 0, false},
    {"| a\n*\n| b\n*\n| c\n", "a\nc\nb\nb\nc\nc\n", 0, true},
    {"*\n| b\n", "x\n\nB\n\n", IGNORE_CASE | IGNORE_BLANK_LINES, true},
    {"/ a|ab\n", "ab\n", 0, true},
    {"/ b\n", "ab\n", 0, false},
    {"/ a\n", "ab\n", 0, false},
    {"/ .*\n", "a\nb\n", 0, false},
    {"/ .*\n", "", 0, false},
    {"/ .*\n", "\n", IGNORE_BLANK_LINES, true},
    {"/ [0-9]{2}:[]{]{80}|x$\n", "x\n", 0, true},
    {"/ ..\n", "\xc3\xa9\n", 0, true},
    {"/ a+\n", "AA \n", IGNORE_CASE | IGNORE_TRAILING_SPACE, true},
    {"? n: $\n> 1\n/ [0-9]+\n", "n: 42\n", 0, true},
    {"? n: $\n> 1\n/ [0-9]+\n", "m: 42\n", 0, false},
};

START_TEST(compares)
{
    ck_assert(body_matches(comparisons[_i].body, span_of(comparisons[_i].actual),
                           comparisons[_i].ignore, MATCH_ALL) == comparisons[_i].matches);
}
END_TEST

START_TEST(compares_a_start)
{
    ck_assert(body_matches("*\n| a\n? b $\n", span_of("x\na\nb and more\n"), 0, MATCH_START));
    ck_assert(!body_matches("*\n| a\n? b $\n", span_of("x\na\nb"), 0, MATCH_START));
}
END_TEST

/* Trying each place in turn would take hours here, and meet the suite's time limit. */
START_TEST(any_before_many_repeated_lines_is_found)
{
    static const char *const endings[] = {"", "| b\n", "/ b\n", "| b\n*\n"};
    struct buffer body = {0};
    struct buffer actual = {0};
    buffer_add_text(&body, "*\n");
    for (int i = 0; i < 100000; i++) {
        buffer_add_text(&body, "| a\n");
        buffer_add_text(&actual, "a\na\na\n");
    }
    buffer_add_text(&body, endings[_i]);
    buffer_add_text(&actual, _i > 0 ? "b\n" : "");
    ck_assert(body_matches(buffer_string(&body), buffer_span(&actual), 0, MATCH_ALL));
    actual.bytes[actual.length - 2] = 'c';
    ck_assert(!body_matches(buffer_string(&body), buffer_span(&actual),
                            IGNORE_SPACE | IGNORE_BLANK_LINES, MATCH_ALL));
    buffer_free(&body);
    buffer_free(&actual);
}
END_TEST

/* Inserts, deletes or replaces one byte. */
static void mutate(struct buffer *out, struct span text, struct random *random)
{
    const size_t at = (size_t)random_below(random, text.length + 1);
    buffer_set(out, span_slice(text, 0, at));
    add_awkward_bytes(out, random, 1);
    buffer_add(out, span_from(text, at + (at < text.length && random_below(random, 2))));
}

START_TEST(any_change_to_the_expected_output_fails_and_shows_in_the_diff)
{
    struct random random = {2};
    struct buffer actual = {0};
    struct buffer changed = {0};
    struct buffer text = {0};
    struct buffer diff = {0};
    for (int i = 0; i < 3000; i++) {
        buffer_clear(&actual);
        add_awkward_bytes(&actual, &random, 30);
        mutate(&changed, buffer_span(&actual), &random);
        buffer_set(&text, span_of(FIRST_LINE));
        write_output(&text, buffer_span(&changed));
        struct transcript transcript = read_one(buffer_span(&text));
        const struct expectation expected = transcript_expectation(&transcript, 0);
        const bool is_same = span_equals(buffer_span(&actual), buffer_span(&changed));
        ck_assert(output_matches(&expected, buffer_span(&actual), (struct rules){0}, MATCH_ALL) ==
                  is_same);
        buffer_clear(&diff);
        diff_add(&diff, &expected, buffer_span(&actual), (struct rules){0});
        ck_assert((memmem(diff.bytes, diff.length, "@@ -", strlen("@@ -")) == NULL) == is_same);
        transcript_free(&transcript);
    }
    buffer_free(&actual);
    buffer_free(&changed);
    buffer_free(&text);
    buffer_free(&diff);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, compares, 0, COUNT_OF(comparisons));
    tcase_add_test(tests, compares_a_start);
    tcase_add_loop_test(tests, any_before_many_repeated_lines_is_found, 0, 4);
    tcase_add_test(tests, any_change_to_the_expected_output_fails_and_shows_in_the_diff);
}

#include "transcript/diff.h"
#include "support/transcripts.h"

#define SIDE_NAMES "--- expected\n+++ actual\n"

static char *printed_diff(const char *body, struct span actual, enum diff_form form)
{
    struct buffer storage = {0};
    struct buffer diff = {0};
    struct buffer shown = {0};
    struct transcript transcript = read_body(&storage, body);
    const struct expectation expected = transcript_expectation(&transcript, 0);
    diff_add(&diff, &expected, actual, (struct rules){0});
    diff_print(&shown, buffer_span(&diff), form);
    char *text = copy_span(buffer_span(&shown));
    transcript_free(&transcript);
    buffer_free(&storage);
    buffer_free(&diff);
    buffer_free(&shown);
    return text;
}

/* Without the names of the two sides. */
static char *diff_of(const char *body, struct span actual)
{
    char *whole = printed_diff(body, actual, DIFF_PLAIN);
    char *text = copy_string(whole + strlen(SIDE_NAMES));
    free(whole);
    return text;
}

static const struct {
    const char *body, *actual, *diff;
} diffs[] = {
    {"? a $\n", "a", "@@ -1,1 +1,1 @@\n-? a $\n+? a\n"},
    {"| a\n", "a", "@@ -1,1 +1,1 @@\n-| a\n+? a\n"},
    {"| a b\n", "a\tb\r\n", "@@ -1,1 +1,1 @@\n-| a b\n+| a\\tb\\r$\n"},
    {"| a b\n",
     "a\xc2\xa0"
     "b\n",
     "@@ -1,1 +1,1 @@\n-| a b\n+| a\\xc2\\xa0b\n"},
    {"~ 4 blank lines\n", "\n\n\n", "@@ -1,1 +1,1 @@\n-~ 4 blank lines\n+~ 3 blank lines\n"},
    {"| 1\n| 2\n| 3\n| 4\n| 5\n", "1\n2\n3\n4\n", "@@ -2,4 +2,3 @@\n | 2\n | 3\n | 4\n-| 5\n"},
    {"*\n| hi\n? >\n", "banner\nHi\n>", "@@ -1,3 +1,3 @@\n | banner\n-| hi\n+| Hi\n ? >\n"},
    {"*\n| total 5\n*\n", "banner\nitem\ntotal 6\nbye\n",
     "@@ -1,4 +1,4 @@\n | banner\n | item\n-| total 5\n+| total 6\n | bye\n"},
    {"*\n/ sum [0-9]+\n*\n", "banner\nsum six\nbye\n",
     "@@ -1,3 +1,3 @@\n | banner\n-/ sum [0-9]+\n+| sum six\n | bye\n"},
    {"| a\n| b\n| c\n", "b\nc\nd\n", "@@ -1,3 +1,3 @@\n-| a\n | b\n | c\n+| d\n"},
    {"/ [0-9]\n", "x\n", "@@ -1,1 +1,1 @@\n-/ [0-9]\n+| x\n"},
};

START_TEST(draws_a_diff)
{
    char *diff = diff_of(diffs[_i].body, span_of(diffs[_i].actual));
    ck_assert_str_eq(diff, diffs[_i].diff);
    free(diff);
}
END_TEST

START_TEST(diff_of_a_flood_is_short_and_shows_both_sides)
{
    struct buffer actual = {0};
    for (int i = 0; i < 100000; i++) {
        buffer_print(&actual, "line %d\n", i);
    }
    char *diff = diff_of("| line 0\n| wanted\n", buffer_span(&actual));
    ck_assert_uint_lt(strlen(diff), 1000);
    assert_contains(diff, "-| wanted\n+| line 1\n");
    free(diff);
    buffer_free(&actual);
}
END_TEST

START_TEST(diff_shows_a_change_far_into_a_long_line)
{
    char *body = format_string("| %05000dA\n", 0);
    char *actual = format_string("%05000dB\n", 0);
    char *diff = diff_of(body, span_of(actual));
    ck_assert_uint_lt(strlen(diff), 400);
    assert_contains(diff, "0A\n+| ...0");
    assert_contains(diff, "0B\n");
    free(diff);
    free(actual);
    free(body);
}
END_TEST

static void add_numbers(struct buffer *out, const char *mark, int count)
{
    for (int i = 0; i < count; i++) {
        buffer_print(out, "%s%d\n", mark, i);
    }
}

START_TEST(line_beside_any_is_paired_however_much_that_covers)
{
    static const int counts[] = {2, 400, 200000};
    struct buffer actual = {0};
    add_numbers(&actual, "", counts[_i]);
    buffer_add_text(&actual, "Header\nTotal: 6\n");
    char *last = diff_of("*\n| Header\n| Total: 5\n", buffer_span(&actual));
    assert_contains(last, " | Header\n-| Total: 5\n+| Total: 6\n");
    add_numbers(&actual, "", counts[_i]);
    char *middle = diff_of("*\n| Total: 5\n*\n", buffer_span(&actual));
    assert_contains(middle, " | Header\n-| Total: 5\n+| Total: 6\n | 0\n");
    free(last);
    free(middle);
    buffer_free(&actual);
}
END_TEST

START_TEST(change_far_after_any_is_found)
{
    struct buffer body = {0};
    struct buffer actual = {0};
    buffer_add_text(&body, "*\n");
    add_numbers(&body, "| ", 5000);
    buffer_add_text(&body, "| Total: 5\n");
    buffer_add_text(&actual, "banner\n");
    add_numbers(&actual, "", 5000);
    buffer_add_text(&actual, "Total: 6\n");
    char *diff = diff_of(buffer_string(&body), buffer_span(&actual));
    ck_assert_str_eq(
        diff, "@@ -4999,4 +4999,4 @@\n | 4997\n | 4998\n | 4999\n-| Total: 5\n+| Total: 6\n");
    free(diff);
    buffer_free(&body);
    buffer_free(&actual);
}
END_TEST

START_TEST(broken_ban_is_shown_with_its_line)
{
    struct buffer storage = {0};
    struct buffer diff = {0};
    struct transcript transcript = read_body(&storage, "*\n- [Ww]in\n");
    const struct expectation expected = transcript_expectation(&transcript, 0);
    const struct difference first =
        diff_add(&diff, &expected, span_of("a\nYou win!\n"), (struct rules){0});
    struct buffer shown = {0};
    diff_print(&shown, buffer_span(&diff), DIFF_PLAIN);
    assert_span(buffer_span(&shown),
                "no line may hold a match of '[Ww]in', but this one does:\n+| You win!\n");
    ck_assert_uint_eq(first.pattern->line, 3);
    buffer_free(&shown);
    transcript_free(&transcript);
    buffer_free(&storage);
    buffer_free(&diff);
}
END_TEST

/* Lists each difference, and accepts those that print "ok". */
static bool list_difference(void *list, struct span expected, struct span actual)
{
    buffer_print(list, "[%.*s%s%.*s]", SPAN_SHOWN(expected), "=>", SPAN_SHOWN(actual));
    return span_is(actual, "| ok\n");
}

static const struct {
    const char *body, *actual;
    unsigned ignore;
    const char *differences;
    bool agrees;
} acceptances[] = {
    {"| a\n| b\n? c\n", "a\nok\nc", 0, "[| b\n=>| ok\n]", true},
    {"| one\n| two\n", "One\nTwo\n", 0, "[| one\n=>| One\n][| two\n=>| Two\n]", false},
    {"| a\n", "x\ny\na\nok\n", 0, "[=>| x\n| y\n][=>| ok\n]", false},
    {"| a\n/ b\n~ 3 blank lines\n", "a\n", 0, "[/ b\n~ 3 blank lines\n=>]", false},
    {"| a b\n| c\n| d\n", "a\nb\nc\nok\n", IGNORE_LINE_BREAKS, "[| d\n=>| ok\n]", true},
    {"| a\n/ b\n", "a\n", IGNORE_LOOSE, "[/ b\n=>]", false},
};

START_TEST(asks_about_the_smallest_differences)
{
    struct buffer storage = {0};
    struct buffer list = {0};
    struct transcript transcript = read_body(&storage, acceptances[_i].body);
    struct alignment alignment =
        align(transcript_expectation(&transcript, 0), span_of(acceptances[_i].actual),
              (struct rules){acceptances[_i].ignore, 0});
    alignment_accept(&alignment, DIFFERENCE_SMALLEST, list_difference, &list);
    assert_span(buffer_span(&list), acceptances[_i].differences);
    ck_assert(!alignment.is_partial);
    ck_assert((alignment_first_difference(&alignment) == NULL) == acceptances[_i].agrees);
    alignment_free(&alignment);
    transcript_free(&transcript);
    buffer_free(&storage);
    buffer_free(&list);
}
END_TEST

static const struct {
    const char *body, *actual, *rows;
} markings[] = {
    {"| total 5\n", "total 6\n", "-| total 5\n+| total 6\n         ^\n"},
    {"| X O X O\n", "X X O O\n", "-| X O X O\n+| X X O O\n     ^ ^\n"},
    {"| it lists them\n", "it list them\n", "-| it lists them\n+| it list them\n          ^\n"},
    {"| a\n", "a", "-| a\n+? a\n ^\n"},
    {"| a b\n",
     "a\xc2"
     "b\n",
     "-| a b\n+| a\\xc2b\n    ^^^^\n"},
    {"| \xe5\xae\xbd 1\n", "\xe5\xae\xbd 2\n", "-| \xe5\xae\xbd 1\n+| \xe5\xae\xbd 2\n      ^\n"},
    {"| banner text\n| Sum: 1\n", "Sum: 2\n", "-| banner text\n-| Sum: 1\n+| Sum: 2\n        ^\n"},
    {"| You lose\n", "Wrong guess\n", "-| You lose\n+| Wrong guess\n"},
    {"| banner\n| Sum: 1\n", "Sum: 2\nbye now\n",
     "-| banner\n-| Sum: 1\n+| Sum: 2\n        ^\n+| bye now\n"},
    {"/ a b\n", "a c\n", "-/ a b\n+| a c\n"},
};

START_TEST(marks_the_characters_that_differ)
{
    char *diff = printed_diff(markings[_i].body, span_of(markings[_i].actual), DIFF_CARETS);
    assert_contains(diff, SIDE_NAMES "@@ ");
    ck_assert_str_eq(strstr(diff, "@@\n") + strlen("@@\n"), markings[_i].rows);
    free(diff);
}
END_TEST

START_TEST(marks_both_sides_in_colour)
{
    char *diff = printed_diff("| same\n| a 5\n", span_of("same\na 6\n"), DIFF_COLORED);
    assert_contains(diff, "\n | same\n\033[31m-| a \033[m\033[7;31m5\033[m\n"
                          "\033[32m+| a \033[m\033[7;32m6\033[m\n");
    free(diff);
}
END_TEST

START_TEST(shows_both_screens_whole_with_the_cells_that_differ)
{
    char *diff =
        printed_diff("screen: 20x12\n/ [0-9:]+\n~ 3 blank lines\n| 1\n| 2\n| 3\n| 4\n| 5\n| 6\n| "
                     "\xe5\xae\xbd abc\n",
                     span_of("12:00\n\n\n\n1\n2\n3\n4\n5\n6\n\xe5\xae\xbd  abc\n"), DIFF_CARETS);
#define SAME_ROWS " | 12:00\n |\n |\n |\n | 1\n | 2\n | 3\n | 4\n | 5\n | 6\n"
    ck_assert_str_eq(diff, "@@ the expected screen @@\n" SAME_ROWS "-| \xe5\xae\xbd abc\n"
                           "@@ the actual screen @@\n" SAME_ROWS "+| \xe5\xae\xbd  abc\n"
                           "      ^^^^\n");
    free(diff);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, shows_both_screens_whole_with_the_cells_that_differ);
    tcase_add_loop_test(tests, draws_a_diff, 0, COUNT_OF(diffs));
    tcase_add_test(tests, diff_of_a_flood_is_short_and_shows_both_sides);
    tcase_add_test(tests, diff_shows_a_change_far_into_a_long_line);
    tcase_add_loop_test(tests, line_beside_any_is_paired_however_much_that_covers, 0, 3);
    tcase_add_test(tests, change_far_after_any_is_found);
    tcase_add_test(tests, broken_ban_is_shown_with_its_line);
    tcase_add_loop_test(tests, asks_about_the_smallest_differences, 0, COUNT_OF(acceptances));
    tcase_add_loop_test(tests, marks_the_characters_that_differ, 0, COUNT_OF(markings));
    tcase_add_test(tests, marks_both_sides_in_colour);
}

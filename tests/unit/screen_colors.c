#include "support/transcripts.h"
#include "tools/grade/html.h"
#include "transcript/diff.h"

START_TEST(page_paints_each_screen_in_its_own_colours)
{
    struct buffer page = {0};
    struct buffer storage = {0};
    struct buffer diff = {0};
    struct transcript transcript =
        read_body(&storage, "screen: 20x2 styles\n"
                            "| \xe5\xae\xbd<b\n"
                            "| F.\n"
                            "| -- row 1, columns 3-4: bold colour-208 on #010203\n"
                            "| -- row 2, column 1: bright-red\n");
    const struct expectation expected = transcript_expectation(&transcript, 0);
    diff_add(&diff, &expected,
             span_of("\xe5\xae\xbd<b\n"
                     ".F\n"
                     "-- row 2, column 2: reverse \"><script>\n"),
             (struct rules){0});
    html_add_diff(&page, buffer_span(&diff), span_of(""));
    const char *text = buffer_string(&page);
    assert_contains(text,
                    "\xe5\xae\xbd<span "
                    "style=\"font-weight:bold;color:#ff8700;background:#010203\">&lt;b</span>\n");
    assert_contains(text,
                    "<mark><span style=\"color:#ff0000;background:#111111\">F</span>.</mark>");
    assert_contains(text,
                    "<mark>.<span style=\"color:#111111;background:#dddddd\">F</span></mark>");
    assert_contains(text, "\xe5\xae\xbd&lt;b\n");
    ck_assert_ptr_null(strstr(text, "<script>"));
    transcript_free(&transcript);
    buffer_free(&storage);
    buffer_free(&diff);
    buffer_free(&page);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, page_paints_each_screen_in_its_own_colours);
}

/* JUnit XML. Every time is 0, so that the same run gives the same bytes: some readers need one. */
#include "harness/report_format.h"
#include "util/text.h"

static void add_counts(struct buffer *out, const char *element, const struct report_totals *totals)
{
    buffer_print(
        out, "<%s name=\"gamehost\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"0\">\n",
        element, totals->passed + totals->failed, totals->failed - totals->unusable,
        totals->unusable);
}

static void open_report(struct buffer *out, const struct report_totals *totals)
{
    buffer_add_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    add_counts(out, "testsuites", totals);
    add_counts(out, "testsuite", totals);
}

static void add_line(struct buffer *out, struct span line)
{
    add_markup_text(out, line);
    buffer_add_byte(out, '\n');
}

static void add_failure(struct buffer *out, const struct result *result)
{
    const char *element = result->verdict == VERDICT_UNUSABLE ? "error" : "failure";
    buffer_print(out, "<%s type=\"%s\" message=\"", element, verdict_name(result->verdict));
    add_markup_text(out, result->texts[RESULT_MESSAGE]);
    buffer_add_text(out, "\">");
    add_explanation(out, result, add_line);
    buffer_print(out, "</%s>", element);
}

static void add(struct buffer *out, const struct report_totals *totals, const struct result *result)
{
    (void)totals;
    buffer_add_text(out, "  <testcase classname=\"gamehost\" name=\"");
    add_markup_text(out, result->texts[RESULT_NAME]);
    buffer_add_text(out, "\" time=\"0\">");
    if (!verdict_is_pass(result->verdict)) {
        add_failure(out, result);
    } else if (result->texts[RESULT_WARNINGS].length > 0) {
        buffer_add_text(out, "<system-err>");
        add_explanation(out, result, add_line);
        buffer_add_text(out, "</system-err>");
    }
    buffer_add_text(out, "</testcase>\n");
}

static void close_report(struct buffer *out, const struct report_totals *totals)
{
    (void)totals;
    buffer_add_text(out, "</testsuite>\n</testsuites>\n");
}

const struct format junit_format = {.name = "junit",
                                    .opens_with_totals = true,
                                    .open = open_report,
                                    .add = add,
                                    .close = close_report};

/* The Test Anything Protocol, in version 13: prove rejects 14. */
#include "harness/report_format.h"
#include "util/text.h"

static void open_report(struct buffer *out, const struct report_totals *totals)
{
    (void)totals;
    buffer_add_text(out, "TAP version 13\n");
}

static void add_comment(struct buffer *out, struct span line)
{
    buffer_add_text(out, "# ");
    buffer_add(out, line);
    buffer_add_byte(out, '\n');
}

static void add(struct buffer *out, const struct report_totals *totals, const struct result *result)
{
    buffer_print(out, "%sok %zu - ", verdict_is_pass(result->verdict) ? "" : "not ",
                 totals->passed + totals->failed);
    /* An unescaped "# TODO" in a title would turn a failure into a pass. */
    add_backslashed(out, result->texts[RESULT_NAME], '#');
    buffer_add_text(out, result->verdict == VERDICT_UPDATED ? "\n# updated\n" : "\n");
    add_explanation(out, result, add_comment);
}

static void close_report(struct buffer *out, const struct report_totals *totals)
{
    buffer_print(out, "1..%zu\n", totals->passed + totals->failed);
}

const struct format tap_format = {
    .name = "tap", .open = open_report, .add = add, .close = close_report};

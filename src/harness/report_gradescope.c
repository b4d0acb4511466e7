/* The results.json of a Gradescope autograder. */
#include "harness/report_format.h"
#include "util/text.h"

/* A result's text is visible UTF-8 already, so only quotes and backslashes need an escape. */
static void add_json_text(struct buffer *out, struct span text)
{
    add_backslashed(out, text, '"');
}

static void add_line(struct buffer *out, struct span line)
{
    add_json_text(out, line);
    buffer_add_text(out, "\\n");
}

static void add_repeat(struct buffer *out, struct span lines)
{
    buffer_add_text(out, lines.length > 0 ? "\\nTo repeat it:\\n" : "");
    while (lines.length > 0) {
        add_line(out, span_take(&lines, '\n'));
    }
}

static void open_report(struct buffer *out, const struct report_totals *totals)
{
    (void)totals;
    buffer_add_text(out, "{\"tests\": [");
}

static void add(struct buffer *out, const struct report_totals *totals, const struct result *result)
{
    const bool is_pass = verdict_is_pass(result->verdict);
    buffer_add_text(out, totals->passed + totals->failed > 1 ? ",\n" : "\n");
    buffer_add_text(out, "  {\"name\": \"");
    add_json_text(out, result->texts[RESULT_NAME]);
    buffer_print(out, "\", \"status\": \"%s\", \"score\": %.12g, \"max_score\": %.12g, ",
                 is_pass ? "passed" : "failed", result->earned, result->points);
    buffer_add_text(out, result->is_hidden ? "\"visibility\": \"hidden\", " : "");
    buffer_add_text(out, "\"name_format\": \"text\", \"output_format\": \"text\", \"output\": \"");
    if (!result->is_hidden) {
        add_explanation(out, result, add_line);
        add_repeat(out, result->texts[RESULT_REPEAT]);
    }
    buffer_add_text(out, "\"}");
}

static void close_report(struct buffer *out, const struct report_totals *totals)
{
    buffer_print(out, "\n], \"score\": %.12g, \"output\": \"%zu passed, %zu failed\"}\n",
                 totals->score, totals->passed, totals->failed);
}

const struct format gradescope_format = {
    .name = "gradescope", .open = open_report, .add = add, .close = close_report};

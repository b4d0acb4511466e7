/* The text report: silent on a pass, and one paragraph for each failure. */
#include "harness/report_format.h"
#include "transcript/highlight.h"

#define BOLD "1"
#define BOLD_RED "1;31"
#define GREEN "32"
#define CYAN "36"

static void add_in(struct buffer *out, const struct report_totals *totals, const char *color,
                   struct span text)
{
    const bool is_colored = totals->is_colored && color;
    if (is_colored) {
        buffer_print(out, "\033[%sm", color);
    }
    buffer_add(out, text);
    buffer_add_text(out, is_colored ? "\033[m" : "");
}

static void add(struct buffer *out, const struct report_totals *totals, const struct result *result)
{
    if (result->verdict == VERDICT_PASSED) {
        return;
    }
    const bool is_update = result->verdict == VERDICT_UPDATED;
    add_in(out, totals, is_update ? CYAN : BOLD_RED,
           span_of(is_update                           ? "updated "
                   : result->verdict == VERDICT_NEARLY ? "NEARLY "
                                                       : "FAIL "));
    add_in(out, totals, is_update ? NULL : BOLD, result->texts[RESULT_NAME]);
    buffer_add_byte(out, '\n');
    if (is_update) {
        return;
    }
    buffer_add(out, result->texts[RESULT_MESSAGE]);
    buffer_add_byte(out, '\n');
    highlight_for_terminal(out, result->texts[RESULT_DETAIL], totals->is_colored);
    buffer_add_byte(out, '\n');
}

static void close_report(struct buffer *out, const struct report_totals *totals)
{
    struct buffer line = {0};
    buffer_print(&line, "%zu passed, %zu failed", totals->passed, totals->failed);
    add_in(out, totals, totals->failed > 0 ? BOLD_RED : GREEN, buffer_span(&line));
    buffer_add_byte(out, '\n');
    buffer_free(&line);
}

const struct format text_format = {.name = "text", .add = add, .close = close_report};

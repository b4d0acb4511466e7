/* One page that needs no other file and no script: a grid of verdicts, each failure a link to its
 * diff below. */
#include "grade/sheets/sheet.h"
#include "util/text.h"

static const char head[] =
    "<!DOCTYPE html>\n"
    "<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>Marks</title>\n<style>\n"
    ":root { color-scheme: light dark; --rule: #8884; --soft: #8881; --dim: #656d76;\n"
    "  --good: #116329; --bad: #b3202c; --near: #7d5700; }\n"
    "@media (prefers-color-scheme: dark) {\n"
    "  :root { --dim: #9ba3ad; --good: #63d17b; --bad: #ff8d85; --near: #e3b341; } }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; padding: 0 1rem;\n"
    "  max-width: 70rem; }\n"
    "h2 { border-top: 1px solid var(--rule); margin-top: 2rem; padding-top: 1rem; }\n"
    "h2, h3, p, li { overflow-wrap: anywhere; }\n"
    "h3 { font-size: 1em; margin: 1.2rem 0 0; }\n"
    "h3 + p { margin: .2rem 0; }\n"
    "small, tfoot, .hunk { color: var(--dim); font-weight: normal; }\n"
    "a { color: inherit; }\n"
    ".grid { overflow-x: auto; }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums; }\n"
    "th, td { border-bottom: 1px solid var(--rule); padding: .3rem .7rem; text-align: left;\n"
    "  white-space: nowrap; }\n"
    "tbody tr:hover, :target { background: var(--soft); }\n"
    "pre { background: var(--soft); border-radius: 6px; margin: .4rem 0; padding: .7rem;\n"
    "  overflow-x: auto; font-size: 13px; }\n"
    ".good { color: var(--good); } .bad { color: var(--bad); } .near { color: var(--near); }\n"
    "</style>\n</head>\n<body>\n<h1>Marks</h1>\n";

static const char legend[] =
    "<p><small>In a diff, <code>|</code> starts a line and <code>?</code> a prompt with no newline;"
    " <code>$</code> follows white space at the end of one.</small></p>\n";

static const char *class_of_verdict(enum verdict verdict)
{
    return verdict == VERDICT_PASSED ? "good" : verdict == VERDICT_WHITE_SPACE ? "near" : "bad";
}

/* As in the grid, green is what is right: here, what was expected. */
static const char *class_of_diff_line(struct span line)
{
    const char *mark = line.length > 0 ? line.bytes : " ";
    return *mark == '-' ? "good" : *mark == '+' ? "bad" : *mark == '@' ? "hunk" : NULL;
}

static void add_element(struct buffer *out, const char *opening, struct span text,
                        const char *closing)
{
    buffer_add_text(out, opening);
    add_markup_text(out, text);
    buffer_add_text(out, closing);
}

static void add_score(struct buffer *out, const struct class_totals *totals,
                      const struct mark *mark)
{
    add_points(out, mark->points);
    buffer_add_text(out, " of ");
    add_points(out, totals->rubric->total);
}

static bool has_warnings(const struct result *result)
{
    return result->texts[RESULT_WARNINGS].length > 0;
}

static bool has_details(const struct mark *mark)
{
    bool is_warned = has_warnings(&mark->build);
    for (size_t i = 0; i < mark->count; i++) {
        is_warned |= has_warnings(&mark->results[i]);
    }
    return is_warned || mark->passes < mark->count;
}

static void open_page(struct buffer *out, const struct class_totals *totals)
{
    const struct rubric *rubric = totals->rubric;
    buffer_add_text(out, head);
    buffer_add_text(out, "<ol>\n");
    for (size_t i = 0; i < rubric->count; i++) {
        add_element(out, "<li>", span_of(rubric->items[i].name), " <small>(");
        add_points(out, rubric->items[i].points);
        buffer_print(out, " point%s)</small></li>\n", rubric->items[i].points == 1 ? "" : "s");
    }
    buffer_add_text(out, "</ol>\n<div class=\"grid\"><table>\n"
                         "<thead><tr><th>Submission</th><th>Points</th>");
    for (size_t i = 0; i < rubric->count; i++) {
        add_element(out, "<th title=\"", span_of(rubric->items[i].name), "\">");
        buffer_print(out, "%zu</th>", i + 1);
    }
    buffer_add_text(out, "</tr></thead>\n<tbody>\n");
}

static void add_cell(struct buffer *out, size_t row, const struct mark *mark, size_t index)
{
    const enum verdict verdict = mark->results[index].verdict;
    buffer_print(out, "<td class=\"%s\">", class_of_verdict(verdict));
    if (verdict == VERDICT_PASSED) {
        buffer_print(out, "%s</td>", verdict_name(verdict));
    } else {
        buffer_print(out, "<a href=\"#s%zu-%zu\">%s</a></td>", row,
                     mark_was_built(mark) ? index + 1 : 0, verdict_name(verdict));
    }
}

static void add_row(struct buffer *out, const struct class_totals *totals, const struct mark *mark)
{
    if (has_details(mark)) {
        buffer_print(out, "<tr><th scope=\"row\"><a href=\"#s%zu\">", totals->graded);
        add_element(out, "", mark->name, "</a></th><td>");
    } else {
        add_element(out, "<tr><th scope=\"row\">", mark->name, "</th><td>");
    }
    add_score(out, totals, mark);
    buffer_add_text(out, "</td>");
    for (size_t i = 0; i < mark->count; i++) {
        add_cell(out, totals->graded, mark, i);
    }
    buffer_add_text(out, "</tr>\n");
}

static void close_rows(struct buffer *out, const struct class_totals *totals)
{
    buffer_add_text(out, "</tbody>\n<tfoot><tr><td colspan=\"2\">Passed by</td>");
    for (size_t i = 0; i < totals->rubric->count; i++) {
        buffer_print(out, "<td>%zu</td>", totals->passes[i]);
    }
    buffer_add_text(out, "</tr></tfoot>\n</table></div>\n<p>");
    add_class_summary(out, totals);
    buffer_add_text(out, ".</p>\n");
    buffer_add_text(out, totals->perfect < totals->graded ? legend : "");
}

static void add_listing(struct buffer *out, struct span text, bool is_diff)
{
    buffer_add_text(out, "<pre>");
    while (text.length > 0) {
        const struct span line = span_take(&text, '\n');
        const char *style = is_diff ? class_of_diff_line(line) : NULL;
        if (style) {
            buffer_print(out, "<span class=\"%s\">", style);
        }
        add_element(out, "", line, style ? "</span>\n" : "\n");
    }
    buffer_add_text(out, "</pre>\n");
}

/* Number 0 is the build. */
static void add_result(struct buffer *out, size_t row, size_t number, const struct result *result)
{
    if (result->verdict != VERDICT_PASSED) {
        buffer_print(out, "<h3 id=\"s%zu-%zu\"><span class=\"%s\">%s</span> ", row, number,
                     class_of_verdict(result->verdict), verdict_name(result->verdict));
        add_element(out, "", result->texts[RESULT_NAME], "</h3>\n");
        add_element(out, "<p>", result->texts[RESULT_MESSAGE], "</p>\n");
    }
    if (result->texts[RESULT_DETAIL].length > 0) {
        add_listing(out, result->texts[RESULT_DETAIL], number > 0);
    }
    for (struct span rest = result->texts[RESULT_WARNINGS]; rest.length > 0;) {
        add_element(out, "<p class=\"near\">Warning: ", span_take(&rest, '\n'), "</p>\n");
    }
}

static void add_details(struct buffer *out, const struct class_totals *totals,
                        const struct mark *mark)
{
    if (!has_details(mark)) {
        return;
    }
    buffer_print(out, "<h2 id=\"s%zu\">", totals->graded);
    add_element(out, "", mark->name, " <small>");
    add_score(out, totals, mark);
    buffer_add_text(out, "</small></h2>\n");
    add_result(out, totals->graded, 0, &mark->build);
    for (size_t i = 0; mark_was_built(mark) && i < mark->count; i++) {
        add_result(out, totals->graded, i + 1, &mark->results[i]);
    }
}

static void close_page(struct buffer *out, const struct class_totals *totals)
{
    (void)totals;
    buffer_add_text(out, "</body>\n</html>\n");
}

const struct sheet html_sheet = {open_page, add_row, close_rows, add_details, close_page};

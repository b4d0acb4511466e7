/* --html: what the class has in common, then a grid of verdicts that link to their diffs. */
#include "harness/wordings.h"
#include "tools/grade/html.h"
#include "tools/grade/sheet.h"
#include "transcript/diff.h"
#include "util/text.h"

#include <stdlib.h>

#define DIFFERENCES_SHOWN 8
#define DIGITS "0123456789"

/* A test is suspect if at most one in five pass it, of at least three that were built. */
#define SUSPECT_ONE_IN 5
#define SUSPECT_FEWEST_BUILT 3

/* The grid scrolls under its headings, and a submission's diffs are laid out only once in view. */
static const char style[] =
    "body { max-width: 80rem; }\n"
    ".common { display: grid; gap: 0 1rem; margin-top: -.4rem;\n"
    "  grid-template-columns: repeat(auto-fill, minmax(min(100%, 26rem), 1fr)); }\n"
    ".common > div { min-width: 0; } .common p { margin: .6rem 0 0; }\n"
    ".grid { overflow: auto; max-height: 85vh; width: fit-content; max-width: 100%; }\n"
    ".grid table { border-collapse: separate; border-spacing: 0; white-space: nowrap; }\n"
    ".grid th { position: sticky; background: Canvas; }\n"
    ".grid thead th { top: 0; z-index: 1; } .grid th:first-child { left: 0; }\n"
    ".grid thead th:first-child { z-index: 2; }\n"
    ".grid tbody th { font-weight: normal; max-width: min(20rem, 36vw); overflow: hidden;\n"
    "  text-overflow: ellipsis; }\n"
    ".grid td[title], .grid th[title] { padding: 0; text-align: center; min-width: 1.7rem; }\n"
    ".grid th[title] { font-size: .8rem; }\n"
    ".grid td a { display: block; padding: .3rem 0; text-decoration: none; }\n"
    ".grid td.bad { background: #e5484d26; } .grid td.near { background: #e3b34133; }\n"
    "tbody tr:hover, h3:target { background: var(--soft); }\n"
    "section { content-visibility: auto; contain-intrinsic-size: auto 40rem; }\n";

static const char legend[] =
    "<p><small>In a diff, <span class=\"expected\">- is what was expected</span> and "
    "<span class=\"actual\">+ is what came</span>. <code>|</code> starts a line and <code>?</code> "
    "a"
    " prompt with no newline; <code>$</code> follows white space at the end of one.</small></p>\n";

static bool is_suspect(const struct class_totals *totals, size_t index)
{
    return totals->built >= SUSPECT_FEWEST_BUILT &&
           totals->passes[index] * SUSPECT_ONE_IN <= totals->built;
}

static void add_suspect_tests(struct buffer *out, const struct class_totals *totals)
{
    const char *heading = "<h2>Tests that nearly everyone fails</h2>\n"
                          "<p>Check these first: it is often the test that is wrong.</p>\n<ul>\n";
    for (size_t i = 0; i < totals->rubric->count; i++) {
        if (is_suspect(totals, i)) {
            buffer_print(out, "%s<li>Test %zu, ", heading, i + 1);
            html_add(out, "", span_of(totals->rubric->items[i].name), " <small>");
            buffer_print(out, "passed by %zu of the %zu that were built</small></li>\n",
                         totals->passes[i], totals->built);
            heading = "";
        }
    }
    buffer_add_text(out, heading[0] ? "" : "</ul>\n");
}

static void add_difference(struct buffer *out, const struct wording *wording, bool shows_decision)
{
    buffer_print(out, "<div><p><strong>%zu submission%s</strong>, %zu test%s%s%s <small>",
                 wording->submissions, plural(wording->submissions), wording->tests,
                 plural(wording->tests), shows_decision ? ": " : "",
                 shows_decision ? decision_name(wording->decision) : "");
    html_add(out, "<br>first in ", span_of(wording->first), "");
    html_add(out, "<br>input: ", span_of(wording->input), "");
    html_add(out, "<br>who: ", buffer_span(&wording->who), "</small></p>\n");
    if (wording->may_be_chance) {
        html_add(out, "<p class=\"near\">Here ", span_of(CHANCE_ADVICE), ".</p>\n");
    }
    struct buffer lines = {0};
    add_visible_lines(&lines, span_of(wording->lines));
    struct buffer diff = {0};
    diff_add_difference(&diff, buffer_span(&lines));
    html_add_diff(out, buffer_span(&diff), span_of(""));
    buffer_free(&diff);
    buffer_free(&lines);
    buffer_add_text(out, "</div>\n");
}

static bool differ_only_in_numbers(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, DIGITS);
        b += strspn(b, DIGITS);
        if (*a != *b || *a == '\0') {
            return *a == *b;
        }
    }
}

/* One wrong sum gives a difference in every turn, and would crowd out all others. */
static bool is_like_any(const struct wording *wording, const struct wording *const *shown,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (differ_only_in_numbers(wording->lines, shown[i]->lines)) {
            return true;
        }
    }
    return false;
}

static void add_common_differences(struct buffer *out, const struct check_settings *settings)
{
    const struct wording **common = wordings_most_common(settings->wordings);
    const struct wording *shown[DIFFERENCES_SHOWN];
    size_t shown_count = 0;
    size_t count = 0;
    for (const struct wording **at = common; *at; at++) {
        const bool is_open =
            (*at)->decision != DECISION_ACCEPT && (*at)->decision != DECISION_DEDUCT;
        count += is_open;
        if (is_open && shown_count < DIFFERENCES_SHOWN && !is_like_any(*at, shown, shown_count)) {
            buffer_add_text(out, shown_count > 0 ? ""
                                                 : "<h2>The most common differences</h2>\n"
                                                   "<div class=\"common\">\n");
            add_difference(out, *at, settings->wordings_path != NULL);
            shown[shown_count++] = *at;
        }
    }
    if (count > 0) {
        buffer_print(out, "</div>\n<p><small>%zu of %zu shown. %s</small></p>\n%s", shown_count,
                     count,
                     settings->wordings_path
                         ? "Accept or reject each in the file of <code>--wordings</code>."
                         : "<code>--wordings=FILE</code> lets you accept one for the whole class.",
                     legend);
    }
    free(common);
}

static void add_findings(struct buffer *out, const struct explore *explore)
{
    const struct finding *finding = NULL;
    buffer_add_text(out, "<h2>Missing tests</h2>\n<p>");
    explore_add_totals(out, explore);
    buffer_add_text(out, ". No mark is changed: move into the tests what the handout "
                         "supports.</p>\n<div class=\"common\">\n");
    for (size_t i = 0; (finding = explore_finding(explore, i)); i++) {
        if (finding->heading) {
            html_add(out, "</div>\n<h3>", span_of(finding->heading),
                     "</h3>\n<div class=\"common\">\n");
        }
        html_add(out, "<div><p><strong>", buffer_span(&finding->title), "</strong> ");
        html_add(out, "<small>", buffer_span(&finding->path), "</small>");
        for (struct span rest = buffer_span(&finding->notes); rest.length > 0;) {
            html_add(out, "<br>\n", span_take(&rest, '\n'), "");
        }
        buffer_add_text(out, "</p>\n");
        html_add_diff(out, finding->failure.texts[RESULT_DIFF],
                      finding->failure.texts[RESULT_DETAIL]);
        buffer_add_text(out, "</div>\n");
    }
    buffer_add_text(out, "</div>\n");
}

static void open_page(struct buffer *out, const struct class_totals *totals)
{
    html_open(out, span_of("Marks"), style);
    buffer_add_text(out, "<p>");
    add_class_summary(out, totals);
    buffer_add_text(out, ".</p>\n");
    add_suspect_tests(out, totals);
    if (totals->explore) {
        add_findings(out, totals->explore);
    }
    add_common_differences(out, &totals->settings->check);
    buffer_add_text(out, "<h2 id=\"class\">The class</h2>\n"
                         "<div class=\"grid\" tabindex=\"0\"><table>\n"
                         "<thead><tr><th>Submission</th><th class=\"number\">Points</th>");
    for (size_t i = 0; i < totals->rubric->count; i++) {
        html_add(out, "<th title=\"", span_of(totals->rubric->items[i].name), "\">");
        buffer_print(out, "%zu</th>", i + 1);
    }
    buffer_add_text(out, "<th>Verdicts</th></tr></thead>\n<tbody>\n");
}

static bool has_details(const struct mark *mark)
{
    bool is_warned = mark->build.texts[RESULT_WARNINGS].length > 0;
    for (size_t i = 0; i < mark->count; i++) {
        is_warned |= mark->results[i].texts[RESULT_WARNINGS].length > 0;
    }
    return is_warned || !mark_is_perfect(mark);
}

static void add_cell(struct buffer *out, size_t row, const struct mark *mark, size_t index)
{
    const enum verdict verdict = mark->results[index].verdict;
    buffer_print(out, "<td class=\"%s\" title=\"%s\">", html_class_of(verdict),
                 verdict_name(verdict));
    if (verdict == VERDICT_PASSED) {
        buffer_print(out, "%s</td>", html_sign_of(verdict));
    } else {
        buffer_print(out, "<a href=\"#s%zu-%zu\">%s</a></td>", row,
                     mark_was_built(mark) ? index + 1 : 0, html_sign_of(verdict));
    }
}

static void add_row(struct buffer *out, const struct class_totals *totals, const struct mark *mark)
{
    buffer_add_text(out, "<tr><th scope=\"row\">");
    if (has_details(mark)) {
        buffer_print(out, "<a href=\"#s%zu\">", totals->graded);
    }
    html_add(out, "", mark->name, has_details(mark) ? "</a>" : "");
    buffer_add_text(out, "</th><td class=\"number\">");
    add_points(out, mark->points);
    buffer_add_text(out, "</td>");
    for (size_t i = 0; i < mark->count; i++) {
        add_cell(out, totals->graded, mark, i);
    }
    buffer_add_text(out, "<td>");
    mark_add_summary(out, mark);
    buffer_add_text(out, "</td></tr>\n");
}

static void close_rows(struct buffer *out, const struct class_totals *totals)
{
    buffer_add_text(out, "</tbody>\n</table></div>\n<h2>The tests</h2>\n<table>\n<thead><tr>"
                         "<th colspan=\"2\">Test</th><th class=\"number\">Points</th>"
                         "<th class=\"number\">Passed by</th></tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < totals->rubric->count; i++) {
        const struct criterion *test = &totals->rubric->items[i];
        buffer_print(out, "<tr><td class=\"number\">%zu</td>", i + 1);
        html_add(out, "<td>", span_of(test->name), test->is_hidden ? " <small>hidden</small>" : "");
        buffer_add_text(out, "</td><td class=\"number\">");
        add_points(out, test->points);
        buffer_print(out, "</td><td class=\"number\">%zu</td></tr>\n", totals->passes[i]);
    }
    buffer_add_text(out, "</tbody>\n</table>\n");
}

/* Number 0 is the build. */
static void add_result(struct buffer *out, size_t row, size_t number, const struct result *result)
{
    if (result->verdict != VERDICT_PASSED) {
        buffer_print(out, "<h3 id=\"s%zu-%zu\"><span class=\"%s\">%s</span> ", row, number,
                     html_class_of(result->verdict), verdict_name(result->verdict));
        html_add(out, "", result->texts[RESULT_NAME], "</h3>\n");
        html_add(out, "<p>", result->texts[RESULT_MESSAGE], "</p>\n");
    }
    if (number > 0) {
        html_add_diff(out, result->texts[RESULT_DIFF], result->texts[RESULT_DETAIL]);
    } else {
        html_add_listing(out, result->texts[RESULT_DETAIL]);
    }
    for (struct span rest = result->texts[RESULT_WARNINGS]; rest.length > 0;) {
        html_add(out, "<p class=\"near\">Warning: ", span_take(&rest, '\n'), "</p>\n");
    }
}

static void add_details(struct buffer *out, const struct class_totals *totals,
                        const struct mark *mark)
{
    if (!has_details(mark)) {
        return;
    }
    buffer_print(out, "<section id=\"s%zu\">\n", totals->graded);
    html_add(out, "<h2>", mark->name, " <small>");
    add_points_of(out, mark->points, totals->rubric->total);
    buffer_add_text(out, " · <a href=\"#class\">the class</a></small></h2>\n");
    html_add_diff(out, buffer_span(&mark->deductions), span_of(""));
    add_result(out, totals->graded, 0, &mark->build);
    for (size_t i = 0; mark_was_built(mark) && i < mark->count; i++) {
        add_result(out, totals->graded, i + 1, &mark->results[i]);
    }
    buffer_add_text(out, "</section>\n");
}

static void close_page(struct buffer *out, const struct class_totals *totals)
{
    (void)totals;
    buffer_add_text(out, HTML_END);
}

const struct sheet class_page_sheet = {
    .opens_with_totals = true,
    .open = open_page,
    .add_row = add_row,
    .close_rows = close_rows,
    .add_details = add_details,
    .close = close_page,
};

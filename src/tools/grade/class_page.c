/* --html: what the class has in common, then a grid of verdicts that link to their diffs. */
#include "harness/wordings.h"
#include "tools/grade/html.h"
#include "tools/grade/pages.h"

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
    "a prompt with no newline; <code>$</code> follows white space at the end of one.</small></p>\n";

/* Each submission's row, and its diffs. */

static bool has_details(const struct mark *mark)
{
    bool is_warned = mark->build.texts[RESULT_WARNINGS].length > 0;
    for (size_t i = 0; i < mark->count; i++) {
        is_warned |= mark->results[i].texts[RESULT_WARNINGS].length > 0;
    }
    return is_warned || !mark_is_perfect(mark);
}

static void add_row(struct buffer *out, size_t row, const struct mark *mark)
{
    if (has_details(mark)) {
        print_markup(out, CLASS_PAGE_ROW "<a href=\"#s%zu\">%s</a>", row, mark->submission->shown);
    } else {
        print_markup(out, CLASS_PAGE_ROW "%s", mark->submission->shown);
    }
    print_markup(out, "</th><td class=\"number\">" POINTS "</td>", mark->points);
    for (size_t i = 0; i < mark->count; i++) {
        const enum verdict verdict = mark->results[i].verdict;
        print_markup(out, "<td class=\"%s\" title=\"%s\">", html_class_of(verdict),
                     verdict_name(verdict));
        if (verdict == VERDICT_PASSED) {
            print_markup(out, "%s</td>", html_sign_of(verdict));
        } else {
            print_markup(out, "<a href=\"#s%zu-%zu\">%s</a></td>", row,
                         mark_was_built(mark) ? i + 1 : 0, html_sign_of(verdict));
        }
    }
    buffer_add_text(out, "<td>");
    mark_add_summary(out, mark);
    buffer_add_text(out, "</td></tr>\n");
}

/* Number 0 is the build. */
static void add_result(struct buffer *out, size_t row, size_t number, const struct result *result)
{
    if (result->verdict != VERDICT_PASSED) {
        print_markup(
            out, "<h3 id=\"s%zu-%zu\"><span class=\"%s\">%s</span> %.*s</h3>\n<p>%.*s</p>\n", row,
            number, html_class_of(result->verdict), verdict_name(result->verdict),
            SPAN_WHOLE(result->texts[RESULT_NAME]), SPAN_WHOLE(result->texts[RESULT_MESSAGE]));
    }
    if (number > 0) {
        html_add_diff(out, result->texts[RESULT_DIFF], result->texts[RESULT_DETAIL]);
    } else {
        html_add_listing(out, result->texts[RESULT_DETAIL]);
    }
    html_add_warnings(out, "Warning: ", result->texts[RESULT_WARNINGS], "");
}

static void add_details(struct buffer *out, size_t row, const struct mark *mark, double total)
{
    print_markup(out, "<section id=\"s%zu\">\n<h2>%s <small>" POINTS " of " POINTS, row,
                 mark->submission->shown, mark->points, total);
    buffer_add_text(out, " · <a href=\"#class\">the class</a></small></h2>\n");
    html_add_diff(out, buffer_span(&mark->deductions), span_of(""));
    add_result(out, row, 0, &mark->build);
    for (size_t i = 0; mark_was_built(mark) && i < mark->count; i++) {
        add_result(out, row, i + 1, &mark->results[i]);
    }
    buffer_add_text(out, "</section>\n");
}

bool class_page_add(struct class_page *page, const struct rubric *rubric, const struct mark *mark)
{
    page->row_count++;
    page->built += mark_was_built(mark);
    for (size_t i = 0; i < mark->count; i++) {
        page->passes[i] += mark->results[i].verdict == VERDICT_PASSED;
    }

    SCOPED(buffer) text = {0};
    if (has_details(mark)) {
        add_details(&text, page->row_count, mark, rubric->total);
        spool_add(&page->details, buffer_span(&text));
        buffer_clear(&text);
    }
    add_row(&text, page->row_count, mark);
    return spool_add(&page->rows, buffer_span(&text));
}

/* What the class has in common. */

static void add_suspect_tests(struct buffer *out, const struct class_page *page,
                              const struct rubric *rubric)
{
    SCOPED(buffer) items = {0};
    for (size_t i = 0; page->built >= SUSPECT_FEWEST_BUILT && i < rubric->count; i++) {
        if (page->passes[i] * SUSPECT_ONE_IN <= page->built) {
            print_markup(
                &items,
                "<li>Test %zu, %s <small>passed by %zu of the %zu that were built</small></li>\n",
                i + 1, rubric->items[i].name, page->passes[i], page->built);
        }
    }
    if (items.length > 0) {
        buffer_add_text(out, "<h2>Tests that nearly everyone fails</h2>\n"
                             "<p>Check these first: it is often the test that is wrong.</p>\n");
        buffer_print(out, "<ul>\n%s</ul>\n", buffer_string(&items));
    }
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
            print_markup(out, "</div>\n<h3>%s</h3>\n<div class=\"common\">\n", finding->heading);
        }
        print_markup(out, "<div><p><strong>%.*s</strong> <small>%.*s</small>",
                     SPAN_WHOLE(finding->title), SPAN_WHOLE(buffer_span(&finding->path)));
        for (struct span rest = buffer_span(&finding->notes); rest.length > 0;) {
            buffer_add_text(out, "<br>\n");
            add_markup_text(out, span_take(&rest, '\n'));
        }
        buffer_add_text(out, "</p>\n");
        html_add_diff(out, finding->failure.texts[RESULT_DIFF],
                      finding->failure.texts[RESULT_DETAIL]);
        buffer_add_text(out, "</div>\n");
    }
    buffer_add_text(out, "</div>\n");
}

static void add_difference(struct buffer *out, const struct wording *wording, bool shows_decision)
{
    print_markup(out, "<div><p><strong>%zu submission%s</strong>, %zu test%s", wording->submissions,
                 plural(wording->submissions), wording->tests, plural(wording->tests));
    if (shows_decision) {
        print_markup(out, ": %s", decision_name(wording->decision));
    }
    print_markup(out, " <small><br>first in %s<br>input: %s<br>who: %.*s</small></p>\n",
                 wording->first, wording->input, SPAN_WHOLE(buffer_span(&wording->who)));
    if (wording->may_be_chance) {
        html_add_warnings(out, "Here ", span_of(CHANCE_ADVICE), ".");
    }
    SCOPED(buffer) lines = {0};
    SCOPED(buffer) diff = {0};
    add_visible_lines(&lines, span_of(wording->lines));
    diff_add_difference(&diff, buffer_span(&lines));
    html_add_diff(out, buffer_span(&diff), span_of(""));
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

static void add_common_differences(struct buffer *out, const struct check_settings *settings)
{
    SCOPED_FREE const struct wording **common = wordings_most_common(settings->wordings);
    const struct wording *shown[DIFFERENCES_SHOWN];
    size_t shown_count = 0;
    size_t count = 0;
    for (const struct wording **at = common; *at; at++) {
        if ((*at)->decision == DECISION_ACCEPT || (*at)->decision == DECISION_DEDUCT) {
            continue;
        }
        if (count++ == 0) {
            buffer_add_text(out, "<h2>The most common differences</h2>\n<div class=\"common\">\n");
        }
        /* One wrong sum gives a difference in every turn, and would crowd out all others. */
        bool is_shown = shown_count < DIFFERENCES_SHOWN;
        for (size_t i = 0; is_shown && i < shown_count; i++) {
            is_shown = !differ_only_in_numbers((*at)->lines, shown[i]->lines);
        }
        if (is_shown) {
            add_difference(out, *at, settings->wordings_path != NULL);
            shown[shown_count++] = *at;
        }
    }
    if (count == 0) {
        return;
    }
    const char *advice =
        settings->wordings_path
            ? "Accept or reject each in the file of <code>--wordings</code>."
            : "<code>--wordings=FILE</code> lets you accept one for the whole class.";
    buffer_print(out, "</div>\n<p><small>%zu of %zu shown. %s</small></p>\n%s", shown_count, count,
                 advice, legend);
}

/* The page as a whole. */

static void open_grid(struct buffer *out, const struct rubric *rubric)
{
    buffer_add_text(out, "<h2 id=\"class\">The class</h2>\n"
                         "<div class=\"grid\" tabindex=\"0\"><table>\n"
                         "<thead><tr><th>Submission</th><th class=\"number\">Points</th>");
    for (size_t i = 0; i < rubric->count; i++) {
        print_markup(out, "<th title=\"%s\">%zu</th>", rubric->items[i].name, i + 1);
    }
    buffer_add_text(out, "<th>Verdicts</th></tr></thead>\n<tbody>\n");
}

static void add_tests(struct buffer *out, const struct rubric *rubric, const size_t *passes)
{
    buffer_add_text(out, "<h2>The tests</h2>\n<table>\n<thead><tr>"
                         "<th colspan=\"2\">Test</th><th class=\"number\">Points</th>"
                         "<th class=\"number\">Passed by</th></tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < rubric->count; i++) {
        const struct criterion *test = &rubric->items[i];
        print_markup(out, "<tr><td class=\"number\">%zu</td><td>%s", i + 1, test->name);
        buffer_add_text(out, test->is_hidden ? " <small>hidden</small>" : "");
        print_markup(
            out, "</td><td class=\"number\">" POINTS "</td><td class=\"number\">%zu</td></tr>\n",
            test->points, passes[i]);
    }
    buffer_add_text(out, "</tbody>\n</table>\n");
}

static void write_piece(void *file, struct span text)
{
    output_file_write(file, text);
}

bool class_page_write(struct class_page *page, const struct assignment *assignment,
                      const char *summary, struct output_file *file)
{
    SCOPED(buffer) text = {0};
    html_open(&text, "Marks", style);
    print_markup(&text, "<p>%s.</p>\n", summary);
    add_suspect_tests(&text, page, &assignment->rubric);
    if (assignment->explore) {
        add_findings(&text, assignment->explore);
    }
    add_common_differences(&text, &assignment->settings->check);
    open_grid(&text, &assignment->rubric);
    output_file_write(file, buffer_span(&text));
    if (!spool_drain(&page->rows, write_piece, file)) {
        return false;
    }

    buffer_set(&text, span_of("</tbody>\n</table></div>\n"));
    add_tests(&text, &assignment->rubric, page->passes);
    output_file_write(file, buffer_span(&text));
    spool_add(&page->details, span_of(HTML_END));
    return spool_drain(&page->details, write_piece, file);
}

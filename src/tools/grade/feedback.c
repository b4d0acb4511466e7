/* What a student is told, in words that need no manual: on their terminal under --submission, and
 * on their page under --feedback. */
#include "program/program.h"
#include "tools/grade/html.h"
#include "tools/grade/sheet.h"
#include "transcript/diff.h"
#include "util/text.h"

static const struct {
    const char *headline, *advice;
} words_for[VERDICT_UNUSABLE + 1] = {
    [VERDICT_PASSED] = {"Passed", ""},
    [VERDICT_NEARLY] = {"Nearly right", "That is close enough for a part of the points."},
    [VERDICT_WRONG_OUTPUT] = {"Wrong output", ""},
    [VERDICT_WHITE_SPACE] = {"Wrong spacing", "Check the spaces and the line breaks."},
    [VERDICT_WRONG_EXIT] = {"Wrong ending",
                            "Check when it should stop. Status 0 means that all went well."},
    [VERDICT_CRASHED] = {"Crashed", "Look for an index out of range, a bad pointer, a division by "
                                    "zero, or a loop or recursion that never ends."},
    [VERDICT_TIMED_OUT] = {"Too slow", "Look for a loop that never ends."},
    [VERDICT_TOO_MUCH_OUTPUT] = {"Too much output",
                                 "Look for a loop that prints and never ends, as when it cannot "
                                 "read its input."},
    [VERDICT_NOT_BUILT] = {"Could not be run", ""},
};

/* A cause may speak of the transcript, which a student has never seen. */
static const struct {
    const char *teachers, *students;
} phrases[] = {
    {"wrong output in the file", "something is wrong in the file"},
    {"wrong output", "the output differs from what was expected"},
    {"wrong ending: expected '! waiting", "it should wait for more input"},
    {"wrong ending: expected '! exit", "it should exit with status"},
    {"', but the program ", ", but it "},
    {"and left the input from this line on unread", "though more input was to come"},
};

/* The option that sets a limit is the teacher's business: "timed out after 10 s (--timeout)". */
static struct span cause_of(const struct result *result)
{
    const struct span cause = result->texts[RESULT_CAUSE];
    const char *option = memmem(cause.bytes, cause.length, " (--", strlen(" (--"));
    return option ? span_slice(cause, 0, (size_t)(option - cause.bytes)) : cause;
}

static void add_rephrased(struct buffer *out, struct span cause)
{
    while (cause.length > 0) {
        size_t i = 0;
        while (i < COUNT_OF(phrases) && !span_starts_with(cause, span_of(phrases[i].teachers))) {
            i++;
        }
        const bool is_phrase = i < COUNT_OF(phrases);
        buffer_add(out, is_phrase ? span_of(phrases[i].students) : span_slice(cause, 0, 1));
        cause = span_from(cause, is_phrase ? strlen(phrases[i].teachers) : 1);
    }
}

/* Adds "Before any input, the program crashed (Aborted). Look for ...". */
static void add_what_went_wrong(struct buffer *out, const struct result *result)
{
    const struct span cause = cause_of(result);
    const bool has_slept = span_ends_with(result->texts[RESULT_CAUSE], ASLEEP_MESSAGE);
    const char *advice = has_slept ? "The time went into sleeping. Shorten its pauses."
                                   : words_for[result->verdict].advice;
    buffer_add_text(out, result->turn == 0   ? "In this test, "
                         : result->turn == 1 ? "Before any input, "
                                             : "After the input below, ");
    add_rephrased(out, cause);
    buffer_print(out, "%s%s%s", span_ends_with(cause, ".") ? "" : ".", advice[0] ? " " : "",
                 advice);
}

static void add_command(struct buffer *out, const char *label, const char *command)
{
    buffer_add_text(out, label);
    add_visible(out, span_of(command));
    buffer_add_byte(out, '\n');
}

static void add_repeat(struct buffer *out, const struct grade_settings *settings,
                       const struct result *result)
{
    add_command(out, "command: ", settings->exec.command);
    buffer_add(out, result->texts[RESULT_REPEAT]);
}

/* Adds "3 of 4 points; 1 of 2 tests passed". */
static void add_score(struct buffer *out, const struct class_totals *totals,
                      const struct mark *mark)
{
    add_points_of(out, mark->points, totals->rubric->total);
    buffer_print(out, " point%s; %zu of %zu test%s passed", totals->rubric->total == 1 ? "" : "s",
                 mark->passes, mark->count, plural(mark->count));
    if (mark->deducted > 0) {
        buffer_add_text(out, "; ");
        add_points(out, mark->deducted);
        buffer_add_text(out, " deducted for wording");
    }
}

/* On the terminal */

static void add_failure_text(struct buffer *out, const struct class_totals *totals,
                             const struct result *result, size_t index)
{
    const bool is_colored = totals->settings->is_colored;
    buffer_print(out, "%s%s:%s %s\n", is_colored ? "\033[1;31m" : "",
                 words_for[result->verdict].headline, is_colored ? "\033[m" : "",
                 totals->rubric->items[index].title);
    if (result->is_hidden) {
        buffer_add_text(out, "This test is hidden, so its input and output are not shown.\n\n");
        return;
    }
    add_what_went_wrong(out, result);
    buffer_add_byte(out, '\n');
    diff_print(out, result->texts[RESULT_DIFF], is_colored ? DIFF_COLORED : DIFF_CARETS);
    buffer_add(out, result->texts[RESULT_DETAIL]);
    buffer_add_text(out, "To repeat it:\n");
    add_repeat(out, totals->settings, result);
    buffer_add_byte(out, '\n');
}

static void add_student_text(struct buffer *out, const struct class_totals *totals,
                             const struct mark *mark)
{
    if (!mark_was_built(mark)) {
        buffer_add_text(out, "Your program could not be run: ");
        buffer_add(out, mark->build.texts[RESULT_CAUSE]);
        buffer_add_byte(out, '\n');
        buffer_add(out, mark->build.texts[RESULT_DETAIL]);
        buffer_add_byte(out, '\n');
    }
    for (size_t i = 0; mark_was_built(mark) && i < mark->count; i++) {
        if (mark->results[i].verdict != VERDICT_PASSED) {
            add_failure_text(out, totals, &mark->results[i], i);
        }
    }
    diff_print(out, buffer_span(&mark->deductions),
               totals->settings->is_colored ? DIFF_COLORED : DIFF_CARETS);
    add_score(out, totals, mark);
    buffer_add_byte(out, '\n');
}

const struct sheet student_text_sheet = {.add_row = add_student_text};

/* On the page */

/* The signs of a diff's rows, as in a transcript. */
static const struct {
    char sign;
    const char *meaning;
} signs[] = {
    {'|', "starts a whole line."},
    {'?', "starts text with no line break after it, such as a prompt."},
    {'$', "shows where a line ends, if there are spaces before it."},
    {'/', "starts a regular expression that the line has to match."},
    {'~', "stands for blank lines."},
};

static const char style[] =
    "body { max-width: 48rem; }\n"
    ".score { font-size: 1.25rem; }\n"
    "table { margin-top: 1rem; width: 100%; }\n"
    "td:first-child { width: 1px; padding-right: 0; }\n"
    ".diff { padding-left: calc(.7rem + 9ch); }\n"
    ".diff .hunk { color: var(--dim); }\n"
    ".diff .expected::before, .diff .actual::before { display: inline-block; width: 9ch;\n"
    "  margin-left: -9ch; color: var(--dim); }\n"
    ".diff .expected::before { content: 'expected'; } .diff .actual::before { content: 'yours'; }\n"
    "ul { margin: .2rem 0; padding-left: 1.2rem; }\n";

static bool is_explained(const struct mark *mark, const struct result *result)
{
    return mark_was_built(mark) && result->verdict != VERDICT_PASSED && !result->is_hidden;
}

static void add_table(struct buffer *out, const struct rubric *rubric, const struct mark *mark)
{
    buffer_add_text(out, "<table>\n");
    for (size_t i = 0; i < mark->count; i++) {
        const struct result *result = &mark->results[i];
        const char *color = html_class_of(result->verdict);
        buffer_print(out, "<tr><td class=\"%s\">%s</td>", color, html_sign_of(result->verdict));
        html_add(out, "<td>", span_of(rubric->items[i].title),
                 rubric->items[i].is_hidden ? " <small>hidden</small>" : "");
        buffer_print(out, "</td><td class=\"%s\">", color);
        if (is_explained(mark, result)) {
            buffer_print(out, "<a href=\"#t%zu\">%s</a>", i + 1,
                         words_for[result->verdict].headline);
        } else {
            buffer_add_text(out, words_for[result->verdict].headline);
        }
        buffer_add_text(out, "</td><td class=\"number\">");
        add_points_of(out, result->earned, result->points);
        buffer_add_text(out, "</td></tr>\n");
    }
    buffer_add_text(out, "</table>\n");
}

static void add_build_failure(struct buffer *out, const struct grade_settings *settings,
                              const struct result *build)
{
    html_add(out, "<h2>Your program could not be run</h2>\n<p>What happened: ", cause_of(build),
             ".</p>\n");
    if (build->texts[RESULT_DETAIL].length > 0) {
        buffer_add_text(out, "<p>The build printed this. Start with the first error.</p>\n");
        html_add_listing(out, build->texts[RESULT_DETAIL]);
    }
    SCOPED(buffer) commands = {0};
    if (settings->build) {
        add_command(&commands, "", settings->build);
    }
    add_command(&commands, "", settings->exec.command);
    buffer_add_text(out, "<p>To repeat it, run this in a folder with the files that you handed "
                         "in:</p>\n");
    html_add_listing(out, buffer_span(&commands));
}

static bool uses_sign(struct span diff, char sign)
{
    for (struct diff_line line; diff_take_line(&diff, &line);) {
        const bool is_row = line.kind == DIFF_ROW || line.kind == DIFF_SCREEN_ROW;
        if (is_row && line.text.bytes[sign == '$' ? line.text.length - 1 : 1] == sign) {
            return true;
        }
    }
    return false;
}

static void add_legend(struct buffer *out, struct span diff)
{
    const char *opening = "<p><small>";
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (uses_sign(diff, signs[i].sign)) {
            buffer_print(out, "%s<code>%c</code> %s", opening, signs[i].sign, signs[i].meaning);
            opening = " ";
        }
    }
    buffer_add_text(out, opening[0] == ' ' ? "</small></p>\n" : "");
}

/* "--- expected" and "@@ -1,2 +1,2 @@" would be more to explain. The page labels each line. */
static void add_without_headings(struct buffer *out, struct span diff)
{
    const struct diff_line gap = {DIFF_NOTE, DIFF_NEITHER, span_of("..."), span_of("")};
    for (struct diff_line line; diff_take_line(&diff, &line);) {
        if (line.kind == DIFF_HUNK ? out->length > 0 : line.kind != DIFF_SIDE_NAME) {
            diff_add_line(out, line.kind == DIFF_HUNK ? gap : line);
        }
    }
}

/* The first test that failed just as this one did. One slip often fails them all. */
static size_t first_alike(const struct mark *mark, size_t index)
{
    const struct result *result = &mark->results[index];
    size_t first = 0;
    for (const struct result *other = mark->results;
         !is_explained(mark, other) || other->verdict != result->verdict ||
         !span_equals(other->texts[RESULT_CAUSE], result->texts[RESULT_CAUSE]) ||
         !span_equals(other->texts[RESULT_DIFF], result->texts[RESULT_DIFF]) ||
         !span_equals(other->texts[RESULT_DETAIL], result->texts[RESULT_DETAIL]);
         other++) {
        first++;
    }
    return first;
}

static void add_what_happened(struct buffer *out, const struct result *result)
{
    SCOPED(buffer) text = {0};
    add_what_went_wrong(&text, result);
    html_add(out, "<p>", buffer_span(&text), "</p>\n");
    buffer_clear(&text);
    add_without_headings(&text, result->texts[RESULT_DIFF]);
    html_add_diff(out, buffer_span(&text), result->texts[RESULT_DETAIL]);
    add_legend(out, buffer_span(&text));
}

/* The first failure on the page whose test gives this very file. */
static size_t first_with_file(const struct mark *mark, struct span name, struct span lines)
{
    for (size_t i = 0;; i++) {
        struct span rest = mark->results[i].texts[RESULT_LARGE_FILES];
        while (is_explained(mark, &mark->results[i]) && rest.length > 0) {
            const struct span other = span_take(&rest, '\0');
            if (span_equals(span_take(&rest, '\0'), lines) && span_equals(other, name)) {
                return i;
            }
        }
    }
}

/* Each stands on the page once, and folded. */
static void add_large_files(struct buffer *out, const struct rubric *rubric,
                            const struct mark *mark, size_t index)
{
    for (struct span rest = mark->results[index].texts[RESULT_LARGE_FILES]; rest.length > 0;) {
        const struct span name = span_take(&rest, '\0');
        const struct span lines = span_take(&rest, '\0');
        const size_t first = first_with_file(mark, name, lines);
        if (first == index) {
            html_add(out, "<details><summary>The file ", name, "</summary>\n");
            html_add(out, "<pre>", lines, "</pre></details>\n");
        } else {
            html_add(out, "<p>The file ", name, " is shown under ");
            buffer_print(out, "<a href=\"#t%zu\">", first + 1);
            html_add(out, "", span_of(rubric->items[first].title), "</a>.</p>\n");
        }
    }
}

static void add_failure(struct buffer *out, const struct class_totals *totals,
                        const struct mark *mark, size_t index)
{
    const struct result *result = &mark->results[index];
    const size_t first = first_alike(mark, index);
    buffer_print(out, "<section id=\"t%zu\">\n<h2><span class=\"%s\">%s:</span> ", index + 1,
                 html_class_of(result->verdict), words_for[result->verdict].headline);
    html_add(out, "", span_of(totals->rubric->items[index].title), "</h2>\n");
    if (first == index) {
        add_what_happened(out, result);
    } else {
        buffer_print(out, "<p>The same happens as in <a href=\"#t%zu\">", first + 1);
        html_add(out, "", span_of(totals->rubric->items[first].title), "</a>.</p>\n");
    }
    SCOPED(buffer) repeat = {0};
    add_repeat(&repeat, totals->settings, result);
    buffer_add_text(out, "<h3>To repeat it</h3>\n");
    html_add_listing(out, buffer_span(&repeat));
    add_large_files(out, totals->rubric, mark, index);
    buffer_add_text(out, "</section>\n");
}

static void add_seed_note(struct buffer *out, const struct grade_settings *settings)
{
    SCOPED(buffer) command = {0};
    SCOPED(buffer) shown = {0};
    buffer_add_text(&command, "gamehost record --seed=SEED --exec=");
    add_quoted(&command, settings->exec.command);
    buffer_add_text(&command, " try.transcript");
    add_visible(&shown, buffer_span(&command));
    html_add(out,
             "<section>\n<p><small>The seed matters only if your program uses random numbers or "
             "the clock. To get the ones that the test had, start it with <code>",
             buffer_span(&shown),
             "</code>, and any arguments after <code>--</code>.</small></p>\n"
             "</section>\n");
}

void add_student_page(struct buffer *out, const struct class_totals *totals,
                      const struct mark *mark)
{
    struct buffer title = {0};
    buffer_add_text(&title, "Feedback for ");
    buffer_add(&title, mark->name);
    html_open(out, buffer_span(&title), style);
    buffer_free(&title);
    buffer_add_text(out, "<p class=\"score\">");
    add_score(out, totals, mark);
    buffer_add_text(out, ".</p>\n");
    for (struct span rest = mark->build.texts[RESULT_WARNINGS]; rest.length > 0;) {
        html_add(out, "<p class=\"near\">Note: ", span_take(&rest, '\n'), ".</p>\n");
    }
    if (!mark_was_built(mark)) {
        add_build_failure(out, totals->settings, &mark->build);
    }
    add_table(out, totals->rubric, mark);
    if (totals->rubric->has_hidden) {
        buffer_add_text(out,
                        "<p><small>A hidden test's input and output are not shown.</small></p>\n");
    }
    html_add_diff(out, buffer_span(&mark->deductions), span_of(""));
    bool is_seeded = false;
    for (size_t i = 0; i < mark->count; i++) {
        if (is_explained(mark, &mark->results[i])) {
            add_failure(out, totals, mark, i);
            is_seeded = !totals->settings->exec.is_unpinned;
        }
    }
    if (is_seeded) {
        add_seed_note(out, totals->settings);
    }
    buffer_add_text(out, HTML_END);
}

/* What a student is told, in words that need no manual: on their terminal under --submission, and
 * on their page under --feedback. */
#include "program/program.h"
#include "tools/grade/html.h"
#include "tools/grade/pages.h"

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

static void add_repeat(struct buffer *out, const struct grade_settings *settings,
                       const struct result *result)
{
    buffer_add_text(out, "command: ");
    add_visible(out, span_of(settings->exec.command));
    buffer_print(out, "\n%.*s", SPAN_WHOLE(result->texts[RESULT_REPEAT]));
}

/* Adds "3 of 4 points; 1 of 2 tests passed". */
static void add_score(struct buffer *out, const struct mark *mark, double total)
{
    buffer_print(out, POINTS " of " POINTS " point%s; %zu of %zu test%s passed", mark->points,
                 total, total == 1 ? "" : "s", mark->passes, mark->count, plural(mark->count));
    if (mark->deducted > 0) {
        buffer_print(out, "; " POINTS " deducted for wording", mark->deducted);
    }
}

/* On the terminal */

void add_student_text(struct buffer *out, const struct assignment *assignment,
                      const struct mark *mark)
{
    const bool is_colored = assignment->settings->is_colored;
    const enum diff_form form = is_colored ? DIFF_COLORED : DIFF_CARETS;
    if (!mark_was_built(mark)) {
        buffer_print(out, "Your program could not be run: %.*s\n%.*s\n",
                     SPAN_WHOLE(mark->build.texts[RESULT_CAUSE]),
                     SPAN_WHOLE(mark->build.texts[RESULT_DETAIL]));
    }
    for (size_t i = 0; mark_was_built(mark) && i < mark->count; i++) {
        const struct result *result = &mark->results[i];
        if (result->verdict == VERDICT_PASSED) {
            continue;
        }
        buffer_print(out, is_colored ? "\033[1;31m%s:\033[m %s\n" : "%s: %s\n",
                     words_for[result->verdict].headline, assignment->rubric.items[i].title);
        if (result->is_hidden) {
            buffer_add_text(out, "This test is hidden, so its input and output are not shown.\n");
        } else {
            add_what_went_wrong(out, result);
            buffer_add_byte(out, '\n');
            diff_print(out, result->texts[RESULT_DIFF], form);
            buffer_print(out, "%.*sTo repeat it:\n", SPAN_WHOLE(result->texts[RESULT_DETAIL]));
            add_repeat(out, assignment->settings, result);
        }
        buffer_add_byte(out, '\n');
    }
    diff_print(out, buffer_span(&mark->deductions), form);
    add_score(out, mark, assignment->rubric.total);
    buffer_add_byte(out, '\n');
}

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
        const char *headline = words_for[result->verdict].headline;
        print_markup(out, "<tr><td class=\"%s\">%s</td><td>%s", color,
                     html_sign_of(result->verdict), rubric->items[i].title);
        buffer_add_text(out, rubric->items[i].is_hidden ? " <small>hidden</small>" : "");
        if (is_explained(mark, result)) {
            print_markup(out, "</td><td class=\"%s\"><a href=\"#t%zu\">%s</a>", color, i + 1,
                         headline);
        } else {
            print_markup(out, "</td><td class=\"%s\">%s", color, headline);
        }
        print_markup(out, "</td><td class=\"number\">" POINTS " of " POINTS "</td></tr>\n",
                     result->earned, result->points);
    }
    buffer_add_text(out, "</table>\n");
    if (rubric->has_hidden) {
        buffer_add_text(out,
                        "<p><small>A hidden test's input and output are not shown.</small></p>\n");
    }
}

static void add_build_failure(struct buffer *out, const struct grade_settings *settings,
                              const struct result *build)
{
    print_markup(out, "<h2>Your program could not be run</h2>\n<p>What happened: %.*s.</p>\n",
                 SPAN_WHOLE(cause_of(build)));
    if (build->texts[RESULT_DETAIL].length > 0) {
        buffer_add_text(out, "<p>The build printed this. Start with the first error.</p>\n");
        html_add_listing(out, build->texts[RESULT_DETAIL]);
    }
    buffer_add_text(out, "<p>To repeat it, run this in a folder with the files that you handed "
                         "in:</p>\n");
    print_markup(out, "<pre>%s%s%s\n</pre>\n", settings->build ? settings->build : "",
                 settings->build ? "\n" : "", settings->exec.command);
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

static bool fails_alike(const struct result *a, const struct result *b)
{
    return a->verdict == b->verdict &&
           span_equals(a->texts[RESULT_CAUSE], b->texts[RESULT_CAUSE]) &&
           span_equals(a->texts[RESULT_DIFF], b->texts[RESULT_DIFF]) &&
           span_equals(a->texts[RESULT_DETAIL], b->texts[RESULT_DETAIL]);
}

static void add_what_happened(struct buffer *out, const struct result *result)
{
    SCOPED(buffer) words = {0};
    add_what_went_wrong(&words, result);
    print_markup(out, "<p>%s</p>\n", buffer_string(&words));

    /* "--- expected" and "@@ -1,2 +1,2 @@" would be more to explain. The page labels each line. */
    const struct diff_line gap = {DIFF_NOTE, DIFF_NEITHER, span_of("..."), span_of("")};
    SCOPED(buffer) diff = {0};
    struct span rest = result->texts[RESULT_DIFF];
    for (struct diff_line line; diff_take_line(&rest, &line);) {
        if (line.kind == DIFF_HUNK ? diff.length > 0 : line.kind != DIFF_SIDE_NAME) {
            diff_add_line(&diff, line.kind == DIFF_HUNK ? gap : line);
        }
    }
    html_add_diff(out, buffer_span(&diff), result->texts[RESULT_DETAIL]);
    add_legend(out, buffer_span(&diff));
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
            print_markup(out,
                         "<details><summary>The file %.*s</summary>\n<pre>%.*s</pre></details>\n",
                         SPAN_WHOLE(name), SPAN_WHOLE(lines));
        } else {
            print_markup(out, "<p>The file %.*s is shown under <a href=\"#t%zu\">%s</a>.</p>\n",
                         SPAN_WHOLE(name), first + 1, rubric->items[first].title);
        }
    }
}

static void add_failure(struct buffer *out, const struct assignment *assignment,
                        const struct mark *mark, size_t index)
{
    const struct criterion *tests = assignment->rubric.items;
    const struct result *result = &mark->results[index];
    print_markup(out, "<section id=\"t%zu\">\n<h2><span class=\"%s\">%s:</span> %s</h2>\n",
                 index + 1, html_class_of(result->verdict), words_for[result->verdict].headline,
                 tests[index].title);
    /* One slip often fails them all. */
    size_t first = 0;
    while (!is_explained(mark, &mark->results[first]) ||
           !fails_alike(&mark->results[first], result)) {
        first++;
    }
    if (first == index) {
        add_what_happened(out, result);
    } else {
        print_markup(out, "<p>The same happens as in <a href=\"#t%zu\">%s</a>.</p>\n", first + 1,
                     tests[first].title);
    }
    SCOPED(buffer) repeat = {0};
    add_repeat(&repeat, assignment->settings, result);
    print_markup(out, "<h3>To repeat it</h3>\n<pre>%s</pre>\n", buffer_string(&repeat));
    add_large_files(out, &assignment->rubric, mark, index);
    buffer_add_text(out, "</section>\n");
}

static void add_seed_note(struct buffer *out, const char *command)
{
    SCOPED(buffer) quoted = {0};
    add_quoted(&quoted, command);
    print_markup(
        out,
        "<section>\n<p><small>The seed matters only if your program uses random numbers or "
        "the clock. To get the ones that the test had, start it with <code>gamehost record "
        "--seed=SEED --exec=%s try.transcript</code>, and any arguments after "
        "<code>--</code>.</small></p>\n</section>\n",
        buffer_string(&quoted));
}

void add_student_page(struct buffer *out, const struct assignment *assignment,
                      const struct mark *mark)
{
    const struct grade_settings *settings = assignment->settings;
    SCOPED_FREE char *title = format_string("Feedback for %s", mark->submission->shown);
    html_open(out, title, style);
    buffer_add_text(out, "<p class=\"score\">");
    add_score(out, mark, assignment->rubric.total);
    buffer_add_text(out, ".</p>\n");
    html_add_warnings(out, "Note: ", mark->build.texts[RESULT_WARNINGS], ".");
    if (!mark_was_built(mark)) {
        add_build_failure(out, settings, &mark->build);
    }
    add_table(out, &assignment->rubric, mark);
    html_add_diff(out, buffer_span(&mark->deductions), span_of(""));

    bool has_failure = false;
    for (size_t i = 0; i < mark->count; i++) {
        if (is_explained(mark, &mark->results[i])) {
            add_failure(out, assignment, mark, i);
            has_failure = true;
        }
    }
    if (has_failure && !settings->exec.is_unpinned) {
        add_seed_note(out, settings->exec.command);
    }
    buffer_add_text(out, HTML_END);
}

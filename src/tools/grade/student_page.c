/* --feedback: the page that one student gets. */
#include "tools/grade/feedback.h"
#include "tools/grade/html.h"
#include "util/memory.h"
#include "util/text.h"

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
                         feedback_headline(result->verdict));
        } else {
            buffer_add_text(out, feedback_headline(result->verdict));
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
    html_add(out,
             "<h2>Your program could not be run</h2>\n<p>What happened: ", feedback_cause(build),
             ".</p>\n");
    if (build->texts[RESULT_DETAIL].length > 0) {
        buffer_add_text(out, "<p>The build printed this. Start with the first error.</p>\n");
        html_add_listing(out, build->texts[RESULT_DETAIL]);
    }
    struct buffer commands = {0};
    if (settings->build) {
        feedback_add_command(&commands, "", settings->build);
    }
    feedback_add_command(&commands, "", settings->exec.command);
    buffer_add_text(out, "<p>To repeat it, run this in a folder with the files that you handed "
                         "in:</p>\n");
    html_add_listing(out, buffer_span(&commands));
    buffer_free(&commands);
}

static bool uses_sign(struct span diff, char sign)
{
    while (diff.length > 0) {
        const struct span line = span_take(&diff, '\n');
        if (line.length > 1 && strchr("-+ ", line.bytes[0]) &&
            line.bytes[sign == '$' ? line.length - 1 : 1] == sign) {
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
    while (diff.length > 0) {
        const struct span line = span_take(&diff, '\n');
        const bool is_hunk = span_starts_with(line, span_of("@@ -"));
        if (is_hunk ? out->length > 0
                    : !span_is(line, "--- expected") && !span_is(line, "+++ actual")) {
            buffer_add(out, is_hunk ? span_of("...") : line);
            buffer_add_byte(out, '\n');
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
         !span_equals(other->texts[RESULT_DETAIL], result->texts[RESULT_DETAIL]);
         other++) {
        first++;
    }
    return first;
}

static void add_what_happened(struct buffer *out, const struct result *result)
{
    struct buffer text = {0};
    feedback_add_explanation(&text, result);
    html_add(out, "<p>", buffer_span(&text), "</p>\n");
    buffer_clear(&text);
    add_without_headings(&text, result->texts[RESULT_DETAIL]);
    html_add_diff(out, buffer_span(&text));
    add_legend(out, buffer_span(&text));
    buffer_free(&text);
}

static void add_failure(struct buffer *out, const struct class_totals *totals,
                        const struct mark *mark, size_t index)
{
    const struct result *result = &mark->results[index];
    const size_t first = first_alike(mark, index);
    buffer_print(out, "<section id=\"t%zu\">\n<h2><span class=\"%s\">%s:</span> ", index + 1,
                 html_class_of(result->verdict), feedback_headline(result->verdict));
    html_add(out, "", span_of(totals->rubric->items[index].title), "</h2>\n");
    if (first == index) {
        add_what_happened(out, result);
    } else {
        buffer_print(out, "<p>The same happens as in <a href=\"#t%zu\">", first + 1);
        html_add(out, "", span_of(totals->rubric->items[first].title), "</a>.</p>\n");
    }
    struct buffer repeat = {0};
    feedback_add_repeat(&repeat, totals->settings, result);
    buffer_add_text(out, "<h3>To repeat it</h3>\n");
    html_add_listing(out, buffer_span(&repeat));
    buffer_add_text(out, "</section>\n");
    buffer_free(&repeat);
}

static void add_seed_note(struct buffer *out, const struct grade_settings *settings)
{
    struct buffer command = {0};
    struct buffer shown = {0};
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
    buffer_free(&shown);
    buffer_free(&command);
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
    feedback_add_score(out, totals, mark);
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

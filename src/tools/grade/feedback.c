#include "tools/grade/feedback.h"

#include "util/memory.h"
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

const char *feedback_headline(enum verdict verdict)
{
    return words_for[verdict].headline;
}

/* The option that sets a limit is the teacher's business: "timed out after 10 s (--timeout)". */
struct span feedback_cause(const struct result *result)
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

void feedback_add_explanation(struct buffer *out, const struct result *result)
{
    const struct span cause = feedback_cause(result);
    const char *advice = words_for[result->verdict].advice;
    buffer_add_text(out, result->turn == 0   ? "In this test, "
                         : result->turn == 1 ? "Before any input, "
                                             : "After the input below, ");
    add_rephrased(out, cause);
    buffer_print(out, "%s%s%s", span_ends_with(cause, ".") ? "" : ".", advice[0] ? " " : "",
                 advice);
}

void feedback_add_command(struct buffer *out, const char *label, const char *command)
{
    buffer_add_text(out, label);
    add_visible(out, span_of(command));
    buffer_add_byte(out, '\n');
}

void feedback_add_repeat(struct buffer *out, const struct grade_settings *settings,
                         const struct result *result)
{
    feedback_add_command(out, "command: ", settings->exec.command);
    buffer_add(out, result->texts[RESULT_REPEAT]);
}

void feedback_add_score(struct buffer *out, const struct class_totals *totals,
                        const struct mark *mark)
{
    add_points_of(out, mark->points, totals->rubric->total);
    buffer_print(out, " point%s; %zu of %zu test%s passed", totals->rubric->total == 1 ? "" : "s",
                 mark->passes, mark->count, plural(mark->count));
}

/* --submission: what a student reads on their terminal. */
#include "tools/grade/feedback.h"
#include "transcript/highlight.h"

static void add_failure_text(struct buffer *out, const struct class_totals *totals,
                             const struct result *result, size_t index)
{
    const bool is_colored = totals->settings->is_colored;
    buffer_print(out, "%s%s:%s %s\n", is_colored ? "\033[1;31m" : "",
                 feedback_headline(result->verdict), is_colored ? "\033[m" : "",
                 totals->rubric->items[index].title);
    if (result->is_hidden) {
        buffer_add_text(out, "This test is hidden, so its input and output are not shown.\n\n");
        return;
    }
    feedback_add_explanation(out, result);
    buffer_add_byte(out, '\n');
    highlight_for_terminal(out, result->texts[RESULT_DETAIL], is_colored);
    buffer_add_text(out, "To repeat it:\n");
    feedback_add_repeat(out, totals->settings, result);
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
    feedback_add_score(out, totals, mark);
    buffer_add_byte(out, '\n');
}

const struct sheet student_text_sheet = {.add_row = add_student_text};

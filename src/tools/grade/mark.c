#include "tools/grade/mark.h"

#include "util/memory.h"

#include <stdlib.h>

static bool take_result(struct span *packed, struct result *result, struct error *error)
{
    if (!result_unpack(packed, result)) {
        return FAIL(error, "its results were lost");
    }
    const struct span cause = result->texts[RESULT_MESSAGE];
    return (result->verdict != VERDICT_UNUSABLE && result->verdict != VERDICT_CUT_SHORT) ||
           FAIL(error, "%.*s", (int)cause.length, cause.bytes);
}

bool mark_read(struct mark *mark, const struct submission *submission, struct span name,
               const struct rubric *rubric, struct span packed, struct error *error)
{
    *mark = (struct mark){.submission = submission, .name = name, .count = rubric->count};
    mark->results = allocate(mark->count, sizeof *mark->results);
    if (!take_result(&packed, &mark->build, error)) {
        return false;
    }
    for (size_t i = 0; i < mark->count; i++) {
        struct result *result = &mark->results[i];
        /* A failed build stands for each test, but its notes are given only once. */
        *result = mark->build;
        result->texts[RESULT_WARNINGS] = span_of("");
        if (mark_was_built(mark) && !take_result(&packed, result, error)) {
            return false;
        }
        result->texts[RESULT_NAME] = span_of(rubric->items[i].name);
        result->points = rubric->items[i].points;
        mark->passes += result->verdict == VERDICT_PASSED;
        mark->points += result->earned;
    }
    return true;
}

void mark_free(struct mark *mark)
{
    free(mark->results);
    mark->results = NULL;
}

void mark_add_summary(struct buffer *out, const struct mark *mark)
{
    if (mark->passes == mark->count || !mark_was_built(mark)) {
        buffer_add_text(out, verdict_name(mark->build.verdict));
        return;
    }
    size_t counts[VERDICT_UNUSABLE + 1] = {0};
    for (size_t i = 0; i < mark->count; i++) {
        counts[mark->results[i].verdict]++;
    }
    const char *separator = "";
    for (size_t verdict = VERDICT_PASSED + 1; verdict < COUNT_OF(counts); verdict++) {
        if (counts[verdict] > 0) {
            buffer_print(out, "%s%zu %s", separator, counts[verdict],
                         verdict_name((enum verdict)verdict));
            separator = ", ";
        }
    }
}

void add_points(struct buffer *out, double points)
{
    /* Few enough digits that 0.1 + 0.2 is 0.3. */
    buffer_print(out, "%.12g", points);
}

void add_points_of(struct buffer *out, double points, double total)
{
    add_points(out, points);
    buffer_add_text(out, " of ");
    add_points(out, total);
}

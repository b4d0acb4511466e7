/* What one submission earned. */
#ifndef TOOLS_GRADE_MARK_H
#define TOOLS_GRADE_MARK_H

#include "harness/result.h"
#include "tools/grade/rubric.h"
#include "tools/grade/submissions.h"

struct mark {
    const struct submission *submission;
    struct span name; /* Visible text. */
    struct result build;
    struct result *results; /* One for each criterion. */
    size_t count, passes;
    double points;
};

static inline bool mark_was_built(const struct mark *mark)
{
    return mark->build.verdict == VERDICT_PASSED;
}

/* Takes what mark_submission() packed, into which the mark then points. False if the submission
 * could not be marked, through no fault of its own. mark_free() must follow either way. */
bool mark_read(struct mark *mark, const struct submission *submission, struct span name,
               const struct rubric *rubric, struct span packed, struct error *error);
void mark_free(struct mark *mark);

/* Adds "passed", "not-built" or "2 wrong-output, 1 crashed". */
void mark_add_summary(struct buffer *out, const struct mark *mark);

/* Adds points as every report spells them: "2.5", and "2.5 of 6". */
void add_points(struct buffer *out, double points);
void add_points_of(struct buffer *out, double points, double total);

#endif

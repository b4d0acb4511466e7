/* Marks one submission: builds it and plays each test, or recalls what it did from the cache. */
#ifndef TOOLS_GRADE_MARK_H
#define TOOLS_GRADE_MARK_H

#include "harness/result.h"
#include "tools/grade/assignment.h"
#include "util/pool.h"

struct mark {
    const struct submission *submission;
    struct span name; /* Visible text. */
    struct result build;
    struct result *results; /* One for each criterion. */
    size_t count, passes;
    double points;            /* After the deductions, and never below 0. */
    double deducted;          /* For wordings. */
    struct buffer deductions; /* A diff that shows them. */
};

static inline bool mark_was_built(const struct mark *mark)
{
    return mark->build.verdict == VERDICT_PASSED;
}

/* Adds packed results, as mark_read() takes them: one for the build, then one for each criterion
 * if it was built. An unusable one means that this machine or a test failed. `worker` may be NULL;
 * its notes are a struct check_progress. */
void mark_submission(const struct assignment *assignment, const struct submission *submission,
                     struct worker *worker, struct buffer *packed);

/* Takes what mark_submission() packed, into which the mark then points, and applies the wordings.
 * False if the submission could not be marked, through no fault of its own. mark_free() must follow
 * either way. */
bool mark_read(struct mark *mark, const struct assignment *assignment,
               const struct submission *submission, struct span packed, struct error *error);
void mark_free(struct mark *mark);

static inline bool mark_is_perfect(const struct mark *mark)
{
    return mark->passes == mark->count && mark->deducted == 0;
}

/* Adds "passed", "not-built" or "2 wrong-output, 1 crashed", and what was deducted. */
void mark_add_summary(struct buffer *out, const struct mark *mark);

#endif

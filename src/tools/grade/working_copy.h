/* A submission, copied and built, and ready to be played. */
#ifndef TOOLS_GRADE_WORKING_COPY_H
#define TOOLS_GRADE_WORKING_COPY_H

#include "harness/run.h"
#include "tools/grade/assignment.h"

struct working_copy;

/* Adds the build's packed result, and is NULL unless that is a pass. The result's warnings are the
 * notes on the submission's files. An unusable one means that this machine failed. */
struct working_copy *working_copy_build(const struct assignment *assignment,
                                        const struct submission *submission, struct buffer *result);

/* `copy` may be NULL. */
void working_copy_destroy(struct working_copy *copy);

/* As play_run(). If the sandbox fails, the play ends as unusable. */
void working_copy_play(struct working_copy *copy, const struct test_case *test_case,
                       struct play *play);

#endif

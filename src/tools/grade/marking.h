/* Marks one submission: builds it and plays each test, or recalls what it did from the cache. */
#ifndef TOOLS_GRADE_MARKING_H
#define TOOLS_GRADE_MARKING_H

#include "tools/grade/assignment.h"
#include "util/worker.h"

/* Adds packed results, as mark_read() takes them: one for the build, then one for each criterion
 * if it was built. An unusable one means that this machine or a test failed. `worker` may be NULL;
 * its notes are a struct check_progress. */
void mark_submission(const struct assignment *assignment, const struct submission *submission,
                     struct worker *worker, struct buffer *packed);

#endif

/* Copies, builds and checks one submission. */
#ifndef GRADE_MARKING_MARKING_H
#define GRADE_MARKING_MARKING_H

#include "grade/marking/rubric.h"
#include "grade/settings.h"

struct assignment {
    const struct grade_settings *settings;
    const struct rubric *rubric;
    const struct words *mounts; /* The sandbox's, or NULL for none. */
    const char *scratch;
    struct worker *worker; /* May be NULL. Its notes are a struct check_progress. */
};

/* Adds packed results, as mark_read() takes them: one for the build, then one for each criterion
 * if it was built. An unusable one means that this machine failed. */
void mark_submission(const struct assignment *assignment, const char *name, struct buffer *packed);

#endif

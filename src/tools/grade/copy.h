/* Makes the copy of a submission that is built and run, in the shape that the commands expect. */
#ifndef TOOLS_GRADE_COPY_H
#define TOOLS_GRADE_COPY_H

#include "tools/grade/quota.h"
#include "tools/grade/settings.h"
#include "tools/grade/submissions.h"
#include "util/folder.h"

struct copy {
    const struct grade_settings *settings;
    const struct submission *submission;
    const struct words *skipped; /* Folders of gamehost's own, which may lie in a submission. */
    enum lms lms;
    const char *folder;  /* It must be empty. */
    bool keeps_wrappers; /* No lone folder is entered, and no archive is unpacked. */

    struct buffer *notes; /* Takes what the student and the teacher should know, a line each. */
    struct quota quota;   /* Zero it. */
};

enum copy_outcome copy_submission(struct copy *copy, struct error *error);

/* Visits all that would be copied, in a fixed order. Each entry's `below` is its path in the copy.
 * Sets errno on failure. */
bool submission_walk(const struct submission *submission, const struct words *skipped,
                     folder_visitor *visit, void *context, struct error *error);

void copy_add_note(const struct copy *copy, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif

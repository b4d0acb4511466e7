/* Makes the copy of a submission that is built and run, in the shape that the commands expect. */
#ifndef GRADE_COPY_COPY_H
#define GRADE_COPY_COPY_H

#include "grade/class/submissions.h"
#include "grade/copy/quota.h"
#include "grade/settings.h"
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

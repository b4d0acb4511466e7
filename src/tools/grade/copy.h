/* Makes the copy of a submission that is built and run, in the shape that the commands expect. */
#ifndef TOOLS_GRADE_COPY_H
#define TOOLS_GRADE_COPY_H

#include "tools/grade/assignment.h"
#include "tools/grade/unpack.h"

struct copy {
    const struct assignment *assignment;
    const struct submission *submission;
    const char *folder;  /* It must be empty. */
    bool keeps_wrappers; /* No lone folder is entered, and no archive is unpacked. */

    struct buffer *notes; /* Takes what the student and the teacher should know, a line each. */
    struct quota quota;   /* Zero it. */
};

enum copy_outcome copy_submission(struct copy *copy, struct error *error);

/* Whether the copy still has a lone folder to enter, or an archive to unpack. */
bool copy_is_wrapped(const struct copy *copy);

#endif

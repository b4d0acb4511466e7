/* Makes the copy of a submission that is built and run, in the shape that the commands expect. */
#ifndef TOOLS_GRADE_COPY_H
#define TOOLS_GRADE_COPY_H

#include "tools/grade/assignment.h"
#include "tools/grade/unpack.h"

struct copy {
    const struct assignment *assignment;
    const struct submission *submission;
    const char *folder;      /* It must be empty. */
    struct buffer *notes;    /* Takes what the student and the teacher should know, a line each. */
    struct failure *failure; /* Set if a step fails. */
    struct quota quota;      /* Zero it. */

    /* If set, no lone folder is entered and no archive is unpacked. It is cleared if there is none.
     */
    bool keeps_wrappers;
};

bool copy_submission(struct copy *copy);

#endif

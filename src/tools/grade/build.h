/* Runs a command that needs no input, such as a build, to its end. */
#ifndef TOOLS_GRADE_BUILD_H
#define TOOLS_GRADE_BUILD_H

#include "program/command.h"

struct build {
    const char *command;
    const struct workspace *workspace;
    double timeout;

    /* The rest is filled in. */
    int status;        /* -1 unless it exited. */
    struct buffer log; /* The start of all that it printed, in visible lines. Free it. */
    struct error failure;
    bool lacks_windows; /* It failed for want of a header that --windows gives. */
};

/* VERDICT_PASSED for a status of 0. VERDICT_UNUSABLE if this machine is to blame for a failure, and
 * VERDICT_NOT_BUILT otherwise. */
enum verdict build_run(struct build *build);

#endif

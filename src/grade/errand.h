/* Runs a command that needs no input, such as a build, to its end. */
#ifndef GRADE_ERRAND_H
#define GRADE_ERRAND_H

#include "exec/command.h"

struct errand {
    const char *command;
    const struct workspace *workspace;
    double timeout;

    /* The rest is filled in. */
    int status;        /* -1 unless it exited. */
    struct buffer log; /* The start of all that it printed, in visible lines. Free it. */
    struct error failure;
};

/* VERDICT_PASSED for a status of 0. VERDICT_UNUSABLE if this machine is to blame for a failure, and
 * VERDICT_NOT_BUILT otherwise. */
enum verdict errand_run(struct errand *errand);

#endif

/* Checks a list of files, side by side, and hands over the results in order. */
#ifndef HARNESS_RUNNER_H
#define HARNESS_RUNNER_H

#include "harness/check.h"

struct replay_plan {
    const struct check_settings *settings;
    struct subject *subject;
    const struct file_list *files;
    unsigned jobs;
    bool is_in_process; /* No worker, and so no timeout for a plugin and no cure for its crash. */

    /* An update has been written by the time its result is handed over. False ends the run. */
    result_taker *take;
    void *context;
};

/* False if the results are not complete, other than by the wish of `take`. */
bool runner_replay(const struct replay_plan *plan, struct error *error);

#endif

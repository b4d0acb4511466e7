/* The loop over the cases: each is read, run and judged. It writes no file. */
#ifndef HARNESS_CHECK_H
#define HARNESS_CHECK_H

#include "harness/result.h"
#include "harness/run.h"
#include "util/worker.h"

struct check_plan {
    const struct check_settings *settings;
    const struct file_list *files;
    size_t end; /* The file to stop before. */
    struct subject *subject;

    /* The process that the loop runs in, to have it killed if the subject hangs. May be NULL. */
    struct worker *worker;

    /* Stands in for play_run() with `subject`, as a cache does. May be NULL. */
    void (*get_play)(void *context, const struct test_case *test_case, struct play *play);

    /* False ends the loop, with the progress still at this result's case. */
    bool (*take)(void *context, const struct result *result);
    void *context;
};

/* Starts at the progress's position, and keeps it up to date. */
void check_cases(const struct check_plan *plan, struct check_progress *progress);

#endif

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

    /* The process that the loop runs in, to have it killed if a plugin hangs or matching takes too
     * long. May be NULL. */
    struct worker *worker;

    /* Stands in for play_run() with `subject`, as a cache does. May be NULL. */
    void (*get_play)(void *context, const struct test_case *test_case, struct play *play);

    /* False ends the loop, with the progress still at this result's case. */
    result_taker *take;
    void *context;
};

/* Starts at the progress's position, and keeps it up to date. */
void check_cases(const struct check_plan *plan, struct check_progress *progress);

/* For the parent of a worker that has died in check_cases(): hands over a result for the case that
 * it had in hand, and moves the progress past that case. */
void check_fail_in_hand(const struct check_plan *plan, struct check_progress *progress,
                        struct worker_end end);

/* The same for a worker of grade, which has no result to go on with: why its submission has none.
 */
void check_describe_death(struct error *cause, const struct file_list *files,
                          const struct check_settings *settings, struct check_progress *progress,
                          struct worker_end end);

#endif

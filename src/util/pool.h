/* Runs numbered tasks side by side, each in a worker process of its own, and delivers their
 * results in order. So a fault costs one task, and nothing depends on the number of workers. */
#ifndef UTIL_POOL_H
#define UTIL_POOL_H

#include "util/progress.h"
#include "util/worker.h"

struct pool_result {
    size_t task;
    struct buffer *sent; /* All that the task's processes have sent. */
    void *notes;         /* The worker's notes, zeroed when the task began. */
    struct worker_end end;
};

struct pool_plan {
    size_t task_count;
    unsigned jobs;
    size_t notes_size;
    void *context;

    /* In the worker's process. */
    void (*run)(void *context, size_t task, struct worker *worker);

    /* The rest run in the parent. This one, when a process has ended: true starts another on the
     * same task, with the same notes. May be NULL. */
    bool (*goes_on)(void *context, const struct pool_result *result);

    /* Once for each task, in order. False ends the run early. */
    bool (*deliver)(void *context, const struct pool_result *result);

    /* Shown as tasks finish, and erased before a delivery and at the end. May be NULL. */
    struct progress *progress;
    uint64_t units_per_task; /* Of what the progress counts. The last task may have fewer. */
};

/* False if a worker could not be started. No worker is left running, also after Ctrl-C: each
 * gets SIGTERM, and two seconds later SIGKILL. */
bool pool_run(const struct pool_plan *plan, struct error *error);

/* One for each core that the process may use. */
unsigned pool_default_jobs(void);

#endif

/* Work in other processes, so that a crash or a hang costs one task. */
#ifndef UTIL_POOL_H
#define UTIL_POOL_H

#include "util/terminal.h"

/* A forked process that does one piece of work and sends bytes back. Its standard input and
 * output are /dev/null, so that nothing it runs can spoil a report. It dies with its parent. */
struct worker;

enum worker_fate {
    WORKER_RETURNED,
    WORKER_EXITED,  /* Something called exit(); `code` is the status. */
    WORKER_CRASHED, /* `code` is the signal. */
    WORKER_TIMED_OUT
};

struct worker_end {
    enum worker_fate fate;
    int code;
};

/* "crashed (Segmentation fault)", "called exit(3)", "timed out". */
void worker_describe_end(struct worker_end end, struct error *description);

/* The plan's `notes_size` bytes of zeroed memory are shared by the parent and the process. They
 * outlive a crash, so the process can note there what it is about to try. */
void *worker_notes(const struct worker *worker);

/* Has the process killed in `seconds`, unless it sets another deadline first. 0 means never. Time
 * spent waiting for a processor does not count. */
void worker_set_deadline(struct worker *worker, double seconds);
void worker_send(struct worker *worker, struct span bytes);

/* Runs numbered tasks side by side, each in a worker process of its own, and delivers their
 * results in order. So a fault costs one task, and nothing depends on the number of workers. */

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

    /* A stop signal ends the run, and then the process, unless this is set and the signal's earlier
     * handler returns. */
    bool outlives_signal;
};

/* False if a worker could not be started. No worker is left running, also after Ctrl-C: each
 * gets SIGTERM, and two seconds later SIGKILL. */
bool pool_run(const struct pool_plan *plan, struct error *error);

/* One for each core that the process may use. */
unsigned pool_default_jobs(void);

#endif

/* One look at every thread of a program and of all that it has started. */
#ifndef EXEC_WAIT_THREADS_H
#define EXEC_WAIT_THREADS_H

#include "exec/process_tree.h"
#include "exec/pty.h"

#include <stdint.h>

struct threads {
    bool has_reader; /* A thread is blocked on the terminal. */
    bool has_runner; /* A thread is not asleep. */
    bool has_unseen; /* The kernel does not tell what some thread is blocked on. */

    /* A process that reads from a pipe is running or pausing, so more output is on its way. */
    bool has_busy_filter;

    size_t count, processes;
    uint64_t resident_bytes;

    /* Threads are looked at one after another. Two looks that find none running, and have the
     * same fingerprint, show a moment at which all slept at once. */
    uint64_t fingerprint;
};

/* Stops counting soon after `process_limit`, unless that is 0. */
struct threads threads_inspect(struct process_tree *tree, const struct pty *pty,
                               size_t process_limit);

#endif

/* One look at every thread of a program and of all that it has started. */
#ifndef PROGRAM_THREADS_H
#define PROGRAM_THREADS_H

#include "program/process_tree.h"
#include "program/pty.h"

#include <stdint.h>

/* A longer timer is taken for a time limit, as in a quiz, and not for a pause before an answer. */
#define LONGEST_TIMER 3.0

/* Format 1 heeds only plain sleeps, and only those so short that the order of things would be left
 * to the machine's load. */
#define LONGEST_NAP 0.05

struct threads {
    size_t count, processes;
    size_t running;  /* Those that have a processor, or wait for one or for the disk. */
    bool has_reader; /* A thread is blocked on the terminal. */
    bool has_unseen; /* The kernel does not tell what some thread is blocked on. */
    bool has_spent_timer;

    /* One thread, which nothing but input can wake, cannot have moved on while it was looked at. */
    bool needs_one_look;

    /* A process that reads from a pipe is running or pausing, so more output is on its way. */
    bool has_busy_filter;

    /* In seconds, or 0 for none: the longest timer of any kind, and the longest of those that
     * format 1 heeds. */
    double timer, nap;

    uint64_t resident_bytes;
    double processor_seconds;

    /* Threads are looked at one after another. Two looks that find none running, and have the
     * same fingerprint, show a moment at which all slept at once. */
    uint64_t fingerprint;
};

/* Stops counting soon after `process_limit`, unless that is 0. So many `wrappers` around the
 * program are passed over where that is safe; their time and memory are then left out. */
struct threads threads_inspect(struct process_tree *tree, const struct pty *pty,
                               size_t process_limit, size_t wrappers);

#endif

/* Tells what a sleeping thread is blocked on, from the system call that it is in. */
#ifndef PROGRAM_BLOCKED_H
#define PROGRAM_BLOCKED_H

#include "program/proc.h"
#include "program/pty.h"

enum blocked_on {
    BLOCKED_NO_LONGER,
    BLOCKED_ON_TERMINAL, /* It would wake for input. */
    BLOCKED_ON_TIMER,    /* And on nothing else. */
    BLOCKED_ON_LOCK,     /* Or on a condition or a semaphore. */
    BLOCKED_ON_OTHER,
    BLOCKED_UNSEEN /* The kernel does not tell. */
};

struct blocked {
    enum blocked_on on;
    double timer; /* It wakes by itself within so many seconds; 0 if never. */

    bool is_plain_read;   /* Only its one descriptor can wake it, or the timer. */
    bool has_spent_timer; /* A timerfd that is not set, or that is about to go off: they look alike.
                           */
};

struct blocked blocked_examine(struct proc *proc, struct thread thread, const struct pty *pty);

#endif

/* Tells what a sleeping thread is blocked on, from the system call that it is in. */
#ifndef EXEC_WAIT_BLOCKED_H
#define EXEC_WAIT_BLOCKED_H

#include "exec/proc.h"
#include "exec/pty.h"

enum blocked {
    BLOCKED_NO_LONGER,
    BLOCKED_ON_TERMINAL, /* It would wake for a line of input. */
    BLOCKED_ON_TIMER,
    BLOCKED_ON_OTHER,
    BLOCKED_UNSEEN /* The kernel does not tell. */
};

enum blocked blocked_on(struct proc *proc, struct thread thread, const struct pty *pty);

#endif

/* Starts a process in a session of its own, on a terminal, with nothing else of this one's. */
#ifndef EXEC_SPAWN_H
#define EXEC_SPAWN_H

#include "exec/pty.h"
#include "util/words.h"

#include <sys/types.h>

/* A zeroed struct is empty. */
struct invocation {
    const char *file;   /* With no slash, it is looked up in PATH. */
    const char *folder; /* Where it runs; NULL for here. */
    struct words arguments, environment;
};

void invocation_free(struct invocation *invocation);

/* Its output goes to the terminal; `input` and `errors` are its other two streams. Sets errno. */
bool spawn(const struct invocation *invocation, const struct pty *pty, int input, int errors,
           pid_t *pid, struct error *error);

#endif

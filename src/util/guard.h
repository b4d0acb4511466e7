/* Signals, and cleaning up after a run that is cut off. */
#ifndef UTIL_GUARD_H
#define UTIL_GUARD_H

#include <signal.h>
#include <stdbool.h>

/* The signals by which a user or the system asks a program to stop. */
#define STOP_SIGNAL_COUNT 4

/* A shell reports death by a signal as this status plus its number. */
#define SHELL_SIGNAL_BASE 128

struct stop_actions {
    struct sigaction actions[STOP_SIGNAL_COUNT];
};

/* Has `handler` called for each of them that is not ignored, as under nohup. Interrupted system
 * calls fail with EINTR. Returns the actions that were in place. */
struct stop_actions signals_catch(void (*handler)(int));
void signals_restore(const struct stop_actions *before);

/* Holds them back, around work that must not be cut in two. Returns the mask to go back to. */
sigset_t signals_hold(void);
void signals_release(const sigset_t *before);

/* Ends the process as `number` would have, so that the parent sees it. Safe in a handler. */
_Noreturn void signals_die_by(int number);

/* One way out for a play that is cut off: by a stop signal, or by a plugin that crashes or calls
 * exit(). The hooks run, the latest first, and then the program ends. */

/* The caller owns it. `run` may be called in a signal handler, so it must be safe there. */
struct guard_hook {
    void (*run)(void *context);
    void *context;
    struct guard_hook *earlier; /* The guard's own. */
};

/* A stop signal runs the hooks while there is any. They never run in a forked process. */
void guard_add(struct guard_hook *hook);
void guard_remove(struct guard_hook *hook);

/* From now on a crash or a call of exit() is laid at this game's door: the hooks run, a message
 * names it, and the status is 1. NULL ends that, and must come before main() returns. */
void guard_blame(const char *game);

/* The same for exit() alone, by any game. A crash is left to a debugger or a sanitizer. */
void guard_forbid_exit(void);

/* Runs the hooks and exits. */
_Noreturn void guard_leave(int status);

#endif

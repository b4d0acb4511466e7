/* The signals by which a user or the system asks a program to stop. */
#ifndef UTIL_SIGNALS_H
#define UTIL_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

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

#endif

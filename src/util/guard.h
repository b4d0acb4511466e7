/* One way out for a play that is cut off: by a stop signal, or by a plugin that crashes or calls
 * exit(). The hooks run, the latest first, and then the program ends. */
#ifndef UTIL_GUARD_H
#define UTIL_GUARD_H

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

#include "util/guard.h"

#include "util/file.h"

#include <unistd.h>

/* Stop signals */

static const int stop_signals[STOP_SIGNAL_COUNT] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static sigset_t stop_set(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < STOP_SIGNAL_COUNT; i++) {
        sigaddset(&set, stop_signals[i]);
    }
    return set;
}

struct stop_actions signals_catch(void (*handler)(int))
{
    const struct sigaction action = {.sa_handler = handler, .sa_mask = stop_set()};
    struct stop_actions before;
    for (size_t i = 0; i < STOP_SIGNAL_COUNT; i++) {
        sigaction(stop_signals[i], NULL, &before.actions[i]);
        if (before.actions[i].sa_handler != SIG_IGN) {
            sigaction(stop_signals[i], &action, NULL);
        }
    }
    return before;
}

void signals_restore(const struct stop_actions *before)
{
    for (size_t i = 0; i < STOP_SIGNAL_COUNT; i++) {
        sigaction(stop_signals[i], &before->actions[i], NULL);
    }
}

sigset_t signals_hold(void)
{
    const sigset_t set = stop_set();
    sigset_t before;
    sigprocmask(SIG_BLOCK, &set, &before);
    return before;
}

void signals_release(const sigset_t *before)
{
    sigprocmask(SIG_SETMASK, before, NULL);
}

void signals_die_by(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
    _exit(SHELL_SIGNAL_BASE + number);
}

/* The hooks */

#define HANDLER_STACK_SIZE (64 * KIB)
#define BLAME_SIZE 300

static const struct {
    int number;
    const char *text;
} faults[] = {
    {SIGSEGV, "crashed (Segmentation fault)\n"},      {SIGBUS, "crashed (Bus error)\n"},
    {SIGFPE, "crashed (Floating point exception)\n"}, {SIGILL, "crashed (Illegal instruction)\n"},
    {SIGTRAP, "crashed (Trace/breakpoint trap)\n"},   {SIGABRT, "crashed (Aborted)\n"},
};

/* Signal handlers take no context, so this is the one place with state of its own. */
static struct {
    pid_t owner;
    struct guard_hook *volatile latest;
    struct stop_actions stop_actions;
    char blame[BLAME_SIZE]; /* "gamehost: the game 'NAME' ", or empty. */
    bool has_exit_handler;
} guard;

static void run_hooks(void)
{
    signals_hold();
    while (guard.owner == getpid() && guard.latest) {
        /* Unlinked first, in case the hook itself faults. */
        const struct guard_hook *hook = guard.latest;
        guard.latest = hook->earlier;
        hook->run(hook->context);
    }
}

static void on_stop_signal(int number)
{
    run_hooks();
    signals_die_by(number);
}

void guard_add(struct guard_hook *hook)
{
    const sigset_t before = signals_hold();
    if (guard.owner != getpid() || !guard.latest) {
        guard.owner = getpid();
        guard.latest = NULL;
        guard.stop_actions = signals_catch(on_stop_signal);
    }
    hook->earlier = guard.latest;
    guard.latest = hook;
    signals_release(&before);
}

void guard_remove(struct guard_hook *hook)
{
    const sigset_t before = signals_hold();
    for (struct guard_hook *volatile *link = &guard.latest; *link; link = &(*link)->earlier) {
        if (*link == hook) {
            *link = hook->earlier;
            if (!guard.latest) {
                signals_restore(&guard.stop_actions);
            }
            break;
        }
    }
    signals_release(&before);
}

static _Noreturn void leave_blaming(const char *what)
{
    run_hooks();
    write_all(STDERR_FILENO, span_of(guard.blame));
    write_all(STDERR_FILENO, span_of(what));
    _exit(STATUS_FAILED);
}

static void on_fault(int number)
{
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (faults[i].number == number && guard.blame[0]) {
            leave_blaming(faults[i].text);
        }
    }
    signals_die_by(number);
}

static void on_exit_call(int status, void *unused)
{
    (void)unused;
    if (guard.blame[0]) {
        char what[sizeof "called exit(-2147483648)\n"];
        snprintf(what, sizeof what, "called exit(%d)\n", status);
        fflush(stdout);
        leave_blaming(what);
    }
}

void guard_forbid_exit(void)
{
    snprintf(guard.blame, sizeof guard.blame, "gamehost: a game ");
    guard.has_exit_handler = guard.has_exit_handler || on_exit(on_exit_call, NULL) == 0;
}

void guard_blame(const char *game)
{
    guard.blame[0] = '\0';
    if (game) {
        SCOPED(buffer) name = {0};
        add_visible(&name, span_of(game));
        guard_forbid_exit();
        snprintf(guard.blame, sizeof guard.blame, "gamehost: the game '%.200s' ",
                 buffer_string(&name));
    }
    /* A stack of its own, because the fault may be that the game ran out of stack. */
    static char stack[HANDLER_STACK_SIZE];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_handler = game ? on_fault : SIG_DFL,
                                     .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        sigaction(faults[i].number, &action, NULL);
    }
}

void guard_leave(int status)
{
    run_hooks();
    guard.blame[0] = '\0';
    exit(status);
}

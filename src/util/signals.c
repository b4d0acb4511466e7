#include "util/signals.h"

#include <stddef.h>
#include <unistd.h>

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

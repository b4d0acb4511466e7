#include "program/blocked.h"

#include "util/memory.h"

#include <linux/futex.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <time.h>

/* No more of the descriptors in one wait are looked at. */
#define DESCRIPTOR_LIMIT FD_SETSIZE

#define SHORTEST_TIMER 1e-6

struct system_call {
    struct thread thread;
    const struct pty *pty;
    struct proc *proc;
    uint64_t arguments[5];
    struct blocked found;
};

static void add_timer(struct system_call *call, double seconds)
{
    seconds = seconds > SHORTEST_TIMER ? seconds : SHORTEST_TIMER;
    if (call->found.timer == 0 || seconds < call->found.timer) {
        call->found.timer = seconds;
    }
}

static const char *read_fdinfo(const struct system_call *call, int fd)
{
    char name[PROC_NAME_SIZE];
    snprintf(name, sizeof name, "fdinfo/%d", fd);
    return proc_read(call->proc, call->thread, name);
}

/* A timerfd tells what is left of it as "it_value: (2, 500000000)". */
static void add_timerfd(struct system_call *call, int fd)
{
    const char *text = read_fdinfo(call, fd);
    const char *value = text ? strstr(text, "it_value: (") : NULL;
    if (value) {
        char *rest = NULL;
        const double whole = (double)strtoull(strchr(value, '(') + 1, &rest, 10);
        const double seconds = whole + (double)strtoull(rest + 1, NULL, 10) / 1e9;
        if (seconds > 0) {
            add_timer(call, seconds);
        }
        call->found.has_spent_timer |= seconds == 0;
    }
}

/* The thread would wake if there were something to read from `fd`. */
static void add_descriptor(struct system_call *call, int fd)
{
    struct stat file;
    if (!proc_stat_descriptor(call->thread, fd, &file)) {
        return;
    }
    if (pty_is_file(call->pty, &file)) {
        call->found.on = BLOCKED_ON_TERMINAL;
    } else if ((file.st_mode & S_IFMT) == 0) {
        add_timerfd(call, fd);
    }
}

static size_t at_most_the_limit(uint64_t count)
{
    return count < DESCRIPTOR_LIMIT ? (size_t)count : DESCRIPTOR_LIMIT;
}

static void in_read(struct system_call *call)
{
    call->found.is_plain_read = true;
    add_descriptor(call, (int)call->arguments[0]);
    const double seconds = call->found.on == BLOCKED_ON_TERMINAL ? pty_read_timeout(call->pty) : 0;
    if (seconds > 0) {
        add_timer(call, seconds);
    }
}

static void in_poll(struct system_call *call)
{
    struct pollfd polled[DESCRIPTOR_LIMIT];
    const size_t count = at_most_the_limit(call->arguments[1]);
    if (!proc_read_memory(call->thread, call->arguments[0], polled, count * sizeof *polled)) {
        call->found.on = BLOCKED_UNSEEN;
        return;
    }
    call->found.on = count > 0 ? BLOCKED_ON_OTHER : BLOCKED_ON_TIMER;
    for (size_t i = 0; i < count; i++) {
        if (polled[i].events & (POLLIN | POLLRDNORM)) {
            add_descriptor(call, polled[i].fd);
        }
    }
}

static void in_select(struct system_call *call)
{
    fd_set readers;
    FD_ZERO(&readers);
    const size_t count = at_most_the_limit((uint32_t)call->arguments[0]);
    const size_t size = (count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
    if (call->arguments[1] && !proc_read_memory(call->thread, call->arguments[1], &readers, size)) {
        call->found.on = BLOCKED_UNSEEN;
        return;
    }
    call->found.on = count > 0 ? BLOCKED_ON_OTHER : BLOCKED_ON_TIMER;
    for (int fd = 0; fd < (int)count; fd++) {
        if (FD_ISSET(fd, &readers)) {
            add_descriptor(call, fd);
        }
    }
}

/* An epoll descriptor lists what it watches, in lines that start "tfd: 5 events: 19". */
static void in_epoll(struct system_call *call)
{
    const char *text = read_fdinfo(call, (int)call->arguments[0]);
    if (!text) {
        call->found.on = BLOCKED_UNSEEN;
        return;
    }
    char *listing = copy_string(text);
    for (char *rest = listing; (rest = strstr(rest, "tfd:"));) {
        const int fd = (int)strtol(rest + strlen("tfd:"), &rest, 10);
        const char *events = strchr(rest, ':');
        if (events && (strtoul(events + 1, NULL, 16) & EPOLLIN)) {
            add_descriptor(call, fd);
        }
    }
    free(listing);
}

static void in_sleep(struct system_call *call)
{
    call->found.on = BLOCKED_ON_TIMER;
}

static void in_futex(struct system_call *call)
{
    call->found.on = BLOCKED_ON_LOCK;
}

/* The forms that a call's timeout takes. Each is given the argument that holds it. */

static void milliseconds(struct system_call *call, uint64_t count)
{
    if ((int)count >= 0) {
        add_timer(call, (int)count / 1e3);
    }
}

/* At `address` stand whole seconds and then a fraction, as in a timespec or a timeval. */
static void add_time_at(struct system_call *call, uint64_t address, double unit, double since)
{
    long time[2];
    if (address && proc_read_memory(call->thread, address, time, sizeof time)) {
        add_timer(call, (double)time[0] + (double)time[1] * unit - since);
    }
}

static void timespec(struct system_call *call, uint64_t address)
{
    add_time_at(call, address, 1e-9, 0);
}

#if defined SYS_select || defined SYS__newselect
static void timeval(struct system_call *call, uint64_t address)
{
    add_time_at(call, address, 1e-6, 0);
}
#endif

static void deadline(struct system_call *call, uint64_t address, clockid_t clock)
{
    struct timespec now;
    if (clock_gettime(clock, &now) == 0) {
        add_time_at(call, address, 1e-9, (double)now.tv_sec + (double)now.tv_nsec / 1e9);
    }
}

static void sleep_time(struct system_call *call, uint64_t address)
{
    if (call->arguments[1] & TIMER_ABSTIME) {
        deadline(call, address, (clockid_t)call->arguments[0]);
    } else {
        timespec(call, address);
    }
}

static void futex_time(struct system_call *call, uint64_t address)
{
    const int operation = (int)call->arguments[1];
    if ((operation & FUTEX_CMD_MASK) == FUTEX_WAIT) {
        timespec(call, address);
    } else if ((operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET) {
        deadline(call, address,
                 operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC);
    }
}

static const struct {
    long number;
    void (*examine)(struct system_call *call);
    void (*add_timeout)(struct system_call *call, uint64_t argument);
    size_t timeout_argument;
} calls[] = {
    {SYS_read, in_read, NULL, 0},
    {SYS_readv, in_read, NULL, 0},
    {SYS_splice, in_read, NULL, 0},
    {SYS_ppoll, in_poll, timespec, 2},
    {SYS_pselect6, in_select, timespec, 4},
    {SYS_epoll_pwait, in_epoll, milliseconds, 3},
    {SYS_nanosleep, in_sleep, timespec, 0},
    {SYS_clock_nanosleep, in_sleep, sleep_time, 2},
    {SYS_futex, in_futex, futex_time, 3},
/* Not every architecture has the rest. */
#ifdef SYS_poll
    {SYS_poll, in_poll, milliseconds, 2},
#endif
#ifdef SYS_select
    {SYS_select, in_select, timeval, 4},
#endif
#ifdef SYS__newselect
    {SYS__newselect, in_select, timeval, 4},
#endif
#ifdef SYS_epoll_wait
    {SYS_epoll_wait, in_epoll, milliseconds, 3},
#endif
#ifdef SYS_epoll_pwait2
    {SYS_epoll_pwait2, in_epoll, timespec, 3},
#endif
};

struct blocked blocked_examine(struct proc *proc, struct thread thread, const struct pty *pty)
{
    /* "running", or the call's number and then its arguments in hexadecimal. */
    const char *text = proc_read(proc, thread, "syscall");
    if (!text) {
        return (struct blocked){.on = BLOCKED_UNSEEN};
    }
    char *rest = NULL;
    const long number = strtol(text, &rest, 10);
    if (rest == text) {
        return (struct blocked){.on = BLOCKED_NO_LONGER};
    }
    struct system_call call = {thread, pty, proc, .found.on = BLOCKED_ON_OTHER};
    for (size_t i = 0; i < COUNT_OF(call.arguments); i++) {
        call.arguments[i] = strtoull(rest, &rest, 16);
    }
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (calls[i].number == number) {
            calls[i].examine(&call);
            if (calls[i].add_timeout) {
                calls[i].add_timeout(&call, call.arguments[calls[i].timeout_argument]);
            }
        }
    }
    return call.found;
}

#include "exec/wait/blocked.h"

#include "util/memory.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>

/* No more of the descriptors in one wait are looked at. */
#define DESCRIPTOR_LIMIT FD_SETSIZE

struct call {
    struct thread thread;
    const struct pty *pty;
    struct proc *proc;
    uint64_t arguments[2];
};

static enum blocked on_descriptor(const struct call *call, int fd)
{
    struct stat file;
    return proc_stat_descriptor(call->thread, fd, &file) && pty_is_file(call->pty, &file)
               ? BLOCKED_ON_TERMINAL
               : BLOCKED_ON_OTHER;
}

static size_t at_most_the_limit(uint64_t count)
{
    return count < DESCRIPTOR_LIMIT ? (size_t)count : DESCRIPTOR_LIMIT;
}

static enum blocked in_read(const struct call *call)
{
    return on_descriptor(call, (int)call->arguments[0]);
}

static enum blocked in_sleep(const struct call *call)
{
    (void)call;
    return BLOCKED_ON_TIMER;
}

static enum blocked in_poll(const struct call *call)
{
    struct pollfd polled[DESCRIPTOR_LIMIT];
    const size_t count = at_most_the_limit(call->arguments[1]);
    if (!proc_read_memory(call->thread, call->arguments[0], polled, count * sizeof *polled)) {
        return BLOCKED_UNSEEN;
    }
    for (size_t i = 0; i < count; i++) {
        if ((polled[i].events & (POLLIN | POLLRDNORM)) &&
            on_descriptor(call, polled[i].fd) == BLOCKED_ON_TERMINAL) {
            return BLOCKED_ON_TERMINAL;
        }
    }
    return count > 0 ? BLOCKED_ON_OTHER : BLOCKED_ON_TIMER;
}

static enum blocked in_select(const struct call *call)
{
    fd_set readers;
    FD_ZERO(&readers);
    const size_t count = at_most_the_limit((uint32_t)call->arguments[0]);
    const size_t size = (count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
    if (call->arguments[1] && !proc_read_memory(call->thread, call->arguments[1], &readers, size)) {
        return BLOCKED_UNSEEN;
    }
    for (int fd = 0; fd < (int)count; fd++) {
        if (FD_ISSET(fd, &readers) && on_descriptor(call, fd) == BLOCKED_ON_TERMINAL) {
            return BLOCKED_ON_TERMINAL;
        }
    }
    return count > 0 ? BLOCKED_ON_OTHER : BLOCKED_ON_TIMER;
}

/* An epoll descriptor lists what it watches, in lines that start "tfd: 5 events: 19". */
static enum blocked in_epoll(const struct call *call)
{
    char name[PROC_NAME_SIZE];
    snprintf(name, sizeof name, "fdinfo/%d", (int)call->arguments[0]);
    const char *text = proc_read(call->proc, call->thread, name);
    if (!text) {
        return BLOCKED_UNSEEN;
    }
    while ((text = strstr(text, "tfd:"))) {
        char *rest = NULL;
        const int fd = (int)strtol(text + strlen("tfd:"), &rest, 10);
        const char *events = strchr(rest, ':');
        if (events && (strtoul(events + 1, NULL, 16) & EPOLLIN) &&
            on_descriptor(call, fd) == BLOCKED_ON_TERMINAL) {
            return BLOCKED_ON_TERMINAL;
        }
        text = rest;
    }
    return BLOCKED_ON_OTHER;
}

static const struct {
    long number;
    enum blocked (*examine)(const struct call *call);
} calls[] = {
    {SYS_read, in_read},          {SYS_readv, in_read},
    {SYS_splice, in_read},        {SYS_ppoll, in_poll},
    {SYS_pselect6, in_select},    {SYS_epoll_pwait, in_epoll},
    {SYS_nanosleep, in_sleep},    {SYS_clock_nanosleep, in_sleep},
/* Not every architecture has the rest. */
#ifdef SYS_poll
    {SYS_poll, in_poll},
#endif
#ifdef SYS_select
    {SYS_select, in_select},
#endif
#ifdef SYS__newselect
    {SYS__newselect, in_select},
#endif
#ifdef SYS_epoll_wait
    {SYS_epoll_wait, in_epoll},
#endif
#ifdef SYS_epoll_pwait2
    {SYS_epoll_pwait2, in_epoll},
#endif
};

enum blocked blocked_on(struct proc *proc, struct thread thread, const struct pty *pty)
{
    /* "running", or the call's number and then its arguments in hexadecimal. */
    const char *text = proc_read(proc, thread, "syscall");
    if (!text) {
        return BLOCKED_UNSEEN;
    }
    char *rest = NULL;
    const long number = strtol(text, &rest, 10);
    if (rest == text) {
        return BLOCKED_NO_LONGER;
    }
    struct call call = {.thread = thread, .pty = pty, .proc = proc};
    for (size_t i = 0; i < COUNT_OF(call.arguments); i++) {
        call.arguments[i] = strtoull(rest, &rest, 16);
    }
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (calls[i].number == number) {
            return calls[i].examine(&call);
        }
    }
    return BLOCKED_ON_OTHER;
}

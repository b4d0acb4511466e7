/* Sleeps and timeouts. They last as long as ever, and then move the pinned clock. */
#include "clock.h"
#include "library.h"

#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <threads.h>
#include <unistd.h>

static int64_t length_until(int64_t deadline, int64_t now)
{
    return deadline > now ? deadline - now : 0;
}

STAND_IN int clock_nanosleep(clockid_t clock, int flags, const struct timespec *request,
                             struct timespec *left)
{
    if (!is_valid_time(request)) {
        return REAL(clock_nanosleep)(clock, flags, request, left);
    }
    struct timespec real = *request;
    int64_t length = nanoseconds_of(real);
    if (flags & TIMER_ABSTIME && (is_wall_clock(clock) || clock_is_pinned_moment(length))) {
        length = length_until(length, clock_read());
        real = timespec_of(length);
        flags = 0;
        left = NULL;
    } else if (flags & TIMER_ABSTIME) {
        length = clock == CLOCK_MONOTONIC ? clock_length_until_monotonic(length) : 0;
    }
    const int64_t start = clock_peek();
    const int failure = REAL(clock_nanosleep)(clock, flags, &real, left);
    clock_count_sleep(start, failure ? 0 : length);
    return failure;
}

STAND_IN int nanosleep(const struct timespec *request, struct timespec *left)
{
    const int failure = clock_nanosleep(CLOCK_REALTIME, 0, request, left);
    errno = failure ? failure : errno;
    return failure ? -1 : 0;
}

STAND_IN int usleep(useconds_t microseconds)
{
    const struct timespec request = timespec_of(microseconds * MICROSECOND);
    return nanosleep(&request, NULL);
}

STAND_IN unsigned sleep(unsigned seconds)
{
    struct timespec left = timespec_of(seconds * SECOND);
    return nanosleep(&left, &left) == 0 ? 0 : (unsigned)left.tv_sec;
}

static int64_t end_of_timeout(int64_t length)
{
    return length > 0 && !is_format_1() ? clock_peek() + length : 0;
}

static int64_t end_of_timespec(const struct timespec *length)
{
    return end_of_timeout(is_valid_time(length) ? nanoseconds_of(*length) : 0);
}

/* All of these calls return 0 when their time has passed. */
static int count_timeout(int64_t end, int result)
{
    if (result == 0) {
        clock_count_timeout(end);
    }
    return result;
}

STAND_IN int thrd_sleep(const struct timespec *length, struct timespec *left)
{
    const int64_t end = end_of_timespec(length);
    return count_timeout(end, REAL(thrd_sleep)(length, left));
}

STAND_IN int poll(struct pollfd *fds, nfds_t count, int milliseconds)
{
    const int64_t end = end_of_timeout(milliseconds * MILLISECOND);
    return count_timeout(end, REAL(poll)(fds, count, milliseconds));
}

STAND_IN int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *length,
                   const sigset_t *mask)
{
    const int64_t end = end_of_timespec(length);
    return count_timeout(end, REAL(ppoll)(fds, count, length, mask));
}

STAND_IN int select(int count, fd_set *restrict in, fd_set *restrict out, fd_set *restrict odd,
                    struct timeval *restrict length)
{
    const int64_t end = end_of_timeout(length ? nanoseconds_of_timeval(*length) : 0);
    return count_timeout(end, REAL(select)(count, in, out, odd, length));
}

STAND_IN int pselect(int count, fd_set *restrict in, fd_set *restrict out, fd_set *restrict odd,
                     const struct timespec *restrict length, const sigset_t *restrict mask)
{
    const int64_t end = end_of_timespec(length);
    return count_timeout(end, REAL(pselect)(count, in, out, odd, length, mask));
}

STAND_IN int epoll_wait(int fd, struct epoll_event *events, int count, int milliseconds)
{
    const int64_t end = end_of_timeout(milliseconds * MILLISECOND);
    return count_timeout(end, REAL(epoll_wait)(fd, events, count, milliseconds));
}

STAND_IN int epoll_pwait(int fd, struct epoll_event *events, int count, int milliseconds,
                         const sigset_t *mask)
{
    const int64_t end = end_of_timeout(milliseconds * MILLISECOND);
    return count_timeout(end, REAL(epoll_pwait)(fd, events, count, milliseconds, mask));
}

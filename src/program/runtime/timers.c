/* Timers. The pinned clock is told first, so that it has moved by the time that they fire. */
#include "clock.h"
#include "library.h"

#include <sys/timerfd.h>
#include <unistd.h>

_Static_assert(TFD_TIMER_ABSTIME == TIMER_ABSTIME, "one flag serves both kinds of timer");

/* A longer alarm is taken for a time limit. */
#define LONGEST_MOVE (3 * SECOND)

/* The host cannot see in /proc that a signal is on its way. */
static void note_alarm(int64_t first)
{
    if (first > 0 && first <= LONGEST_MOVE) {
        leave_note(PIN_NOTE_ALARM);
    }
}

static void follow_timer(int64_t first, int64_t interval)
{
    if (!is_format_1()) {
        clock_follow_timer(first, interval);
    }
}

/* The kernel is given a length in the place of a date on the pinned clock. */
static const struct itimerspec *prepare_timer(const struct itimerspec *asked, int *flags,
                                              struct itimerspec *real)
{
    if (!asked || !is_valid_time(&asked->it_value) || !is_valid_time(&asked->it_interval)) {
        return asked;
    }
    const int64_t first = nanoseconds_of(asked->it_value);
    const int64_t interval = nanoseconds_of(asked->it_interval);
    if (!(*flags & TIMER_ABSTIME)) {
        follow_timer(first, interval);
    } else if (clock_is_pinned_moment(first)) {
        const int64_t now = clock_peek();
        const int64_t length = first > now ? first - now : 1; /* 0 would stop the timer. */
        clock_follow_timer(length, interval);
        *real = (struct itimerspec){asked->it_interval, timespec_of(length)};
        *flags = 0;
        return real;
    }
    return asked;
}

STAND_IN int timer_settime(timer_t timer, int flags, const struct itimerspec *restrict asked,
                           struct itimerspec *restrict old)
{
    struct itimerspec real;
    const struct itimerspec *value = prepare_timer(asked, &flags, &real);
    return REAL(timer_settime)(timer, flags, value, old);
}

STAND_IN int timerfd_settime(int fd, int flags, const struct itimerspec *asked,
                             struct itimerspec *old)
{
    struct itimerspec real;
    const struct itimerspec *value = prepare_timer(asked, &flags, &real);
    return REAL(timerfd_settime)(fd, flags, value, old);
}

STAND_IN int setitimer(__itimer_which_t which, const struct itimerval *restrict asked,
                       struct itimerval *restrict old)
{
    if (which == ITIMER_REAL && asked) {
        note_alarm(nanoseconds_of_timeval(asked->it_value));
        follow_timer(nanoseconds_of_timeval(asked->it_value),
                     nanoseconds_of_timeval(asked->it_interval));
    }
    return REAL(setitimer)(which, asked, old);
}

STAND_IN unsigned alarm(unsigned seconds)
{
    const int64_t length = nanoseconds_of((struct timespec){.tv_sec = (time_t)seconds});
    note_alarm(length);
    follow_timer(length, 0);
    return REAL(alarm)(seconds);
}

/* The stand-ins for the calls that read the clock or wait for it. Where time_t has two sizes, this
 * file is compiled once for each. */
#include "clock.h"
#include "pin.h"

#include <errno.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timeb.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <unistd.h>

/* Readings. The monotonic clock is left running, since the runtimes of languages time their own
 * work by it; only C++'s steady_clock, which programs use, is pinned. */

/* A program has used a millisecond or two when it reaches main(). */
#define FIRST_PROCESSOR_TIME 1500
#define PROCESSOR_TIME_SPAN 400

struct time_point {
    int64_t count;
};

/* now() of std::chrono's clocks, in libstdc++ and in libc++. */
STAND_IN struct time_point gnu_system_now(void) __asm__("_ZNSt6chrono3_V212system_clock3nowEv");
STAND_IN struct time_point gnu_steady_now(void) __asm__("_ZNSt6chrono3_V212steady_clock3nowEv");
STAND_IN struct time_point llvm_system_now(void) __asm__("_ZNSt3__16chrono12system_clock3nowEv");
STAND_IN struct time_point llvm_steady_now(void) __asm__("_ZNSt3__16chrono12steady_clock3nowEv");

/* Reads the pinned clock for a program that counts in `unit`. */
static int64_t read_moment(int64_t unit)
{
    const int64_t now = clock_read();
    remember_source(SOURCE_SECONDS, (uint64_t)(now / SECOND));
    remember_source(SOURCE_MOMENT, (uint64_t)(now / unit));
    return now / unit;
}

/* The same, for one that is given the second and its fraction apart. */
static struct timespec read_parts(int64_t unit)
{
    const struct timespec now = timespec_of(read_moment(unit) * unit);
    remember_source(SOURCE_FRACTION, (uint64_t)(now.tv_nsec / unit));
    return now;
}

static void remember_running(clockid_t clock, struct timespec now)
{
    if (clock == CLOCK_MONOTONIC) {
        clock_remember_monotonic(nanoseconds_of(now));
    }
    remember_source(SOURCE_RUNNING_SECONDS, (uint64_t)now.tv_sec);
    remember_source(SOURCE_RUNNING_FRACTION, (uint64_t)now.tv_nsec);
    remember_source(SOURCE_RUNNING_MOMENT, (uint64_t)nanoseconds_of(now));
    leave_note(PIN_NOTE_RUNNING_CLOCK);
}

STAND_IN int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (is_wall_clock(clock)) {
        *now = read_parts(1);
        return 0;
    }
    const int result = REAL(clock_gettime)(clock, now);
    if (result == 0) {
        remember_running(clock, *now);
    }
    return result;
}

STAND_IN time_t time(time_t *copy)
{
    const time_t now = (time_t)read_moment(SECOND);
    if (copy) {
        *copy = now;
    }
    return now;
}

STAND_IN int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    /* The header says that `now` is never NULL, and the compiler would drop the test. */
    struct timeval *volatile wanted = now;
    if (wanted) {
        const struct timespec exact = read_parts(MICROSECOND);
        *wanted = (struct timeval){exact.tv_sec, (suseconds_t)(exact.tv_nsec / MICROSECOND)};
    }
    if (zone) {
        *(struct timezone *)zone = (struct timezone){0};
    }
    return 0;
}

STAND_IN int timespec_get(struct timespec *now, int base)
{
    if (base != TIME_UTC) {
        return REAL(timespec_get)(now, base);
    }
    *now = read_parts(1);
    return base;
}

STAND_IN int ftime(struct timeb *now)
{
    const struct timespec exact =
        is_format_1() ? timespec_of(clock_read_real(CLOCK_REALTIME)) : read_parts(MILLISECOND);
    *now = (struct timeb){exact.tv_sec, (unsigned short)(exact.tv_nsec / MILLISECOND), 0, 0};
    return 0;
}

/* Processor time gains a microsecond for each reading, and nothing for a sleep. */
STAND_IN clock_t clock(void)
{
    static _Atomic clock_t readings;
    const clock_t first = FIRST_PROCESSOR_TIME + (clock_t)(pinned_seed() % PROCESSOR_TIME_SPAN);
    const clock_t now = is_format_1() ? REAL(clock)() : first + readings++;
    remember_source(SOURCE_PROCESSOR_TIME, (uint64_t)now);
    return now;
}

struct time_point gnu_system_now(void)
{
    return (struct time_point){read_moment(1)};
}

struct time_point gnu_steady_now(void)
{
    if (!is_format_1()) {
        return (struct time_point){read_moment(1)};
    }
    const int64_t now = clock_read_real(CLOCK_MONOTONIC);
    remember_running(CLOCK_MONOTONIC, timespec_of(now));
    return (struct time_point){now};
}

struct time_point llvm_system_now(void)
{
    return (struct time_point){read_moment(MICROSECOND)};
}

struct time_point llvm_steady_now(void)
{
    return gnu_steady_now();
}

/* Sleeps and timeouts. They last as long as ever, and then move the pinned clock. */

STAND_IN int clock_nanosleep(clockid_t clock, int flags, const struct timespec *request,
                             struct timespec *left)
{
    if (!is_valid_time(request)) {
        return REAL(clock_nanosleep)(clock, flags, request, left);
    }
    struct timespec real = *request;
    int64_t length = nanoseconds_of(real);
    if (flags & TIMER_ABSTIME && (is_wall_clock(clock) || clock_is_pinned_moment(length))) {
        const int64_t now = clock_read();
        length = length > now ? length - now : 0;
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

/* Waits that end at a date. One that was computed from the pinned clock lies in the past for the
 * kernel, so it is moved to the real clock. */

/* Keeps a real deadline within a 32-bit time_t. */
#define LONGEST_WAIT (365 * DAY)

struct wait {
    struct timespec real;
    int64_t end; /* On the pinned clock, or 0 if this wait does not move it. */
};

/* Returns the deadline to wait for in the place of `asked`. */
static const struct timespec *begin_wait(struct wait *wait, clockid_t clock,
                                         const struct timespec *asked)
{
    *wait = (struct wait){0};
    if (!is_valid_time(asked)) {
        return asked;
    }
    const int64_t moment = nanoseconds_of(*asked);
    if (clock_is_pinned_moment(moment)) {
        const int64_t length = moment - clock_peek();
        const int64_t kept = length < 0 ? 0 : length < LONGEST_WAIT ? length : LONGEST_WAIT;
        *wait = (struct wait){timespec_of(clock_read_real(clock) + kept), moment};
        return &wait->real;
    }
    if (clock == CLOCK_MONOTONIC && !is_format_1()) {
        const int64_t length = clock_length_until_monotonic(moment);
        wait->end = length < LONGEST_WAIT ? clock_peek() + length : 0;
    }
    return asked;
}

/* For a call that returns its error. */
static int finish_wait(const struct wait *wait, int failure)
{
    if (failure == ETIMEDOUT) {
        clock_count_timeout(wait->end);
    }
    return failure;
}

/* For a call that sets errno. */
static long finish_errno(const struct wait *wait, long result)
{
    finish_wait(wait, result < 0 ? errno : 0);
    return result;
}

/* For a call of threads.h. */
static int finish_c11(const struct wait *wait, int result)
{
    finish_wait(wait, result == thrd_timedout ? ETIMEDOUT : 0);
    return result;
}

/* Defines the stand-in for a call that takes an object and a date. */
#define TIMED_WAIT(name, object_pointer, finisher)                                                 \
    STAND_IN int name(object_pointer object, const struct timespec *asked)                         \
    {                                                                                              \
        struct wait wait;                                                                          \
        return (int)finisher(&wait, REAL(name)(object, begin_wait(&wait, CLOCK_REALTIME, asked))); \
    }

/* The same, for one that names the clock too. */
#define CLOCK_WAIT(name, object_pointer, finisher)                                                 \
    STAND_IN int name(object_pointer object, clockid_t clock, const struct timespec *asked)        \
    {                                                                                              \
        struct wait wait;                                                                          \
        return (int)finisher(&wait, REAL(name)(object, clock, begin_wait(&wait, clock, asked)));   \
    }

TIMED_WAIT(sem_timedwait, sem_t *, finish_errno)
CLOCK_WAIT(sem_clockwait, sem_t *, finish_errno)
TIMED_WAIT(pthread_mutex_timedlock, pthread_mutex_t *, finish_wait)
CLOCK_WAIT(pthread_mutex_clocklock, pthread_mutex_t *, finish_wait)
TIMED_WAIT(pthread_rwlock_timedrdlock, pthread_rwlock_t *, finish_wait)
CLOCK_WAIT(pthread_rwlock_clockrdlock, pthread_rwlock_t *, finish_wait)
TIMED_WAIT(pthread_rwlock_timedwrlock, pthread_rwlock_t *, finish_wait)
CLOCK_WAIT(pthread_rwlock_clockwrlock, pthread_rwlock_t *, finish_wait)
TIMED_WAIT(mtx_timedlock, mtx_t *, finish_c11)

STAND_IN int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                    clockid_t clock, const struct timespec *asked)
{
    struct wait wait;
    const struct timespec *until = begin_wait(&wait, clock, asked);
    return finish_wait(&wait, REAL(pthread_cond_clockwait)(condition, mutex, clock, until));
}

/* A condition does not say which clock it was made with, but the size of the deadline does. Going
 * by the call above also avoids the obsolete version of this one, which dlsym() may give. */
STAND_IN int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                    const struct timespec *asked)
{
    const bool is_date = is_valid_time(asked) && nanoseconds_of(*asked) > EARLIEST_DATE;
    const clockid_t clock = is_date ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    return pthread_cond_clockwait(condition, mutex, clock, asked);
}

STAND_IN int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *asked)
{
    struct wait wait;
    const struct timespec *until = begin_wait(&wait, CLOCK_REALTIME, asked);
    return finish_c11(&wait, REAL(cnd_timedwait)(condition, mutex, until));
}

STAND_IN int pthread_timedjoin_np(pthread_t thread, void **result, const struct timespec *asked)
{
    struct wait wait;
    const struct timespec *until = begin_wait(&wait, CLOCK_REALTIME, asked);
    return finish_wait(&wait, REAL(pthread_timedjoin_np)(thread, result, until));
}

STAND_IN int pthread_clockjoin_np(pthread_t thread, void **result, clockid_t clock,
                                  const struct timespec *asked)
{
    struct wait wait;
    const struct timespec *until = begin_wait(&wait, clock, asked);
    return finish_wait(&wait, REAL(pthread_clockjoin_np)(thread, result, clock, until));
}

STAND_IN int mq_timedsend(mqd_t queue, const char *message, size_t length, unsigned priority,
                          const struct timespec *asked)
{
    struct wait wait;
    const struct timespec *until = begin_wait(&wait, CLOCK_REALTIME, asked);
    return (int)finish_errno(&wait, REAL(mq_timedsend)(queue, message, length, priority, until));
}

STAND_IN ssize_t mq_timedreceive(mqd_t queue, char *message, size_t length, unsigned *priority,
                                 const struct timespec *asked)
{
    struct wait wait;
    const struct timespec *until = begin_wait(&wait, CLOCK_REALTIME, asked);
    return finish_errno(&wait, REAL(mq_timedreceive)(queue, message, length, priority, until));
}

/* std::future waits this way, and Rust asks for random numbers. Like the real function, it passes
 * on six arguments, however many there are. */
STAND_IN long syscall(long number, ...)
{
    va_list list;
    va_start(list, number);
    void *words[6];
    for (size_t i = 0; i < 6; i++) {
        words[i] = va_arg(list, void *);
    }
    va_end(list);
    if (number == SYS_getrandom && !is_format_1()) {
        fill_with_entropy(words[0], (size_t)words[1]);
        return (long)words[1];
    }
    struct wait wait = {0};
    const void *fourth = words[3];
    const int operation = (int)(long)words[1];
    if (number == SYS_futex && (operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET) {
        const bool is_date = operation & FUTEX_CLOCK_REALTIME;
        fourth = begin_wait(&wait, is_date ? CLOCK_REALTIME : CLOCK_MONOTONIC, fourth);
    }
    return finish_errno(
        &wait, REAL(syscall)(number, words[0], words[1], words[2], fourth, words[4], words[5]));
}

/* Timers. The pinned clock is told first, so that it has moved by the time that they fire. */

_Static_assert(TFD_TIMER_ABSTIME == TIMER_ABSTIME, "one flag serves both kinds of timer");

/* A longer alarm is taken for a time limit. */
#define LONGEST_MOVE (3 * SECOND)

static void follow_alarm(int64_t first, int64_t interval)
{
    /* The host cannot see in /proc that a signal is on its way. */
    if (first > 0 && first <= LONGEST_MOVE) {
        leave_note(PIN_NOTE_ALARM);
    }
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
    const bool is_date = *flags & TIMER_ABSTIME;
    if (!is_date && !is_format_1()) {
        clock_follow_timer(first, interval);
    } else if (is_date && clock_is_pinned_moment(first)) {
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
        follow_alarm(nanoseconds_of_timeval(asked->it_value),
                     nanoseconds_of_timeval(asked->it_interval));
    }
    return REAL(setitimer)(which, asked, old);
}

STAND_IN unsigned alarm(unsigned seconds)
{
    follow_alarm(nanoseconds_of((struct timespec){.tv_sec = (time_t)seconds}), 0);
    return REAL(alarm)(seconds);
}

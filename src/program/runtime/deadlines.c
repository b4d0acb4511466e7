/* Waits that end at a date. One that was computed from the pinned clock lies in the past for the
 * kernel, so it is moved to the real clock. */
#include "clock.h"
#include "entropy.h"
#include "library.h"

#include <errno.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

/* Keeps a real deadline within a 32-bit time_t. */
#define LONGEST_WAIT (365 * DAY)

struct wait {
    struct timespec real;
    int64_t end; /* On the pinned clock, or 0 if this wait does not move it. */
};

/* Returns the deadline to wait for in the place of `asked`. */
static const struct timespec *begin(struct wait *wait, clockid_t clock,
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
static int finish(const struct wait *wait, int failure)
{
    if (failure == ETIMEDOUT) {
        clock_count_timeout(wait->end);
    }
    return failure;
}

/* For a call that sets errno. */
static long finish_errno(const struct wait *wait, long result)
{
    finish(wait, result < 0 ? errno : 0);
    return result;
}

/* For a call of threads.h. */
static int finish_c11(const struct wait *wait, int result)
{
    finish(wait, result == thrd_timedout ? ETIMEDOUT : 0);
    return result;
}

/* Defines the stand-in for a call that takes an object and a date. */
#define TIMED_WAIT(name, object_pointer, finisher)                                                 \
    STAND_IN int name(object_pointer object, const struct timespec *asked)                         \
    {                                                                                              \
        struct wait wait;                                                                          \
        return (int)finisher(&wait, REAL(name)(object, begin(&wait, CLOCK_REALTIME, asked)));      \
    }

/* The same, for one that names the clock too. */
#define CLOCK_WAIT(name, object_pointer, finisher)                                                 \
    STAND_IN int name(object_pointer object, clockid_t clock, const struct timespec *asked)        \
    {                                                                                              \
        struct wait wait;                                                                          \
        return (int)finisher(&wait, REAL(name)(object, clock, begin(&wait, clock, asked)));        \
    }

TIMED_WAIT(sem_timedwait, sem_t *, finish_errno)
CLOCK_WAIT(sem_clockwait, sem_t *, finish_errno)
TIMED_WAIT(pthread_mutex_timedlock, pthread_mutex_t *, finish)
CLOCK_WAIT(pthread_mutex_clocklock, pthread_mutex_t *, finish)
TIMED_WAIT(pthread_rwlock_timedrdlock, pthread_rwlock_t *, finish)
CLOCK_WAIT(pthread_rwlock_clockrdlock, pthread_rwlock_t *, finish)
TIMED_WAIT(pthread_rwlock_timedwrlock, pthread_rwlock_t *, finish)
CLOCK_WAIT(pthread_rwlock_clockwrlock, pthread_rwlock_t *, finish)
TIMED_WAIT(mtx_timedlock, mtx_t *, finish_c11)

STAND_IN int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                    clockid_t clock, const struct timespec *asked)
{
    struct wait wait;
    const struct timespec *until = begin(&wait, clock, asked);
    return finish(&wait, REAL(pthread_cond_clockwait)(condition, mutex, clock, until));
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
    const struct timespec *until = begin(&wait, CLOCK_REALTIME, asked);
    return finish_c11(&wait, REAL(cnd_timedwait)(condition, mutex, until));
}

STAND_IN int pthread_timedjoin_np(pthread_t thread, void **result, const struct timespec *asked)
{
    struct wait wait;
    const struct timespec *until = begin(&wait, CLOCK_REALTIME, asked);
    return finish(&wait, REAL(pthread_timedjoin_np)(thread, result, until));
}

STAND_IN int pthread_clockjoin_np(pthread_t thread, void **result, clockid_t clock,
                                  const struct timespec *asked)
{
    struct wait wait;
    const struct timespec *until = begin(&wait, clock, asked);
    return finish(&wait, REAL(pthread_clockjoin_np)(thread, result, clock, until));
}

STAND_IN int mq_timedsend(mqd_t queue, const char *message, size_t length, unsigned priority,
                          const struct timespec *asked)
{
    struct wait wait;
    const struct timespec *until = begin(&wait, CLOCK_REALTIME, asked);
    return (int)finish_errno(&wait, REAL(mq_timedsend)(queue, message, length, priority, until));
}

STAND_IN ssize_t mq_timedreceive(mqd_t queue, char *message, size_t length, unsigned *priority,
                                 const struct timespec *asked)
{
    struct wait wait;
    const struct timespec *until = begin(&wait, CLOCK_REALTIME, asked);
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
        fourth = begin(&wait, is_date ? CLOCK_REALTIME : CLOCK_MONOTONIC, fourth);
    }
    return finish_errno(
        &wait, REAL(syscall)(number, words[0], words[1], words[2], fourth, words[4], words[5]));
}

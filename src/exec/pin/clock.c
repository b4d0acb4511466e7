/* The wall clock. It starts at a moment that the seed gives, and moves only by what the program
 * does: a tick for each reading, and the length of each sleep. So it reads the same in every run,
 * and yet a loop that waits for it ends. The other clocks are left running. */
#include "seed.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define MICROSECOND INT64_C(1000)
#define SECOND INT64_C(1000000000)
#define TICK MICROSECOND

/* From 2000 to 2019: in the past, so that a wait for a date ends early rather than never. */
#define FIRST_SECOND 946684800
#define SPAN_SECONDS 631152000

typedef int sleep_function(clockid_t, int, const struct timespec *, struct timespec *);

static _Atomic int64_t elapsed;

/* What the thread last read from the monotonic clock. */
static _Thread_local int64_t last_monotonic __attribute__((tls_model("initial-exec")));

static int64_t nanoseconds_of(const struct timespec *time)
{
    /* Sleeping "for ever" must not overflow. */
    const int64_t most = INT64_MAX / SECOND / 4;
    return (time->tv_sec < most ? time->tv_sec : most) * SECOND + time->tv_nsec;
}

static struct timespec timespec_of(int64_t nanoseconds)
{
    return (struct timespec){(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
}

static int64_t read_wall_clock(void)
{
    const int64_t start = (FIRST_SECOND + (int64_t)(pinned_seed() % SPAN_SECONDS)) * SECOND;
    return start + atomic_fetch_add(&elapsed, TICK) + TICK;
}

static bool is_wall_clock(clockid_t clock)
{
    return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
}

/* The C library's headers give the parameters reserved names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

STAND_IN int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (is_wall_clock(clock)) {
        *now = timespec_of(read_wall_clock());
        return 0;
    }
    /* Not through dlsym(), which allocates: allocators read this clock as they start. */
    const int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (result == 0 && clock == CLOCK_MONOTONIC) {
        last_monotonic = nanoseconds_of(now);
    }
    return result;
}

STAND_IN time_t time(time_t *copy)
{
    const time_t now = timespec_of(read_wall_clock()).tv_sec;
    if (copy) {
        *copy = now;
    }
    return now;
}

STAND_IN int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    const struct timespec exact = timespec_of(read_wall_clock());
    *now = (struct timeval){exact.tv_sec, exact.tv_nsec / MICROSECOND};
    if (zone) {
        *(struct timezone *)zone = (struct timezone){0};
    }
    return 0;
}

STAND_IN int timespec_get(struct timespec *now, int base)
{
    *now = timespec_of(read_wall_clock());
    return base == TIME_UTC ? base : 0;
}

/* A deadline on the monotonic clock, as Python sets, is taken to count from its last reading. */
static int64_t length_of_sleep(clockid_t clock, int flags, const struct timespec *request)
{
    int64_t length = nanoseconds_of(request);
    if (flags & TIMER_ABSTIME) {
        const bool is_counted = clock == CLOCK_MONOTONIC && last_monotonic > 0;
        length -= is_wall_clock(clock) ? read_wall_clock() : is_counted ? last_monotonic : length;
    }
    return length > 0 ? length : 0;
}

STAND_IN int clock_nanosleep(clockid_t clock, int flags, const struct timespec *request,
                             struct timespec *left)
{
    const int64_t length = length_of_sleep(clock, flags, request);
    const struct timespec relative = timespec_of(length);
    const bool is_for_a_date = is_wall_clock(clock) && (flags & TIMER_ABSTIME);
    sleep_function *real_sleep = NULL;
    *(void **)&real_sleep = dlsym(RTLD_NEXT, "clock_nanosleep");
    const int failure = is_for_a_date ? real_sleep(clock, 0, &relative, NULL)
                                      : real_sleep(clock, flags, request, left);
    elapsed += failure ? 0 : length;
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

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

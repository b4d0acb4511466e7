/* The calls that read a clock. The monotonic clock is left running, since the runtimes of languages
 * time their own work by it; only C++'s steady_clock, which programs use, is pinned. */
#include "clock.h"
#include "library.h"
#include "seed_origin.h"

#include <stdatomic.h>
#include <sys/timeb.h>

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

static struct time_point steady_now(void)
{
    if (!is_format_1()) {
        return (struct time_point){read_moment(1)};
    }
    const int64_t now = clock_read_real(CLOCK_MONOTONIC);
    remember_running(CLOCK_MONOTONIC, timespec_of(now));
    return (struct time_point){now};
}

struct time_point gnu_system_now(void)
{
    return (struct time_point){read_moment(1)};
}

struct time_point gnu_steady_now(void)
{
    return steady_now();
}

struct time_point llvm_system_now(void)
{
    return (struct time_point){read_moment(MICROSECOND)};
}

struct time_point llvm_steady_now(void)
{
    return steady_now();
}

/* The pinned clock, in nanoseconds since 1970. It starts at a moment that the seed gives, and moves
 * only by what the program does: a tick for each reading, and the length of each sleep or wait. So
 * it reads the same in every run, and yet a loop that waits for it ends. */
#ifndef PROGRAM_RUNTIME_CLOCK_H
#define PROGRAM_RUNTIME_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/time.h>
#include <time.h>

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define DAY (86400 * SECOND)

/* It starts from 2000 to 2019: before the real date, and past any real monotonic clock. */
#define FIRST_SECOND 946684800
#define SPAN_SECONDS 631152000
#define EARLIEST_DATE (FIRST_SECOND * SECOND - DAY)

/* A reading for the program, which costs a tick. */
int64_t clock_read(void);

/* What this thread would read, without the tick. */
int64_t clock_peek(void);

/* The system's own reading. */
int64_t clock_read_real(clockid_t clock);

/* Whether the program computed `moment` from the pinned clock, and not from a real one. */
bool clock_is_pinned_moment(int64_t moment);

/* This thread has slept, since the clock showed `start`. */
void clock_count_sleep(int64_t start, int64_t length);

/* A wait of this thread has timed out. That counts only once the thread reads the clock, so the
 * threads that tick in the background of a language's runtime do not move it. */
void clock_count_timeout(int64_t end);

/* For a runtime whose own threads wait, sleep and read the clock as they please. Once any thread
 * has called this, only the readings and timeouts of those that have called it move the clock. */
__attribute__((visibility("default"))) void gamehost_pin_program_thread(void);

/* The clock follows the timer that was set last, as that fires. A `first` of 0 stops it. */
void clock_follow_timer(int64_t first, int64_t interval);

/* A deadline on the real monotonic clock is taken to count from this thread's last reading. */
void clock_remember_monotonic(int64_t reading);
int64_t clock_length_until_monotonic(int64_t deadline);

static inline bool is_wall_clock(clockid_t clock)
{
    return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
}

static inline bool is_valid_time(const struct timespec *time)
{
    return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < SECOND;
}

static inline int64_t nanoseconds_of(struct timespec time)
{
    /* Sleeping "for ever" must not overflow. */
    const int64_t most = INT64_MAX / SECOND / 4;
    const int64_t seconds = time.tv_sec;
    return (seconds < most ? seconds : most) * SECOND + time.tv_nsec;
}

static inline int64_t nanoseconds_of_timeval(struct timeval time)
{
    return nanoseconds_of((struct timespec){.tv_sec = time.tv_sec}) + time.tv_usec * MICROSECOND;
}

static inline struct timespec timespec_of(int64_t nanoseconds)
{
    return (struct timespec){.tv_sec = (time_t)(nanoseconds / SECOND),
                             .tv_nsec = (long)(nanoseconds % SECOND)};
}

#endif

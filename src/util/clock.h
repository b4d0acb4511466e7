#ifndef UTIL_CLOCK_H
#define UTIL_CLOCK_H

#include <time.h>

/* Seconds on a clock that never jumps, and is the same in every process. */
static inline double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A time limit leaves out the time spent waiting for a processor. This stands behind it. */
static inline double wall_clock_limit(double seconds)
{
    return 10 * seconds + 60;
}

#endif

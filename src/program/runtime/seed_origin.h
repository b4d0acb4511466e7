/* Tells a seed that was computed from the clock, or the like, from one of the program's own. */
#ifndef PROGRAM_RUNTIME_SEED_ORIGIN_H
#define PROGRAM_RUNTIME_SEED_ORIGIN_H

#include <stdbool.h>
#include <stdint.h>

/* The numbers that a program is given, and may make a seed of. */
enum source {
    SOURCE_SECONDS,
    SOURCE_FRACTION, /* Of a second, in the unit that the program asked for. */
    SOURCE_MOMENT,   /* Both, in that unit. */
    SOURCE_PROCESSOR_TIME,
    SOURCE_FIRST_ERRATIC, /* Those from here on can have any value at all. */
    SOURCE_RUNNING_SECONDS = SOURCE_FIRST_ERRATIC,
    SOURCE_RUNNING_FRACTION,
    SOURCE_RUNNING_MOMENT,
    SOURCE_PROCESS_NUMBER,
    SOURCE_ENTROPY,
    SOURCE_RAND,
    SOURCE_COUNT
};

/* Remembers the last value of each source. */
void remember_source(enum source source, uint64_t value);

/* `caller` is the address to which srand() returns. */
bool is_own_seed(uint32_t seed, const void *caller);

/* Whether the seed would differ in the next run, although the clock is pinned. */
bool is_unsteady_seed(uint32_t seed, const void *caller);

#endif

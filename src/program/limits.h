/* What a program may use, and what is said of one that uses more. */
#ifndef PROGRAM_LIMITS_H
#define PROGRAM_LIMITS_H

#include "host/verdict.h"
#include "util/error.h"

#include <stddef.h>
#include <stdint.h>

/* But for `output`, 0 means no limit. Memory and processes count all that the program starts. */
struct limits {
    double seconds;
    size_t output;
    size_t memory;
    size_t processes;
};

struct usage {
    double seconds; /* Its own, without the time spent waiting for a processor. */
    double wall_seconds;
    size_t output;
    uint64_t memory;
    size_t processes;
};

/* VERDICT_PASSED within the limits. Otherwise `cause` is set, to follow "the program ". */
enum verdict limits_check(const struct limits *limits, const struct usage *usage,
                          const char *timeout_option, struct error *cause);

#endif

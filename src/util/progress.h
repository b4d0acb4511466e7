/* A progress line on standard error: only on a terminal, and only once the work has taken a while.
 */
#ifndef UTIL_PROGRESS_H
#define UTIL_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress {
    const char *unit; /* What is counted: "files". */
    uint64_t total;
    double next_draw;
    bool is_enabled;
    bool is_drawn;
};

struct progress progress_start(const char *unit, uint64_t total);

/* Cheap to call often. More than the total is shown as the total. */
void progress_show(struct progress *progress, uint64_t done);

/* Call before printing anything else, and at the end. */
void progress_erase(struct progress *progress);

#endif

/* What the other end of a descriptor can show, and a line of progress there. */
#ifndef UTIL_TERMINAL_H
#define UTIL_TERMINAL_H

#include "util/base.h"

/* A progress line on standard error: only on a terminal, and only after a while. */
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

enum color_choice {
    COLOR_AUTO,
    COLOR_ALWAYS,
    COLOR_NEVER
};

/* Whether `fd` is a terminal that takes escape codes. */
bool terminal_is_capable(int fd);

/* An explicit choice wins over NO_COLOR. */
bool terminal_wants_color(int fd, enum color_choice choice);

/* On a terminal, leaves the line on which `shown`, the last thing written, stopped. */
void terminal_end_line(int fd, struct span shown);

#endif

/* What the other end of a descriptor can show. */
#ifndef UTIL_TERMINAL_H
#define UTIL_TERMINAL_H

#include "util/span.h"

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

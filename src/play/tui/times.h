/* Times and dates, as the full screen writes them. */
#ifndef PLAY_TUI_TIMES_H
#define PLAY_TUI_TIMES_H

#include <stdint.h>
#include <time.h>

struct time_text {
    char text[32];
};

/* "1:07"; "1:07.4"; "2026-03-01 18:30", in local time. */
struct time_text format_time(uint64_t milliseconds);
struct time_text format_exact_time(uint64_t milliseconds);
struct time_text format_date(time_t date);

#endif

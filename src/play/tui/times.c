#include "play/tui/times.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct time_text format_time(uint64_t milliseconds)
{
    const uint64_t seconds = milliseconds / 1000;
    struct time_text time;
    snprintf(time.text, sizeof time.text, "%" PRIu64 ":%02" PRIu64, seconds / 60, seconds % 60);
    return time;
}

struct time_text format_exact_time(uint64_t milliseconds)
{
    struct time_text time = format_time(milliseconds);
    const size_t length = strlen(time.text);
    snprintf(time.text + length, sizeof time.text - length, ".%" PRIu64, milliseconds / 100 % 10);
    return time;
}

struct time_text format_date(time_t date)
{
    struct time_text time = {""};
    struct tm parts;
    if (localtime_r(&date, &parts)) {
        strftime(time.text, sizeof time.text, "%Y-%m-%d %H:%M", &parts);
    }
    return time;
}

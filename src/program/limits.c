#include "program/limits.h"

#include "util/clock.h"
#include "util/number.h"

enum verdict limits_check(const struct limits *limits, const struct usage *usage,
                          const char *timeout_option, struct error *cause)
{
    if (usage->output > limits->output) {
        set_error(cause, "printed too much");
        return VERDICT_TOO_MUCH_OUTPUT;
    }
    if (limits->processes > 0 && usage->processes > limits->processes) {
        set_error(cause, "was stopped for running more than %zu processes", limits->processes);
        return VERDICT_CRASHED;
    }
    if (limits->memory > 0 && usage->memory > limits->memory) {
        set_error(cause, "was stopped for using more than %s of memory (--max-memory)",
                  format_size(limits->memory).text);
        return VERDICT_CRASHED;
    }
    if (limits->seconds > 0 && usage->seconds > limits->seconds) {
        set_error(cause, "timed out after %g s%s", limits->seconds, timeout_option);
        return VERDICT_TIMED_OUT;
    }
    if (limits->seconds > 0 && usage->wall_seconds > wall_clock_limit(limits->seconds)) {
        set_error(cause,
                  "timed out after %g s on the clock, most of them spent waiting for a "
                  "processor or the disk",
                  wall_clock_limit(limits->seconds));
        return VERDICT_TIMED_OUT;
    }
    return VERDICT_PASSED;
}

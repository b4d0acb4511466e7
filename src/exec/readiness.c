#include "exec/readiness.h"

void readiness_begin_turn(struct readiness_history *history)
{
    *history = (struct readiness_history){.never_settles = history->never_settles};
}

/* A thread may ask for the next line while another has yet to print the answer to the last. So
 * the others get time to fall asleep too; but one that never does must not hold up the play. */
static bool has_waited_enough(struct readiness_history *history, double now)
{
    if (!history->had_reader) {
        history->reader_since = now;
    }
    history->never_settles |= now - history->reader_since > SETTLING_SECONDS;
    return history->never_settles;
}

enum readiness readiness_judge(struct readiness_history *history, const struct survey *survey,
                               double now)
{
    const bool is_still = !survey->has_runner && !survey->has_busy_filter;
    const bool was_still = history->was_still;
    const bool is_settled = is_still && was_still && history->fingerprint == survey->fingerprint;
    const bool has_reader = survey->has_reader && !survey->has_busy_filter;
    const bool is_waiting =
        has_reader && (is_settled || survey->threads == 1 || has_waited_enough(history, now));
    history->was_still = is_still;
    history->fingerprint = survey->fingerprint;
    history->had_reader = has_reader;

    if (is_waiting) {
        return READINESS_WAITING;
    }
    if (is_settled && survey->has_unseen) {
        return READINESS_UNSEEN;
    }
    return has_reader && is_still && !was_still ? READINESS_LOOK_AGAIN : READINESS_BUSY;
}

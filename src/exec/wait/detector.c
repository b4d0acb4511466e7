#include "exec/wait/detector.h"

void wait_detector_begin_turn(struct wait_detector *detector)
{
    *detector = (struct wait_detector){.never_settles = detector->never_settles};
}

/* A thread may ask for the next line while another has yet to print the answer to the last. So
 * the others get time to fall asleep too; but one that never does must not hold up the play. */
static bool has_waited_enough(struct wait_detector *detector, double now)
{
    if (!detector->had_reader) {
        detector->reader_since = now;
    }
    detector->never_settles |= now - detector->reader_since > SETTLING_SECONDS;
    return detector->never_settles;
}

enum wait_state wait_detector_judge(struct wait_detector *detector, const struct threads *threads,
                                    double now)
{
    const bool is_still = !threads->has_runner && !threads->has_busy_filter;
    const bool was_still = detector->was_still;
    const bool is_settled = is_still && was_still && detector->fingerprint == threads->fingerprint;
    const bool has_reader = threads->has_reader && !threads->has_busy_filter;
    const bool is_waiting =
        has_reader && (is_settled || threads->count == 1 || has_waited_enough(detector, now));
    detector->was_still = is_still;
    detector->fingerprint = threads->fingerprint;
    detector->had_reader = has_reader;

    if (is_waiting) {
        return WAIT_FOR_INPUT;
    }
    if (is_settled && threads->has_unseen) {
        return WAIT_UNSEEN;
    }
    return has_reader && is_still && !was_still ? WAIT_LOOK_AGAIN : WAIT_NOT_YET;
}

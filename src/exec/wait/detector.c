#include "exec/wait/detector.h"

/* What a thread that spins gets in each turn, to notice that there is work for it. */
#define SPINNING_SECONDS 0.05

/* A timerfd whose time has come has gone off by then. */
#define SPENT_TIMER_SECONDS 0.005

#define HURRIED_SILENCE_SECONDS 0.05
#define HURRIED_BUSY_SECONDS 1.0

void wait_detector_begin_turn(struct wait_detector *detector)
{
    detector->turn = (struct turn_so_far){0};
}

void wait_detector_note_output(struct wait_detector *detector)
{
    detector->turn.has_printed = true;
    if (!detector->moves_by_itself) {
        detector->turn.silent = (struct lap){0};
    }
}

static double allowed_silence(const struct wait_detector *detector)
{
    const double timer = detector->turn.longest_timer;
    if (detector->is_hurried) {
        return detector->moves_by_itself ? 0 : timer + HURRIED_SILENCE_SECONDS;
    }
    if (!(detector->ticks || detector->spins) || !detector->turn.has_printed) {
        return timer + SILENCE_SECONDS;
    }
    return timer > 0 ? timer + TICKING_SILENCE_SECONDS : SPINNING_SECONDS;
}

static bool is_out_of_patience(struct wait_detector *detector, const struct threads *threads)
{
    const struct turn_so_far *turn = &detector->turn;
    if (threads->running > 0 && !detector->spins) {
        const double limit = detector->heeds_timers ? BUSY_SECONDS : FORMAT_1_COMPUTING_SECONDS;
        detector->spins = turn->waited.running > limit;
        return detector->spins;
    }
    /* Beside a thread that spins, the program as a whole never sleeps. */
    const double silent = detector->spins ? lap_own_time(turn->silent) : turn->silent.asleep;
    const double waited = detector->spins ? lap_own_time(turn->waited) : turn->waited.asleep;
    const bool is_silent = silent > allowed_silence(detector);
    const double busy = detector->is_hurried ? HURRIED_BUSY_SECONDS : BUSY_SECONDS;
    if (!is_silent && waited <= turn->longest_timer + busy) {
        return false;
    }
    detector->ticks |= !detector->is_hurried;
    detector->moves_by_itself |= !is_silent;
    return true;
}

enum wait_state wait_detector_judge(struct wait_detector *detector, const struct threads *threads,
                                    struct lap lap)
{
    struct turn_so_far *turn = &detector->turn;
    const bool has_reader = threads->has_reader && !threads->has_busy_filter;
    const bool is_still = threads->running == 0 && !threads->has_busy_filter;
    const bool was_still = turn->was_still;
    const bool is_settled = is_still && was_still && turn->fingerprint == threads->fingerprint;
    const double timer = detector->heeds_timers ? threads->timer : threads->nap;
    turn->is_patient = has_reader && turn->had_reader;
    if (turn->is_patient) {
        lap_add(&turn->waited, lap);
        lap_add(&turn->silent, lap);
    }
    turn->still_seconds = is_settled ? turn->still_seconds + lap.asleep : 0;
    turn->was_still = is_still;
    turn->fingerprint = threads->fingerprint;
    turn->had_reader = has_reader;

    if (!has_reader) {
        return is_settled && threads->has_unseen ? WAIT_UNSEEN : WAIT_NOT_YET;
    }
    turn->longest_timer = timer > turn->longest_timer ? timer : turn->longest_timer;
    const bool is_idle = is_still && timer == 0 &&
                         (!threads->has_spent_timer || turn->still_seconds > SPENT_TIMER_SECONDS);
    if ((is_idle && (is_settled || threads->needs_one_look)) ||
        is_out_of_patience(detector, threads)) {
        return WAIT_FOR_INPUT;
    }
    return is_idle && !was_still ? WAIT_LOOK_AGAIN : WAIT_NOT_YET;
}

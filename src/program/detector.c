#include "program/detector.h"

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
    const struct look_summary last = turn->last_look;
    const double timer = detector->heeds_timers ? threads->timer : threads->nap;
    struct look_summary *now = &turn->last_look;
    now->fingerprint = threads->fingerprint;
    now->has_reader = threads->has_reader && !threads->has_busy_filter;
    now->is_still = threads->running == 0 && !threads->has_busy_filter;
    const bool has_slept_on =
        now->is_still && last.is_still && now->fingerprint == last.fingerprint;
    now->slept = has_slept_on ? last.slept + lap.asleep : 0;
    now->is_idle = now->has_reader && now->is_still && timer == 0 &&
                   (!threads->has_spent_timer || now->slept > SPENT_TIMER_SECONDS);

    turn->is_patient = now->has_reader && last.has_reader;
    if (turn->is_patient) {
        lap_add(&turn->waited, lap);
        lap_add(&turn->silent, lap);
    }
    if (!now->has_reader) {
        return has_slept_on && threads->has_unseen ? WAIT_UNSEEN : WAIT_NOT_YET;
    }
    turn->longest_timer = timer > turn->longest_timer ? timer : turn->longest_timer;
    /* It is the earlier look that the fingerprint vouches for: a thread may wake during this one.
     */
    const bool is_sure = threads->needs_one_look || (last.is_idle && has_slept_on);
    if ((now->is_idle && is_sure) || is_out_of_patience(detector, threads)) {
        return WAIT_FOR_INPUT;
    }
    return now->is_idle && !last.is_idle ? WAIT_LOOK_AGAIN : WAIT_NOT_YET;
}

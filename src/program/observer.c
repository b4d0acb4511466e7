#include "program/observer.h"

/* How long a program whose reads cannot block gets, to show that it waits in poll() instead. */
#define POLLING_SECONDS 0.5

#define LONGEST_POLLING_PAUSE 0.25

/* Most turns are over by then. In a longer one, the wrappers count too: they hold the time of the
 * orphans that they have reaped, and one of them may have been stopped. */
#define QUICK_LOOKS 32

/* A loop that meets the end of input for ever spends nearly all of its time waiting for gamehost.
 * So that it times out, and after the same number of rounds under any load, each counts as this. */
#define END_OF_INPUT_SECONDS 200e-6

void observer_begin_turn(struct observer *observer)
{
    observer->polling = 0;
    observer->looks = 0;
    wait_detector_begin_turn(&observer->detector);
    stopwatch_resume(&observer->stopwatch);
}

void observer_repeat_end(struct observer *observer)
{
    wait_detector_begin_turn(&observer->detector);
    observer->used.asleep += END_OF_INPUT_SECONDS;
}

/* A game loop asks for a key without waiting, and then sleeps for a moment. */
static bool polls_for_keys(const struct observer *observer)
{
    const double timer = observer->threads.timer;
    return observer->detector.heeds_timers && timer > 0 && timer <= LONGEST_POLLING_PAUSE &&
           (pty_is_raw(observer->pty) || pty_never_blocks(observer->pty));
}

static enum wait_state look_once(struct observer *observer, enum program_phase phase)
{
    struct threads *threads = &observer->threads;
    const bool has_exited = phase == PHASE_EXITED;
    /* This comes first: until a line has been taken, the wait for it is still to be seen. */
    const bool may_wait =
        has_exited || (phase != PHASE_UNWATCHED && !pty_has_unread(observer->pty));
    const bool is_quick = !has_exited && observer->looks++ < QUICK_LOOKS;
    *threads = threads_inspect(observer->tree, observer->pty, observer->process_limit,
                               is_quick ? observer->wrappers : 0);
    const struct lap lap = stopwatch_lap(&observer->stopwatch, threads);
    threads->needs_one_look |= has_exited && threads->count <= 1;
    threads->has_busy_filter &= !has_exited;
    threads->has_reader =
        may_wait && (threads->has_reader || has_exited || polls_for_keys(observer));
    const enum wait_state state = wait_detector_judge(&observer->detector, threads, lap);

    /* Patience is gamehost's own choice, and bounded. Only the end of input can be met for ever. */
    if (!observer->detector.turn.is_patient || phase == PHASE_INPUT_ENDED) {
        lap_add(&observer->used, lap);
    }
    const bool is_polling = !threads->has_reader && pty_never_blocks(observer->pty);
    observer->polling = is_polling ? observer->polling + lap_own_time(lap) : 0;
    return !may_wait                             ? WAIT_NOT_YET
           : observer->polling > POLLING_SECONDS ? WAIT_NEVER_BLOCKS
                                                 : state;
}

enum wait_state observer_look(struct observer *observer, enum program_phase phase)
{
    /* Whatever an ended program has left behind is a child of this process by now. */
    if (phase == PHASE_EXITED && process_tree_list(observer->tree) &&
        observer->tree->children.count == 1) {
        return WAIT_FOR_INPUT;
    }
    enum wait_state state = WAIT_LOOK_AGAIN;
    while (state == WAIT_LOOK_AGAIN) {
        state = look_once(observer, phase);
    }
    return state;
}

/* Decides, from the looks at its threads in one turn, whether a program is waiting for input.
 *
 * One thread may ask for the next line while another, or a timer, has yet to bring the answer to
 * the last. So the turn goes on while anything is under way. But what never ends must not hold up
 * the play: patience runs out, and is shorter from then on. All of it is in the program's own time.
 */
#ifndef PROGRAM_DETECTOR_H
#define PROGRAM_DETECTOR_H

#include "program/stopwatch.h"

enum wait_state {
    WAIT_NOT_YET,
    WAIT_LOOK_AGAIN, /* A second look, taken at once, will settle it. */
    WAIT_FOR_INPUT,
    /* With these there is no telling. */
    WAIT_UNSEEN,
    WAIT_NEVER_BLOCKS
};

/* How long, beyond its longest timer, a program may be silent. The second holds for one that is
 * known to tick, once it has given some answer. */
#define SILENCE_SECONDS 2.0
#define TICKING_SILENCE_SECONDS 0.25

/* How long it may go on printing, or computing, beside a thread that waits for input. */
#define BUSY_SECONDS 5.0
#define FORMAT_1_COMPUTING_SECONDS 2.0

/* Zeroed when the program starts, but for `heeds_timers`. */
struct wait_detector {
    bool heeds_timers; /* Format 2. */
    bool is_hurried;   /* A person has typed the next key already, and should not feel a wait. */

    /* What it has been found to do without end. */
    bool ticks, spins, moves_by_itself;

    struct turn_so_far {
        struct look_summary {
            bool has_reader;
            bool is_still; /* Every thread is asleep. */
            bool is_idle;  /* Both of those, and no timer is set. */
            uint64_t fingerprint;
            double slept; /* For how long no thread has woken. */
        } last_look;
        bool has_printed;
        bool is_patient; /* The last lap was spent beside a reader. */
        double longest_timer;
        struct lap waited, silent; /* Of such laps: all, and those since the last output. */
    } turn;
};

void wait_detector_begin_turn(struct wait_detector *detector);
void wait_detector_note_output(struct wait_detector *detector);

/* The program must have read all of its input before its threads were looked at. */
enum wait_state wait_detector_judge(struct wait_detector *detector, const struct threads *threads,
                                    struct lap lap);

#endif

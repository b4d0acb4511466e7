/* Decides, from the looks at its threads in one turn, whether a program is waiting for input. */
#ifndef EXEC_WAIT_DETECTOR_H
#define EXEC_WAIT_DETECTOR_H

#include "exec/wait/threads.h"

enum wait_state {
    WAIT_NOT_YET,
    WAIT_LOOK_AGAIN, /* A second look, taken at once, will settle it. */
    WAIT_FOR_INPUT,
    WAIT_UNSEEN /* There is no telling. */
};

/* Zeroed when the program starts. */
struct wait_detector {
    bool was_still; /* The last look found every thread asleep. */
    uint64_t fingerprint;
    bool had_reader;
    double reader_since;
    bool never_settles; /* Something runs on regardless, so it is no longer waited for. */
};

/* How long other threads may run on beside one that is blocked on the terminal. */
#define SETTLING_SECONDS 1.0

void wait_detector_begin_turn(struct wait_detector *detector);

/* The program must have read all of its input before its threads were looked at, at the time `now`.
 */
enum wait_state wait_detector_judge(struct wait_detector *detector, const struct threads *threads,
                                    double now);

#endif

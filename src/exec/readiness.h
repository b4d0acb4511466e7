/* Decides, from the surveys of one turn, whether a program is waiting for input. */
#ifndef EXEC_READINESS_H
#define EXEC_READINESS_H

#include "exec/survey.h"

enum readiness {
    READINESS_BUSY,
    READINESS_LOOK_AGAIN, /* A second survey, taken at once, will settle it. */
    READINESS_WAITING,
    READINESS_UNSEEN /* There is no telling. */
};

/* Zeroed when the program starts. */
struct readiness_history {
    bool was_still; /* The last survey found every thread asleep. */
    uint64_t fingerprint;
    bool had_reader;
    double reader_since;
    bool never_settles; /* Something runs on regardless, so it is no longer waited for. */
};

/* How long other threads may run on beside one that is blocked on the terminal. */
#define SETTLING_SECONDS 1.0

void readiness_begin_turn(struct readiness_history *history);

/* The program must have read all of its input before the survey was taken, at the time `now`. */
enum readiness readiness_judge(struct readiness_history *history, const struct survey *survey,
                               double now);

#endif

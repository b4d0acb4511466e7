/* Follows a program from outside: whether it waits for input, and how much time it has used. */
#ifndef PROGRAM_OBSERVER_H
#define PROGRAM_OBSERVER_H

#include "program/detector.h"

enum program_phase {
    PHASE_UNWATCHED, /* It is never found waiting. */
    PHASE_PLAYING,
    PHASE_INPUT_ENDED,
    PHASE_EXITED /* It is found waiting once all that it has left behind has come to rest. */
};

/* Zeroed when the program starts, but for the first four and the detector's setting. */
struct observer {
    struct process_tree *tree;
    const struct pty *pty;
    size_t process_limit, wrappers;

    size_t looks; /* In this turn. */
    struct wait_detector detector;
    struct stopwatch stopwatch;
    struct threads threads; /* As they were at the last look. */
    struct lap used;        /* What counts against a time limit. */
    double polling;         /* How long it has gone on with reads that cannot block. */
};

void observer_begin_turn(struct observer *observer);

/* The end of input has been typed once more. */
void observer_repeat_end(struct observer *observer);

/* Never gives WAIT_LOOK_AGAIN. */
enum wait_state observer_look(struct observer *observer, enum program_phase phase);

#endif

/* Follows a program from outside: whether it waits for input, and how much time it has used. */
#ifndef PROGRAM_WAITING_H
#define PROGRAM_WAITING_H

#include "program/process.h"

/* A longer timer is taken for a time limit, as in a quiz, and not for a pause before an answer. */
#define LONGEST_TIMER 3.0

/* Format 1 heeds only plain sleeps, and only those so short that the order of things would be left
 * to the machine's load. */
#define LONGEST_NAP 0.05

/* What one look at all of its threads has found. */
struct threads {
    size_t count, processes;
    size_t running;  /* Those that have a processor, or wait for one or for the disk. */
    bool has_reader; /* A thread is blocked on the terminal. */
    bool has_unseen; /* The kernel does not tell what some thread is blocked on. */
    bool has_spent_timer;
    bool has_sleeper; /* A thread will wake by itself, however late. */

    /* One thread, which nothing but input can wake, cannot have moved on while it was looked at. */
    bool needs_one_look;

    /* A process that reads from a pipe is running or pausing, so more output is on its way. */
    bool has_busy_filter;

    /* In seconds, or 0 for none: the longest timer of any kind, and the longest of those that
     * format 1 heeds. */
    double timer, nap;

    uint64_t resident_bytes;
    double processor_seconds;

    /* Threads are looked at one after another. Two looks that find none running, and have the
     * same fingerprint, show a moment at which all slept at once. */
    uint64_t fingerprint;
};

/* In seconds. */
struct lap {
    double asleep;
    double running; /* Threads that run side by side count once. */
    double wall;
};

/* Takes a program's own time: that in which it runs or sleeps, but not that in which it, or
 * gamehost, waits for a processor. A lap lasts from one look at the threads to the next. Zeroed
 * when the program starts. */
struct stopwatch {
    double lap_began;
    double paused; /* How long gamehost has slept in this lap, of its own will. */
    double processor_seconds;
    size_t running;
    bool is_asleep;
};

/* Ends the lap with this look, and starts the next. */
struct lap stopwatch_lap(struct stopwatch *stopwatch, const struct threads *threads);

static inline double lap_own_time(struct lap lap)
{
    return lap.asleep + lap.running;
}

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

/* Decides, from the looks at its threads in one turn, whether a program is waiting for input.
 *
 * One thread may ask for the next line while another, or a timer, has yet to bring the answer to
 * the last. So the turn goes on while anything is under way. But what never ends must not hold up
 * the play: patience runs out, and is shorter from then on. All of it is in the program's own time.
 *
 * Zeroed when the program starts, but for `heeds_timers`. */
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
    } turn;                        /* Zeroed when one begins. */
};

void wait_detector_note_output(struct wait_detector *detector);

/* The program must have read all of its input before its threads were looked at. */
enum wait_state wait_detector_judge(struct wait_detector *detector, const struct threads *threads,
                                    struct lap lap);

enum program_phase {
    PHASE_UNWATCHED, /* It is never found waiting. */
    PHASE_PLAYING,
    PHASE_INPUT_ENDED,
    PHASE_EXITED /* It is found waiting once all that it has left behind has come to rest. */
};

/* Zeroed when the program starts, but for the first four and the detector's setting. */
struct observer {
    struct process_tree *tree;
    const struct terminal *terminal;
    size_t process_limit; /* Counting stops soon after it, unless it is 0. */
    size_t wrappers;      /* So many processes each start the next, and then only wait. */

    pid_t wrapped; /* The command behind the wrappers, once it has been found. */
    size_t looks;  /* In this turn. */
    struct wait_detector detector;
    struct stopwatch stopwatch;
    struct threads threads; /* As they were at the last look. */
    struct lap used; /* What counts against a time limit. Sleep counts in its own turn only. */
    double pausing;  /* The part of that sleep that the program asked for. */
    double polling;  /* How long it has gone on with reads that cannot block. */
};

void observer_begin_turn(struct observer *observer);

/* The end of input has been typed once more. */
void observer_repeat_end(struct observer *observer);

/* Never gives WAIT_LOOK_AGAIN. */
enum wait_state observer_look(struct observer *observer, enum program_phase phase);

#endif

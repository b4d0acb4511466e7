/* A program's own time: that in which it runs or sleeps, but not that in which it, or gamehost,
 * waits for a processor. It is taken in laps, from one look at the threads to the next. */
#ifndef PROGRAM_STOPWATCH_H
#define PROGRAM_STOPWATCH_H

#include "program/threads.h"

/* In seconds. */
struct lap {
    double asleep;
    double running; /* Threads that run side by side count once. */
    double wall;
};

/* Zeroed when the program starts. */
struct stopwatch {
    double lap_began;
    double paused; /* How long gamehost has slept in this lap, of its own will. */
    double processor_seconds;
    size_t running;
    bool is_asleep;
};

/* Starts a lap after a break. */
void stopwatch_resume(struct stopwatch *stopwatch);

/* Ends the lap with this look, and starts the next. */
struct lap stopwatch_lap(struct stopwatch *stopwatch, const struct threads *threads);

static inline void lap_add(struct lap *sum, struct lap lap)
{
    *sum = (struct lap){sum->asleep + lap.asleep, sum->running + lap.running, sum->wall + lap.wall};
}

static inline double lap_own_time(struct lap lap)
{
    return lap.asleep + lap.running;
}

#endif

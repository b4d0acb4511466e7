#include "program/stopwatch.h"

#include "util/clock.h"

/* A longer lap means that this process was suspended. */
#define LONGEST_LAP 1.0

void stopwatch_resume(struct stopwatch *stopwatch)
{
    stopwatch->lap_began = clock_seconds();
    stopwatch->paused = 0;
    stopwatch->is_asleep = false;
}

static double take_running(struct stopwatch *stopwatch, const struct threads *threads)
{
    /* The sum dips while a parent is reaping a child, so only a new height counts. */
    const double gain = threads->processor_seconds - stopwatch->processor_seconds;
    if (gain <= 0) {
        return 0;
    }
    stopwatch->processor_seconds = threads->processor_seconds;
    const size_t most =
        threads->running > stopwatch->running ? threads->running : stopwatch->running;
    return most > 1 ? gain / (double)most : gain;
}

struct lap stopwatch_lap(struct stopwatch *stopwatch, const struct threads *threads)
{
    const double wall = clock_seconds() - stopwatch->lap_began;
    const struct lap lap = {
        .asleep = stopwatch->is_asleep ? stopwatch->paused : 0,
        .running = take_running(stopwatch, threads),
        .wall = wall < LONGEST_LAP ? wall : LONGEST_LAP,
    };
    stopwatch->lap_began += wall;
    stopwatch->paused = 0;
    stopwatch->running = threads->running;
    stopwatch->is_asleep = threads->running == 0;
    return lap;
}

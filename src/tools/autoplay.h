/* Plays games by following their hints, through the same entries as a person does. */
#ifndef TOOLS_AUTOPLAY_H
#define TOOLS_AUTOPLAY_H

#include "util/words.h"

struct autoplay {
    const struct words *folders;
    const char *game;
    const struct words *arguments;
    uint64_t first_seed; /* Each game has the next. */
    uint64_t games;
    unsigned jobs;
};

struct autoplay_totals {
    uint64_t wins, moves, guesses;
    uint64_t scored; /* The games that gave a score: all or none. */
    double score;    /* Their sum. */
    int64_t lowest, highest;
};

/* Stops at the first game, in the order of the seeds, that the hints do not finish. */
enum status autoplay_run(const struct autoplay *autoplay, struct autoplay_totals *totals,
                         struct error *error);

#endif

/* Plays games by following their hints, through the same entries as a person does. */
#ifndef TOOLS_AUTOPLAY_H
#define TOOLS_AUTOPLAY_H

#include "util/words.h"

#include <stdint.h>

struct autoplay {
    const struct words *folders;
    const char *game;
    const struct words *arguments;
    uint64_t first_seed; /* Each game has the next. */
    uint64_t games;
    unsigned jobs;
};

struct autoplay_score {
    uint64_t wins, moves, guesses;
};

/* Stops at the first game, in the order of the seeds, that the hints do not finish. */
enum status autoplay_run(const struct autoplay *autoplay, struct autoplay_score *score,
                         struct error *error);

#endif

/* Games won, streaks and best times, for each game and its arguments. */
#ifndef PLAY_SCORES_H
#define PLAY_SCORES_H

#include "play/session.h"

#include <time.h>

enum {
    BEST_TIMES = 5
};

struct best_time {
    uint64_t milliseconds;
    time_t date;
    char *transcript; /* A path. */
};

struct scores {
    uint64_t played, won;
    uint64_t streak, longest_streak; /* Wins in a row. */
    size_t best_count;
    struct best_time best[BEST_TIMES]; /* The fastest first. */
};

/* All zero if there are none, or they cannot be read. */
struct scores scores_read(const char *game, const struct words *arguments);
void scores_free(struct scores *scores);

/* Adds a game that is over. Sets `place` to 1 for the best time, 2 for the next and so on, or to 0
 * if it is not among them. */
bool scores_add(struct session *session, uint64_t milliseconds, size_t *place, struct error *error);

#endif

/* The games that wait in the state folder to be continued. Each is a transcript, and beside it a
 * file of one line with what a transcript does not hold: NAME.transcript and NAME.progress. A
 * window holds the lock of the second while it plays the game. */
#ifndef PLAY_UNFINISHED_H
#define PLAY_UNFINISHED_H

#include "util/words.h"

#include <stdint.h>
#include <time.h>

enum {
    MAX_UNFINISHED_GAMES = 20
};

struct game_progress {
    uint64_t milliseconds; /* On the clock. */
    uint64_t moves;
    bool counts; /* For the scores. */
};

struct unfinished_game {
    char *transcript; /* A path, for session_settings.resume. */
    char *game;       /* The path of its plugin or program. */
    struct words arguments;
    struct game_progress progress;
    struct timespec last_played;
};

struct unfinished_games {
    struct unfinished_game *items; /* The latest first. */
    size_t count, capacity;
};

/* Leaves out those that another window is playing, and files that cannot be read. */
struct unfinished_games unfinished_games_list(void);
void unfinished_games_free(struct unfinished_games *games);

/* The progress file of the game that this window plays. A zeroed struct is closed. */
struct progress_file {
    char *path;
    char *transcript;
    int fd;
};

/* Also removes the oldest games, to keep within MAX_UNFINISHED_GAMES. The transcript is the
 * caller's to make. */
bool progress_file_create(struct progress_file *file, const char *name, const char *game,
                          const struct words *arguments, struct error *error);

/* False if `transcript` is not one of the unfinished games. */
bool progress_file_reopen(struct progress_file *file, const char *transcript,
                          struct game_progress *progress);

bool progress_file_write(const struct progress_file *file, struct game_progress progress,
                         struct error *error);
void progress_file_close(struct progress_file *file);

/* Closes it, and removes it with its transcript. */
void progress_file_remove(struct progress_file *file);

#endif

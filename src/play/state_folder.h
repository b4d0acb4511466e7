/* What the full screen keeps in $XDG_STATE_HOME/gamehost: unfinished games and scores. */
#ifndef PLAY_STATE_FOLDER_H
#define PLAY_STATE_FOLDER_H

#include "play/session.h"

#include <time.h>

/* The games that wait to be continued */

#define MAX_UNFINISHED_GAMES 20

struct game_progress {
    uint64_t milliseconds; /* On the clock. */
    uint64_t moves;
    bool counts; /* For the scores. Once the game is over: it has been counted. */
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

/* Removes it for good, unless another window has taken it meanwhile. */
void unfinished_game_discard(const char *transcript);

/* Games won, streaks and the best games, for each game and its arguments */

#define BEST_GAMES 5

struct best_game {
    int64_t score; /* 0 for a game that gives none. */
    uint64_t milliseconds;
    time_t date;
    char *transcript; /* A path. */
};

struct scores {
    uint64_t played, won;
    uint64_t streak, longest_streak; /* Wins in a row. */
    size_t best_count;
    struct best_game best[BEST_GAMES]; /* The highest score first, and then the fastest. */
    bool are_by_score;                 /* If not, they are wins, by their time. */
};

/* All zero if there are none, or they cannot be read. */
struct scores scores_read(const char *game, const struct words *arguments);
void scores_free(struct scores *scores);

/* Saves a game as it is played, and scores it when it ends. No failure here stops the game: the
 * first one becomes a notice. One struct, zeroed at first, serves all the games of a window. It
 * touches no file before a game's first move. */
struct autosave {
    struct session *session;
    char *transcript; /* A path, or NULL while the game has no files. */
    int progress_fd;
    struct game_progress progress;
    bool has_moved;
    bool has_failed; /* For this game. The next one tries again. */
    bool was_over;   /* A game is scored only the first time that it ends. */
    struct error notice;
    bool has_given_notice;
};

/* Lets go of the game's files, and leaves them as they are. */
void autosave_free(struct autosave *autosave);

/* Call after a session is opened, and after session_new_game(). Returns the milliseconds on the
 * clock, which are 0 unless the session resumed one of unfinished_games_list(). */
uint64_t autosave_begin(struct autosave *autosave, struct session *session);

/* Call after each step that is done, and as the clock runs, so that a kill loses little of it.
 * Returns the place among the best games, from 1, that the game has just won; or 0. */
size_t autosave_update(struct autosave *autosave, uint64_t milliseconds);

/* The game no longer counts for the scores, as after a hint. An undo needs no such call. */
void autosave_stop_counting(struct autosave *autosave);

/* Whether the game waits in the state folder, so that leaving loses nothing. */
bool autosave_is_saved(const struct autosave *autosave);

/* Call before session_new_game() and session_close(). */
void autosave_end(struct autosave *autosave, uint64_t milliseconds);

/* Why nothing is saved, given once in a window's life. Or NULL. */
const char *autosave_take_notice(struct autosave *autosave);

#endif

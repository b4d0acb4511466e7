/* Saves the game on the full screen as it is played, and scores it when it ends. No failure here
 * stops the game: the first one becomes a notice. */
#ifndef PLAY_AUTOSAVE_H
#define PLAY_AUTOSAVE_H

#include "play/session.h"

struct autosave;

/* One serves all the games of a window. It touches no file before a game's first move. */
struct autosave *autosave_create(void);
void autosave_destroy(struct autosave *autosave);

/* Call after a session is opened, and after session_new_game(). Returns the milliseconds on the
 * clock, which are 0 unless the session resumed one of unfinished_games_list(). */
uint64_t autosave_begin(struct autosave *autosave, struct session *session);

/* Call after each step that is done, and as the clock runs, so that a kill loses little of it.
 * Returns the place among the best times, from 1, that the game has just won; or 0. */
size_t autosave_update(struct autosave *autosave, uint64_t milliseconds);

/* The game no longer counts for the scores, as after a hint. An undo needs no such call. */
void autosave_stop_counting(struct autosave *autosave);

/* Whether the game counts for the scores or, once it is over, has been counted. */
bool autosave_counts(const struct autosave *autosave);

/* Whether the game waits in the state folder, so that leaving loses nothing. */
bool autosave_is_saved(const struct autosave *autosave);

/* Call before session_new_game() and session_close(). */
void autosave_end(struct autosave *autosave, uint64_t milliseconds);

/* Why nothing is saved, given once in a window's life. Or NULL. */
const char *autosave_take_notice(struct autosave *autosave);

#endif

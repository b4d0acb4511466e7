/* A session on the full screen: keys and clicks become the input lines that the view names. */
#ifndef TUI_GAME_SCREEN_H
#define TUI_GAME_SCREEN_H

#include "session/session.h"
#include "tui/window.h"

/* Plays until the player leaves, which the footer calls `quit_label`. Adds to `last_words` what is
 * still to be shown then. False if a step failed. */
bool game_screen_play(struct window *window, struct session *session, const char *quit_label,
                      struct buffer *last_words, struct error *error);

#endif

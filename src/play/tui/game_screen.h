/* A session on the full screen: keys and clicks become the input lines that the view names. */
#ifndef PLAY_TUI_GAME_SCREEN_H
#define PLAY_TUI_GAME_SCREEN_H

#include "play/state_folder.h"
#include "play/tui/window.h"

struct game_screen_settings {
    struct window *window;
    struct autosave *autosave;
    bool is_from_menu;
    bool is_seed_known; /* The player chose it, so this game does not count for the scores. */
};

/* Plays until the player leaves. Adds to `last_words` what is still to be shown then. False if a
 * step failed. */
bool game_screen_play(const struct game_screen_settings *settings, struct session *session,
                      struct buffer *last_words, struct error *error);

#endif

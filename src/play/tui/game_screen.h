/* A session on the full screen: keys and clicks become the input lines that the view names. */
#ifndef PLAY_TUI_GAME_SCREEN_H
#define PLAY_TUI_GAME_SCREEN_H

#include "play/state_folder.h"
#include "play/tui/window.h"

/* What a player keeps from one game to the next. */
struct player {
    struct window *window;
    struct autosave autosave;
    bool has_menu;
    bool is_seed_known;    /* They chose it, so the first game does not count for the scores. */
    struct buffer message; /* For the menu, or for the terminal once the window has closed. */
};

/* Plays until the player leaves. False if a step failed. */
bool game_screen_play(struct player *player, struct session *session, struct error *error);

#endif

/* The full screen, drawn from a game's view alone. Includes point down this list:
 *
 *     menu         choosing a game; best times, and watching them
 *     game_screen  playing one: its keys, its clock, the footer and the help
 *     game_area    the middle of the window: a game's board or its text
 *     board        a grid's tiles and labels, and its cursor
 *     widgets      what all pages share: the frame, lists, fields and rows of keys
 *     window       curses: the terminal, reading from it and drawing on it
 *
 * Below those, input, layout and theme know no terminal, and are built without curses too. */
#ifndef PLAY_TUI_TUI_H
#define PLAY_TUI_TUI_H

#include "play/session.h"
#include "util/terminal.h"

/* Whether this build and this terminal allow it. If not, `reason` says why. It does not write to
 * the terminal. */
bool tui_can_start(struct error *reason);

struct tui_options {
    enum color_choice color;
    bool is_seed_given;
};

/* Each complains of whatever goes wrong. The session is left open. */
enum status tui_play(struct session *session, struct tui_options options);

/* Lets the player choose and play games. `settings` names none, and its seed is for the first. */
enum status tui_menu(const struct session_settings *settings, struct tui_options options);

#endif

/* The page of a preset's best times, from which each of those games can be watched again. */
#ifndef PLAY_TUI_BEST_TIMES_H
#define PLAY_TUI_BEST_TIMES_H

#include "play/session.h"
#include "play/tui/window.h"

/* `settings` names the game and its arguments, and `name` is the preset's, or empty. Returns when
 * the player closes the page. */
void best_times_show(struct window *window, const struct session_settings *settings,
                     const char *name);

#endif

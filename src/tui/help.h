/* The page that explains the keys and the game. */
#ifndef TUI_HELP_H
#define TUI_HELP_H

#include "session/session.h"
#include "tui/window.h"

/* Returns when the player closes it. */
void help_show(struct window *window, const struct session *session);

#endif

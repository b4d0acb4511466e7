/* Shows a recorded game again, move by move. Nothing is recorded, saved or scored. */
#ifndef PLAY_TUI_WATCH_H
#define PLAY_TUI_WATCH_H

#include "play/session.h"
#include "play/tui/window.h"

/* `settings` names the game. Returns when the player leaves; false if it cannot be shown. */
bool watch_transcript(struct window *window, const struct session_settings *settings,
                      const char *path, struct error *error);

#endif

/* What the terminal's description says. Kept apart, since <term.h> makes macros of plain words. */
#ifndef PLAY_TUI_TERMINFO_H
#define PLAY_TUI_TERMINFO_H

#include "util/buffer.h"
#include "util/error.h"

/* Whether the terminal that TERM names is known, and can be drawn on. Writes nothing to it. */
bool terminfo_check(struct error *reason);

/* These need curses to have started. */
bool terminfo_has_mouse(void);

/* Adds the codes that give the shell its screen back, for where endwin() may not be called. */
void terminfo_add_restore_codes(struct buffer *out);

#endif

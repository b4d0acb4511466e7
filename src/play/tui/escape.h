/* Escape sequences that curses does not decode. It reads mouse reports only in the form that
 * terminfo names, which under tmux and screen is the old one that ends at column 223. */
#ifndef PLAY_TUI_ESCAPE_H
#define PLAY_TUI_ESCAPE_H

#include "play/tui/event.h"
#include "util/span.h"

/* Each takes the bytes that followed an ESC. */
bool escape_is_whole(struct span sequence);
struct event escape_decode(struct span sequence);

#endif

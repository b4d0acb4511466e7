/* Turns what curses reads into events. */
#ifndef PLAY_TUI_INPUT_H
#define PLAY_TUI_INPUT_H

#include "play/tui/event.h"

/* Call it once curses has started. */
void input_set_up(void);

/* False if nothing has been typed. Waits only for the rest of an escape sequence. */
bool input_read(struct event *event);

#endif

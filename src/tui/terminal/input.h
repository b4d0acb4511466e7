/* Turns what curses reads into events. */
#ifndef TUI_TERMINAL_INPUT_H
#define TUI_TERMINAL_INPUT_H

#include "tui/terminal/event.h"

/* Call it once curses has started. */
void input_set_up(void);

/* False if nothing has been typed. Waits only for the rest of an escape sequence. */
bool input_read(struct event *event);

#endif

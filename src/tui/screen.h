/* The terminal, from taking it over to giving it back. There is one screen at a time. */
#ifndef TUI_SCREEN_H
#define TUI_SCREEN_H

#include "tui/canvas.h"
#include "tui/event.h"
#include "util/error.h"
#include "util/terminal.h"

struct screen;

/* NULL on failure. Until it is closed, util/guard.h restores the terminal on any other way out. */
struct screen *screen_open(enum color_choice color, struct error *error);
void screen_close(struct screen *screen);

typedef void painter(struct canvas *canvas, void *context);

/* Shows what `paint` draws until the player does something, and draws it again whenever the window
 * changes or the frame is out of date. Only here is the user's locale in force: games run in the C
 * locale, as they do in a replay. */
struct event screen_next_event(struct screen *screen, painter *paint, void *context);

/* A clock that stands still while the program is suspended. */
double screen_seconds(const struct screen *screen);

#endif

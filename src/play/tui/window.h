/* The terminal, from taking it over to giving it back. There is one window at a time. */
#ifndef PLAY_TUI_WINDOW_H
#define PLAY_TUI_WINDOW_H

#include "play/tui/canvas.h"
#include "play/tui/event.h"
#include "util/error.h"
#include "util/terminal.h"

struct window;

/* NULL on failure. Until it is closed, util/guard.h restores the terminal on any other way out. */
struct window *window_open(enum color_choice color, struct error *error);
void window_close(struct window *window);

typedef void painter(struct canvas *canvas, void *context);

/* Shows what `paint` draws until the player does something or the frame is out of date, and draws
 * it again whenever the window changes. Only here is the user's locale in force: games run in the C
 * locale, as they do in a replay. */
struct event window_next_event(struct window *window, painter *paint, void *context);

/* A clock that stands still while the program is suspended. */
double window_seconds(const struct window *window);

#endif

/* The terminal, from taking it over to giving it back, and drawing on it. There is one window at a
 * time. */
#ifndef PLAY_TUI_WINDOW_H
#define PLAY_TUI_WINDOW_H

#include "play/tui/input.h"
#include "play/tui/theme.h"
#include "util/terminal.h"

/* Drawing. Any bytes may be drawn anywhere: they are made visible, and cut at the window's edge. */

#define BUTTON_LIMIT 160

/* A left click in `area` stands for `key`. */
struct button {
    struct rect area;
    int key;
};

/* One frame. */
struct canvas {
    int height, width;
    enum palette palette;
    struct look looks[ROLE_COUNT];
    bool is_unicode;
    bool follows_suspension;

    /* What the drawing asks of the screen. */
    struct button button_list[BUTTON_LIMIT];
    size_t button_count;
    struct point caret; /* Where the terminal's own cursor rests, for a screen reader to follow. */
    bool shows_caret;
    double lifetime; /* Seconds until the frame is out of date, or 0 for never. */
};

/* Draws at most `width` columns of `text`, and returns how many. */
int canvas_put(const struct canvas *canvas, int y, int x, int width, struct look look,
               struct span text);

/* The same, but it ends in an ellipsis if the text is too wide, or if `has_more`. */
void canvas_put_cut(const struct canvas *canvas, int y, int x, int width, struct look look,
                    struct span text, bool has_more);

/* Draws all that fits in the window, and returns the column after it. */
int canvas_write(const struct canvas *canvas, int y, int x, enum role role, const char *text);

/* `glyph` is one column wide. */
void canvas_fill(const struct canvas *canvas, struct rect area, struct look look,
                 const char *glyph);

/* INPUT_NONE adds none. */
void canvas_add_button(struct canvas *canvas, int y, int x, int width, int key);

/* In columns. These depend on the locale, so they serve only while drawing. */
int text_width(struct span text);

/* Takes a line of at most `width` columns off `rest`: up to a newline, or else a space. */
struct span text_take_line(struct span *rest, int width);
int text_height(struct span text, int width);
int text_widest_line(struct span text, int width);

/* The window */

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

/* The parts that the game, the help and the menu share. */
#ifndef PLAY_TUI_WIDGETS_H
#define PLAY_TUI_WIDGETS_H

#include "play/tui/canvas.h"
#include "play/tui/field.h"
#include "play/tui/key_row.h"

/* Draws the row centred, on as many lines as it takes, from `top` down. A single key can be
 * clicked. */
void draw_key_row(struct canvas *canvas, int top, const struct key_row *row);
int key_row_height(const struct canvas *canvas, const struct key_row *row);

/* Draws the window's first line, and returns the column after the title. */
int draw_title_bar(const struct canvas *canvas, enum role role, const char *title);

enum text_alignment {
    ALIGN_LEFT,
    ALIGN_CENTRE
};

/* Draws as much of the wrapped text as `area` holds, and returns the number of lines. */
int draw_paragraph(const struct canvas *canvas, struct rect area, enum role role,
                   enum text_alignment alignment, struct span text);

/* Draws a field that has the caret, on the first line of `area`. */
void draw_field(struct canvas *canvas, struct rect area, enum role role, const struct field *field);

/* A column of at most `width` in the middle of the window. */
struct rect centred_column(const struct canvas *canvas, int top, int height, int width);

#endif

/* The end of what a game has printed and the player has typed, as a terminal would keep it. A
 * zeroed struct is empty. */
#ifndef PLAY_TUI_PRINTED_TEXT_H
#define PLAY_TUI_PRINTED_TEXT_H

#include "gamehost.h"
#include "play/tui/canvas.h"
#include "util/buffer.h"

/* What a program has asked for by escape codes. A zeroed struct is plain. */
struct pen {
    enum gamehost_style ink, paper;
    bool is_bold;
};

struct printed_text {
    struct buffer bytes;
    struct buffer styles; /* One for each byte. */
    size_t column;        /* Of the next character, for tabs. */
    struct pen pen;
    int lines_back; /* How far the player has scrolled up. */

    /* As last drawn. */
    int height;
    bool has_more;
};

/* Tabs, backspaces, carriage returns and the codes for bold, the 16 basic colours and clearing the
 * screen take effect. Other escape codes are dropped. */
void printed_text_add(struct printed_text *text, struct span output, enum gamehost_style style);
void printed_text_clear(struct printed_text *text);
void printed_text_free(struct printed_text *text);

/* Draws a line, which is a part of its bytes, and returns the columns that it took. */
int printed_text_draw_line(const struct canvas *canvas, struct point at,
                           const struct printed_text *text, struct span line);

/* Draws the last lines of its first `length` bytes from the top of `area`, and returns how many. */
int printed_text_draw(const struct canvas *canvas, struct rect area, struct printed_text *text,
                      size_t length);

#endif

/* Paints a screen on a page in its own colours, which the "-- row" lines after its rows give. */
#ifndef TOOLS_GRADE_SCREEN_COLORS_H
#define TOOLS_GRADE_SCREEN_COLORS_H

#include "util/buffer.h"

/* Zeroed, it paints nothing. */
struct screen_painter {
    struct span styles; /* The style lines that are not used up yet. */
    size_t row, column; /* From 1. */
    size_t characters;  /* Of this line so far, with the diff's own. */
};

/* `rest` is a diff's text, from the newline before a screen's first row. */
struct screen_painter screen_painter_of(struct span rest);

/* Adds the next part of the screen's rows as markup. A newline is a part of its own. */
void screen_paint(struct screen_painter *painter, struct buffer *out, struct span part);

#endif

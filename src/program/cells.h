/* A row of libvterm's cells: as text, as its styles in words, and as codes for a terminal.
 * docs/screens.md gives the notation, which is frozen. */
#ifndef PROGRAM_CELLS_H
#define PROGRAM_CELLS_H

#include "util/buffer.h"

#include <vterm.h>

struct cell_row {
    const VTermScreenCell *cells;
    int count;
    int number; /* From 1. */
};

/* Without its trailing spaces, and with no newline. */
void row_add_text(struct buffer *out, struct cell_row row);

/* A line for each stretch that does not look plain. */
void row_add_styles(struct buffer *out, struct cell_row row);

/* Draws all of the row in its place. */
void row_add_codes(struct buffer *out, struct cell_row row);

#endif

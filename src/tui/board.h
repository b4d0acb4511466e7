/* Draws a scene's grid: its tiles, its labels and the cursor. */
#ifndef TUI_BOARD_H
#define TUI_BOARD_H

#include "host/scene.h"
#include "tui/canvas.h"
#include "tui/layout.h"

/* The scene must have a grid. Returns where its cells went. */
struct layout draw_board(struct canvas *canvas, struct rect area, const struct scene *scene,
                         struct viewpoint viewpoint, bool shows_cursor);

#endif

/* Draws a scene's grid: its tiles, its labels and the cursor. */
#ifndef TUI_AREA_BOARD_H
#define TUI_AREA_BOARD_H

#include "host/scene.h"
#include "tui/area/layout.h"
#include "tui/terminal/canvas.h"

/* Where the cells go. The scene must have a grid. */
struct layout place_board(const struct canvas *canvas, struct rect area, const struct scene *scene,
                          struct viewpoint viewpoint);

/* The layout must have a cell in sight. `cursor` is NULL while there is none to show. */
void draw_board(struct canvas *canvas, struct layout layout, const struct scene *scene,
                const struct cell_index *cursor);

#endif

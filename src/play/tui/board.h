/* Draws a scene's grid: its tiles, its labels and the cursor. */
#ifndef PLAY_TUI_BOARD_H
#define PLAY_TUI_BOARD_H

#include "host/scene.h"
#include "play/tui/canvas.h"
#include "play/tui/layout.h"

/* Where the cells go. The scene must have a grid. */
struct layout place_board(const struct canvas *canvas, struct rect area, const struct scene *scene,
                          struct viewpoint viewpoint);

/* The layout must have a cell in sight. `cursor` is NULL while there is none to show. */
void draw_board(struct canvas *canvas, struct layout layout, const struct scene *scene,
                const struct cell_index *cursor);

#endif

/* A scene's grid on the screen: its tiles, its labels, its cursor, and the panels beside it. */
#ifndef PLAY_TUI_BOARD_H
#define PLAY_TUI_BOARD_H

#include "host/scene.h"
#include "play/tui/window.h"

/* The board itself, or a panel. While it keeps its rows and columns, its measures only grow, so
 * that nothing shifts under the mouse when a text gets shorter. */
struct grid {
    struct board_shape shape;
    int note_width;
    int line_width; /* Of a panel's title and text. */

    /* As last drawn. */
    const struct scene *scene;
    struct layout layout;
    struct rect place;        /* A panel's, with its title and text. */
    struct cell_index cursor; /* NO_CELL while none is shown. */
};

/* For each game, set the scene, zero the rest, and call cursor_reset(). */
struct board {
    const struct scene *scene;
    struct grid grid, panels[SCENE_PANEL_LIMIT];

    /* Drawing leaves this alone, so a window that shrinks and grows back shows what it did. */
    struct viewpoint viewpoint;
    bool hides_cursor;
};

/* Lays the board and the panels out in `area`. Returns the line after them, not counting the last
 * row's edge. */
int board_place(const struct canvas *canvas, struct rect area, struct board *board);

/* A board must have a cell in sight. */
void board_draw(struct canvas *canvas, struct board *board, bool has_cursor);

/* The line that a click on a panel's cell types, or NULL. */
const char *panel_line(const struct board *board, struct event click);

/* To where the view starts it, or else to the middle, whatever came before. */
void cursor_reset(struct board *board);

/* False if the key is not one that moves it. */
bool cursor_take_key(struct board *board, int key);

/* False unless the button went down and up on one tile. */
bool cursor_go_to_click(struct board *board, struct event click);

/* To the cell on which a click or a key types `move`, if there is one. */
void cursor_go_to_move(struct board *board, const char *move);

/* Keeps it on a tile after the scene has changed. Unless `before` is NULL, it goes to the first
 * cell that differs, so that a large board with no cursor follows the play. */
void cursor_follow(struct board *board, const struct scene *before);

#endif

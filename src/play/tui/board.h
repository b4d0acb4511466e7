/* A scene's grid on the screen: its tiles, its labels, its cursor, and the panels beside it. */
#ifndef PLAY_TUI_BOARD_H
#define PLAY_TUI_BOARD_H

#include "host/scene.h"
#include "play/tui/window.h"

/* The cell that the keys act on, and the part of the board around it that is in sight. */
struct cursor {
    /* Drawing leaves this alone, so a window that shrinks and grows back shows what it did. */
    struct viewpoint viewpoint;
    struct layout layout; /* As last drawn. */
    bool is_hidden;
};

/* The room that the board or a panel takes. While its grid keeps its size this only grows, so that
 * nothing shifts under the mouse when a text gets shorter. Zero it for a new game. */
struct room {
    struct board_shape shape;
    int note_width;
    int line_width; /* Of a panel's title and text. */

    /* A panel's, as last drawn. */
    struct rect place;
    struct layout layout;
};

struct rooms {
    struct room board, panels[SCENE_PANEL_LIMIT];
};

/* Lays the board and the panels out in `area`, and gives the cursor the board's layout. Returns the
 * line after them, not counting the last row's edge. */
int place_board(const struct canvas *canvas, struct rect area, const struct scene *scene,
                struct rooms *rooms, struct cursor *cursor);

/* A board must have a cell in sight. */
void draw_board(struct canvas *canvas, const struct scene *scene, const struct rooms *rooms,
                const struct cursor *cursor, bool shows_cursor);

/* The line that a click on a panel's cell types, or NULL. */
const char *panel_line(const struct scene *scene, const struct rooms *rooms, struct event click);

/* To where the view starts it, or else to the middle, whatever came before. */
void cursor_reset(struct cursor *cursor, const struct scene *scene);

/* For a board that may have changed its size. */
void cursor_keep_on_board(struct cursor *cursor, const struct scene *scene);

/* False if the key is not one that moves it. */
bool cursor_take_key(struct cursor *cursor, const struct scene *scene, int key);

/* False unless the button went down and up on one tile. */
bool cursor_go_to_click(struct cursor *cursor, const struct scene *scene, struct event click);

/* To the cell on which a click or a key types `move`, if there is one. */
void cursor_go_to_move(struct cursor *cursor, const struct scene *scene, const char *move);

/* To the first cell that differs, so that a large board with no cursor follows the play. */
void cursor_go_to_change(struct cursor *cursor, const struct scene *before,
                         const struct scene *scene);

#endif

/* A scene's grid on the screen: its tiles, its labels and the cursor. */
#ifndef PLAY_TUI_BOARD_H
#define PLAY_TUI_BOARD_H

#include "host/scene.h"
#include "play/tui/window.h"

/* Where the cells go. The scene must have a grid. */
struct layout place_board(const struct canvas *canvas, struct rect area, const struct scene *scene,
                          struct viewpoint viewpoint);

/* The layout must have a cell in sight. `cursor` is NULL while there is none to show. */
void draw_board(struct canvas *canvas, struct layout layout, const struct scene *scene,
                const struct cell_index *cursor);

/* The cell that the keys act on, and the part of the board around it that is in sight. */
struct cursor {
    /* Drawing leaves this alone, so a window that shrinks and grows back shows what it did. */
    struct viewpoint viewpoint;
    struct layout layout; /* As last drawn. */
    bool is_hidden;
};

/* To the middle of the board, whatever came before. */
void cursor_reset(struct cursor *cursor, const struct scene *scene);

/* For a board that may have changed its size. */
void cursor_keep_on_board(struct cursor *cursor, const struct scene *scene);

/* False if the key is not one that moves it. */
bool cursor_take_key(struct cursor *cursor, const struct scene *scene, int key);

/* False if no tile was drawn there. */
bool cursor_go_to_point(struct cursor *cursor, const struct scene *scene, struct point point);

/* To the cell on which a click or a key types `move`, if there is one. */
void cursor_go_to_move(struct cursor *cursor, const struct scene *scene, const char *move);

/* To the first cell that differs, so that a large board with no cursor follows the play. */
void cursor_go_to_change(struct cursor *cursor, const struct scene *before,
                         const struct scene *scene);

#endif

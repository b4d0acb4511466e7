/* Places in the window, and where a board's cells lie in it: how large they are, and which of them
 * are in sight. */
#ifndef PLAY_TUI_LAYOUT_H
#define PLAY_TUI_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

/* In characters, from the window's top left corner. */
struct point {
    int y, x;
};

struct rect {
    int top, left, height, width;
};

static inline bool rect_holds(struct rect rect, struct point point)
{
    return point.y >= rect.top && point.y < rect.top + rect.height && point.x >= rect.left &&
           point.x < rect.left + rect.width;
}

static inline int smaller(int a, int b)
{
    return a < b ? a : b;
}

static inline int larger(int a, int b)
{
    return a > b ? a : b;
}

/* Where the bounds cross, `low` wins. */
static inline int clamp(int value, int low, int high)
{
    return larger(low, smaller(value, high));
}

#define LAYOUT_MARGIN 2 /* The columns at the right, for the marks that say there is more. */

struct cell_index {
    int row, column;
};

struct board_shape {
    int rows, columns;
    int text_width;  /* Of the widest cell. */
    int label_width; /* Of the widest row label. */
    bool can_halve_lines;
    const uint8_t *row_dividers, *column_dividers; /* As in a scene, or NULL. */
};

struct viewpoint {
    struct cell_index cursor;
    struct cell_index first; /* The top left cell, unless the cursor would then be out of sight. */
    int context;             /* How many cells to keep in sight beyond the cursor. */
};

/* One direction of the grid. */
struct axis {
    int start; /* In the window, of the first cell in sight. */
    int pitch; /* From one cell to the next. A cell's first column is the gap before its tile. */
    int first, count;
    const uint8_t *dividers;
    int divider_size;
};

struct layout {
    struct axis rows, columns; /* Both counts are 0 if not even one cell fits. */
};

/* Centres the largest square cells that fit in `area`, with a line above them and room to their
 * left for labels. If even the smallest do not fit, the board scrolls. */
struct layout layout_board(struct board_shape shape, struct rect area, struct viewpoint viewpoint);

/* False if no cell is there. */
bool layout_find(const struct layout *layout, struct point point, struct cell_index *place);

/* Where a cell starts, and where the last in sight ends. */
int axis_position(struct axis axis, int index);
int axis_end(struct axis axis);

/* Below it there is only the edge of the last row, which may be covered. */
int last_board_line(const struct layout *layout);

/* Whether a divider is drawn before that cell, in the line or column just before its position. */
bool axis_has_divider(struct axis axis, int index);

#endif

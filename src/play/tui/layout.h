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

#define TEXT_WIDTH_LIMIT 16
#define LAYOUT_MARGIN 2 /* The columns at the right, for the marks that say there is more. */

struct cell_index {
    int row, column;
};

#define NO_CELL ((struct cell_index){-1, -1})

struct board_shape {
    int rows, columns;
    int text_width;                        /* Of the widest cell. */
    int wanted_width;                      /* For notes, and for the words of the column labels. */
    int label_width;                       /* Of the widest row label. */
    int label_lines[TEXT_WIDTH_LIMIT + 2]; /* What the column labels take, by the columns' pitch. */
    bool is_solid; /* The cells touch, and are `text_width` wide: a character, or a square. */
    bool can_halve_lines;
    const uint8_t *row_dividers, *column_dividers; /* As in a scene, or NULL. */
};

enum cell_size {
    CELLS_SMALL,  /* One line high. */
    CELLS_NARROW, /* As high as the next, for a window that is too narrow for those. */
    CELLS_MEDIUM,
    CELLS_LARGE,
    CELLS_HUGE
};

struct viewpoint {
    struct cell_index cursor;
    struct cell_index first; /* The top left cell, unless the cursor would then be out of sight. */
    int context;             /* How many cells to keep in sight beyond the cursor. */
};

/* One direction of the grid. */
struct axis {
    int start; /* In the window, of the first cell in sight. */
    int pitch; /* From one cell to the next. Unless solid, a cell starts with a gap. */
    int first, count;
    const uint8_t *dividers;
    int divider_size;
};

struct layout {
    struct axis rows, columns; /* Both counts are 0 if there is no cell, or none fits. */
    enum cell_size size;
    bool is_solid;
    struct rect bounds; /* With the labels and the margin. The last row's edge may lie below it. */
};

/* Centres in `area` the largest cells, up to `largest`, that fit with their labels. If even the
 * smallest do not, the board scrolls, and the labels get at most half of the room. */
struct layout layout_board(const struct board_shape *shape, struct rect area,
                           enum cell_size largest, struct viewpoint viewpoint);

/* Puts the top left corner of its bounds there. */
void layout_move(struct layout *layout, int top, int left);

/* False if no cell is there. */
bool layout_find(const struct layout *layout, struct point point, struct cell_index *place);

/* Where a cell starts, and where the last in sight ends. */
int axis_position(struct axis axis, int index);
int axis_end(struct axis axis);

/* Whether a divider is drawn before that cell, in the line or column just before its position. */
bool axis_has_divider(struct axis axis, int index);

#endif

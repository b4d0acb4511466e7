#include "tui/layout.h"

#define TALLEST_PITCH 4
#define LABEL_GAP 1

/* A character is about twice as tall as it is wide. */
static int column_pitch(struct board_shape shape, int row_pitch)
{
    return larger(2 * row_pitch, shape.text_width + 1);
}

/* A large tile's last line is mostly gap, so the last row can do without it. */
static bool fits(struct board_shape shape, struct rect room, int row_pitch)
{
    const bool can_centre_text = row_pitch % 2 == 0 || shape.can_halve_lines;
    return can_centre_text && shape.rows * row_pitch - (row_pitch == 2) <= room.height &&
           shape.columns * column_pitch(shape, row_pitch) <= room.width;
}

static int follow(int first, int cursor, int context, int count, int total)
{
    const int kept = smaller(context, (count - 1) / 2);
    return clamp(clamp(first, cursor + kept - (count - 1), cursor - kept), 0, total - count);
}

struct layout layout_board(struct board_shape shape, struct rect area, struct viewpoint viewpoint)
{
    const int labels = shape.label_width + LABEL_GAP;
    const struct rect room = {area.top + 1, area.left + labels, area.height - 1,
                              area.width - labels - LAYOUT_MARGIN};
    struct axis rows = {.pitch = TALLEST_PITCH};
    while (rows.pitch > 1 && !fits(shape, room, rows.pitch)) {
        rows.pitch--;
    }
    struct axis columns = {.pitch = column_pitch(shape, rows.pitch)};
    rows.count = rows.pitch > 1 ? shape.rows : smaller(shape.rows, room.height);
    columns.count = smaller(shape.columns, room.width / columns.pitch);
    if (rows.count < 1 || columns.count < 1) {
        return (struct layout){0};
    }
    rows.start = room.top + larger(0, room.height - rows.count * rows.pitch) / 2;
    columns.start = room.left + (room.width - columns.count * columns.pitch) / 2;
    rows.first = follow(viewpoint.first.row, viewpoint.cursor.row, viewpoint.context, rows.count,
                        shape.rows);
    columns.first = follow(viewpoint.first.column, viewpoint.cursor.column, viewpoint.context,
                           columns.count, shape.columns);
    return (struct layout){rows, columns};
}

bool layout_find(const struct layout *layout, struct point point, struct cell_index *place)
{
    const struct axis rows = layout->rows;
    const struct axis columns = layout->columns;
    const struct rect grid = {rows.start, columns.start, rows.count * rows.pitch,
                              columns.count * columns.pitch};
    if (!rect_holds(grid, point)) {
        return false;
    }
    *place = (struct cell_index){rows.first + (point.y - rows.start) / rows.pitch,
                                 columns.first + (point.x - columns.start) / columns.pitch};
    return true;
}

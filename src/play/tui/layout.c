#include "play/tui/layout.h"

#define TALLEST_PITCH 4
#define LABEL_GAP 1
#define DIVIDER_HEIGHT 1
#define DIVIDER_WIDTH 2 /* With the gap before it. */

static int dividers_before(struct axis axis, int index)
{
    return axis.dividers ? axis.dividers[index] : 0;
}

/* The lines or columns that `count` cells from `first` on take. */
static int length_of(struct axis axis, int first, int count)
{
    const int dividers = dividers_before(axis, first + count - 1) - dividers_before(axis, first);
    return count * axis.pitch + dividers * axis.divider_size;
}

int axis_position(struct axis axis, int index)
{
    return axis.start + length_of(axis, axis.first, index - axis.first + 1) - axis.pitch;
}

int axis_end(struct axis axis)
{
    return axis.start + (axis.count > 0 ? length_of(axis, axis.first, axis.count) : 0);
}

int last_board_line(const struct layout *layout)
{
    return axis_end(layout->rows) - 1 - (layout->rows.pitch == 2);
}

bool axis_has_divider(struct axis axis, int index)
{
    return index > axis.first && dividers_before(axis, index) > dividers_before(axis, index - 1);
}

/* Wherever the board is scrolled to, so that it neither slides nor changes its size. */
static int greatest_length(struct axis axis, int count, int total)
{
    int length = 0;
    for (int first = 0; first + count <= total; first++) {
        length = larger(length, length_of(axis, first, count));
    }
    return length;
}

static int count_that_fits(struct axis axis, int total, int room)
{
    int count = smaller(total, room / axis.pitch);
    while (count > 0 && greatest_length(axis, count, total) > room) {
        count--;
    }
    return count;
}

/* A character is about twice as tall as it is wide. */
static struct layout with_pitch(struct board_shape shape, int row_pitch)
{
    return (struct layout){
        {.pitch = row_pitch, .dividers = shape.row_dividers, .divider_size = DIVIDER_HEIGHT},
        {.pitch = larger(2 * row_pitch, shape.text_width + 1),
         .dividers = shape.column_dividers,
         .divider_size = DIVIDER_WIDTH},
    };
}

/* A large tile's last line is mostly gap, so the last row can do without it. */
static bool fits(struct board_shape shape, struct rect room, int row_pitch)
{
    const struct layout layout = with_pitch(shape, row_pitch);
    const bool can_centre_text = row_pitch % 2 == 0 || shape.can_halve_lines;
    return can_centre_text &&
           length_of(layout.rows, 0, shape.rows) - (row_pitch == 2) <= room.height &&
           length_of(layout.columns, 0, shape.columns) <= room.width;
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
    int pitch = TALLEST_PITCH;
    while (pitch > 1 && !fits(shape, room, pitch)) {
        pitch--;
    }
    struct axis rows = with_pitch(shape, pitch).rows;
    struct axis columns = with_pitch(shape, pitch).columns;
    rows.count = pitch > 1 ? shape.rows : count_that_fits(rows, shape.rows, room.height);
    columns.count = count_that_fits(columns, shape.columns, room.width);
    if (rows.count < 1 || columns.count < 1) {
        return (struct layout){0};
    }
    rows.start =
        room.top + larger(0, room.height - greatest_length(rows, rows.count, shape.rows)) / 2;
    columns.start =
        room.left + (room.width - greatest_length(columns, columns.count, shape.columns)) / 2;
    rows.first = follow(viewpoint.first.row, viewpoint.cursor.row, viewpoint.context, rows.count,
                        shape.rows);
    columns.first = follow(viewpoint.first.column, viewpoint.cursor.column, viewpoint.context,
                           columns.count, shape.columns);
    return (struct layout){rows, columns};
}

static bool find_on(struct axis axis, int position, int *index)
{
    for (*index = axis.first; *index < axis.first + axis.count; ++*index) {
        const int start = axis_position(axis, *index);
        if (position >= start && position < start + axis.pitch) {
            return true;
        }
    }
    return false;
}

bool layout_find(const struct layout *layout, struct point point, struct cell_index *place)
{
    return find_on(layout->rows, point.y, &place->row) &&
           find_on(layout->columns, point.x, &place->column);
}

#include "play/tui/layout.h"

/* What gamehost.h promises to a note, even if the board must then scroll. */
#define NOTE_WIDTH 2

#define NUMBER_WIDTH 3 /* A row label of this width is never cut. */
#define LABEL_GAP 1
#define DIVIDER_WIDTH 2 /* With the gap before it. */

/* The lines or columns that `count` cells from `first` on take. */
static int length_of(struct axis axis, int first, int count)
{
    const uint8_t *before = axis.dividers;
    const int dividers = before && count > 0 ? before[first + count - 1] - before[first] : 0;
    return count * axis.pitch + dividers * axis.divider_size;
}

int axis_position(struct axis axis, int index)
{
    return axis.start + length_of(axis, axis.first, index - axis.first + 1) - axis.pitch;
}

int axis_end(struct axis axis)
{
    return axis.start + length_of(axis, axis.first, axis.count);
}

bool axis_has_divider(struct axis axis, int index)
{
    return index > axis.first && length_of(axis, index - 1, 2) > 2 * axis.pitch;
}

/* Wherever the board is scrolled to, so that it neither slides nor changes its size. */
static int greatest_length(struct axis axis, int total)
{
    int length = 0;
    for (int first = 0; first + axis.count <= total; first++) {
        length = larger(length, length_of(axis, first, axis.count));
    }
    return length;
}

/* Cuts the labels to the room that the cells leave, or to `least`, and then the cells to the rest.
 */
static void squeeze(struct axis *axis, int room, int least)
{
    const int total = axis->count;
    axis->start = smaller(axis->start, larger(room - length_of(*axis, 0, total), least));
    axis->count = smaller(total, (room - axis->start) / axis->pitch);
    while (axis->count > 0 && axis->start + greatest_length(*axis, total) > room) {
        axis->count--;
    }
}

/* The whole board with all its labels, at the window's top left corner. A character is about twice
 * as tall as it is wide. */
static struct layout with_size(const struct board_shape *shape, enum cell_size size, int text_width)
{
    static const struct point pitches[] = {{1, 2}, {2, 3}, {2, 4}, {3, 6}, {4, 8}};
    struct point pitch = pitches[size];
    pitch.x = shape->is_solid ? pitch.y * shape->text_width : larger(pitch.x, text_width + 1);
    const int top = shape->label_lines[smaller(pitch.x, TEXT_WIDTH_LIMIT + 1)];
    const int left = shape->is_solid && !shape->label_width ? 0 : shape->label_width + LABEL_GAP;
    const int divider_width = shape->is_solid ? 1 : DIVIDER_WIDTH;
    return (struct layout){
        .rows = {top, pitch.y, 0, shape->rows, shape->row_dividers, 1},
        .columns = {left, pitch.x, 0, shape->columns, shape->column_dividers, divider_width},
        .size = size,
        .is_solid = shape->is_solid,
    };
}

static bool has_size(const struct board_shape *shape, enum cell_size size)
{
    if (shape->is_solid) {
        return shape->text_width > 1 && size != CELLS_NARROW;
    }
    return size != CELLS_LARGE || shape->can_halve_lines; /* Or no text would be centred. */
}

/* The last line of a tile that is two lines high is mostly gap, so the last row can do without. */
static int spare_lines(const struct layout *layout)
{
    return layout->rows.pitch == 2 && !layout->is_solid;
}

static bool fits(const struct layout *layout, struct rect area, int margin)
{
    return axis_end(layout->rows) - spare_lines(layout) <= area.height &&
           axis_end(layout->columns) + margin <= area.width;
}

static int follow(int first, int cursor, int context, int count, int total)
{
    const int kept = smaller(context, (count - 1) / 2);
    return clamp(clamp(first, cursor + kept - (count - 1), cursor - kept), 0, total - count);
}

/* Places the board at the window's top left corner. */
static struct layout fit_board(const struct board_shape *shape, struct rect area,
                               enum cell_size size, int text_width)
{
    int margin = shape->is_solid ? 0 : LAYOUT_MARGIN;
    struct layout layout = with_size(shape, size, text_width);
    while (size > CELLS_SMALL && !(has_size(shape, size) && fits(&layout, area, margin))) {
        size--;
        layout = with_size(shape, size, text_width);
    }
    if (!fits(&layout, area, margin)) {
        margin = LAYOUT_MARGIN;
        squeeze(&layout.rows, area.height, larger(1, area.height / 2));
        squeeze(&layout.columns, area.width - margin,
                larger(NUMBER_WIDTH + LABEL_GAP, area.width / 2));
    }
    if (layout.rows.count < 1 || layout.columns.count < 1) {
        return (struct layout){0};
    }
    layout.bounds.height =
        layout.rows.start + greatest_length(layout.rows, shape->rows) - spare_lines(&layout);
    layout.bounds.width =
        layout.columns.start + greatest_length(layout.columns, shape->columns) + margin;
    return layout;
}

void layout_move(struct layout *layout, int top, int left)
{
    layout->rows.start += top - layout->bounds.top;
    layout->columns.start += left - layout->bounds.left;
    layout->bounds.top = top;
    layout->bounds.left = left;
}

struct layout layout_board(const struct board_shape *shape, struct rect area,
                           enum cell_size largest, struct viewpoint viewpoint)
{
    const int least = larger(shape->text_width, smaller(shape->wanted_width, NOTE_WIDTH));
    const struct layout wide = fit_board(shape, area, largest, larger(least, shape->wanted_width));
    struct layout layout = fit_board(shape, area, largest, least);
    /* Beyond the least, the cells are widened only if that costs nothing else. */
    if (wide.rows.pitch >= layout.rows.pitch && wide.columns.count == layout.columns.count) {
        layout = wide;
    }
    if (layout.rows.count == 0) {
        return layout;
    }
    const int free_lines = larger(0, area.height - layout.bounds.height - spare_lines(&layout));
    layout_move(&layout, area.top + free_lines / 2,
                area.left + (area.width - layout.bounds.width) / 2);
    layout.rows.first = follow(viewpoint.first.row, viewpoint.cursor.row, viewpoint.context,
                               layout.rows.count, shape->rows);
    layout.columns.first = follow(viewpoint.first.column, viewpoint.cursor.column,
                                  viewpoint.context, layout.columns.count, shape->columns);
    return layout;
}

/* -1 if no cell is there. */
static int index_at(struct axis axis, int position)
{
    for (int index = axis.first; index < axis.first + axis.count; index++) {
        const int start = axis_position(axis, index);
        if (position >= start && position < start + axis.pitch) {
            return index;
        }
    }
    return -1;
}

bool layout_find(const struct layout *layout, struct point point, struct cell_index *place)
{
    *place =
        (struct cell_index){index_at(layout->rows, point.y), index_at(layout->columns, point.x)};
    return place->row >= 0 && place->column >= 0;
}

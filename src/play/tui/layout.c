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
static struct layout with_size(const struct board_shape *shape, enum cell_size size, int text_width)
{
    static const struct point pitches[] = {{1, 2}, {2, 3}, {2, 4}, {3, 6}, {4, 8}};
    struct point pitch = pitches[size];
    pitch.x = shape->is_solid ? pitch.y * shape->text_width : larger(pitch.x, text_width + 1);
    return (struct layout){
        .rows = {.pitch = pitch.y, .dividers = shape->row_dividers, .divider_size = 1},
        .columns = {.pitch = pitch.x,
                    .dividers = shape->column_dividers,
                    .divider_size = shape->is_solid ? 1 : DIVIDER_WIDTH},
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

/* The room around the cells: the lines above them, and the columns on either side. */
struct margins {
    int top, left, right;
};

static struct margins whole_margins(const struct board_shape *shape, const struct layout *layout)
{
    return (struct margins){
        shape->label_lines[smaller(layout->columns.pitch, TEXT_WIDTH_LIMIT + 1)],
        shape->is_solid && shape->label_width == 0 ? 0 : shape->label_width + LABEL_GAP,
        shape->is_solid ? 0 : LAYOUT_MARGIN,
    };
}

static bool fits(const struct board_shape *shape, const struct layout *layout, struct rect area)
{
    const struct margins margins = whole_margins(shape, layout);
    const int height = length_of(layout->rows, 0, shape->rows) - spare_lines(layout);
    const int width = length_of(layout->columns, 0, shape->columns);
    return margins.top + height <= area.height &&
           margins.left + width + margins.right <= area.width;
}

/* Counts the cells that are in sight of a board that does not fit. */
static struct margins squeeze(const struct board_shape *shape, struct layout *layout,
                              struct rect area)
{
    const struct margins whole = whole_margins(shape, layout);
    const int free_lines = area.height - length_of(layout->rows, 0, shape->rows);
    const int free_columns =
        area.width - LAYOUT_MARGIN - length_of(layout->columns, 0, shape->columns);
    const int half_width = larger(NUMBER_WIDTH + LABEL_GAP, area.width / 2);
    const struct margins margins = {
        smaller(whole.top, larger(free_lines, larger(1, area.height / 2))),
        smaller(whole.left, larger(free_columns, half_width)),
        LAYOUT_MARGIN,
    };
    layout->rows.count = count_that_fits(layout->rows, shape->rows, area.height - margins.top);
    layout->columns.count =
        count_that_fits(layout->columns, shape->columns, area.width - margins.left - margins.right);
    return margins;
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
    struct layout layout = with_size(shape, size, text_width);
    while (size > CELLS_SMALL && !(has_size(shape, size) && fits(shape, &layout, area))) {
        size--;
        layout = with_size(shape, size, text_width);
    }
    layout.rows.count = shape->rows;
    layout.columns.count = shape->columns;
    const struct margins margins =
        fits(shape, &layout, area) ? whole_margins(shape, &layout) : squeeze(shape, &layout, area);
    if (layout.rows.count < 1 || layout.columns.count < 1) {
        return (struct layout){0};
    }
    layout.rows.start = margins.top;
    layout.columns.start = margins.left;
    layout.bounds.height = margins.top - spare_lines(&layout) +
                           greatest_length(layout.rows, layout.rows.count, shape->rows);
    layout.bounds.width = margins.left + margins.right +
                          greatest_length(layout.columns, layout.columns.count, shape->columns);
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

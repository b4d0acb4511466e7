#include "play/tui/board.h"

#include "util/base.h"

#include <limits.h>
#include <stdlib.h>

#define TEXT_WIDTH_LIMIT 12

/* What gamehost.h promises. On the smallest tiles, a note covers the seam too. */
#define NOTE_WIDTH 2

#define UPPER_HALF "\u2580"
#define LEFT_HALF "\u258C"
#define RIGHT_HALF "\u2590"

struct board {
    struct canvas *canvas;
    const struct scene *scene;
    struct board_shape shape;
    struct axis rows, columns;
    struct cell_index cursor; /* Off the board while it is not shown. */
};

static int shown_width(const char *text)
{
    return smaller(text_width(span_of(text)), TEXT_WIDTH_LIMIT);
}

static struct board_shape measure(const struct canvas *canvas, const struct scene *scene)
{
    struct board_shape shape = {
        .rows = scene->rows,
        .columns = scene->columns,
        .text_width = 1,
        .can_halve_lines = canvas->is_unicode && canvas->palette != PALETTE_NONE,
        .row_dividers = scene->row_dividers,
        .column_dividers = scene->column_dividers,
    };
    for (int i = 0; i < scene->rows * scene->columns; i++) {
        shape.text_width = larger(shape.text_width, shown_width(scene->cells[i].text));
    }
    for (int row = 0; row < scene->rows; row++) {
        shape.label_width = larger(shape.label_width, shown_width(scene->row_labels[row]));
    }
    return shape;
}

static bool is_cursor(const struct board *board, struct cell_index place)
{
    return place.row == board->cursor.row && place.column == board->cursor.column;
}

static const char *text_at(const struct board *board, struct cell_index place)
{
    const struct scene_cell *cell = scene_cell(board->scene, place.row, place.column);
    return cell->note ? cell->note : cell->text;
}

static int width_at(const struct board *board, struct cell_index place)
{
    return clamp(shown_width(text_at(board, place)), 1,
                 larger(NOTE_WIDTH, board->columns.pitch - 1));
}

static enum tile_state state_at(const struct board *board, struct cell_index place)
{
    if (is_cursor(board, place)) {
        return TILE_UNDER_CURSOR;
    }
    if (board->rows.pitch > 1 || (place.row + place.column) % 2 == 0) {
        return TILE_USUAL;
    }
    return width_at(board, place) == board->columns.pitch ? TILE_CROWDED : TILE_ALTERNATE;
}

static struct tile tile_at(const struct board *board, struct cell_index place)
{
    return theme_tile(board->canvas->palette,
                      scene_cell(board->scene, place.row, place.column)->style,
                      state_at(board, place));
}

static int text_line(const struct board *board, int row)
{
    return axis_position(board->rows, row) + (board->rows.pitch - 1) / 2;
}

/* The column at which `width` columns are centred on a tile. */
static int text_column(const struct board *board, int column, int width)
{
    return axis_position(board->columns, column) + (board->columns.pitch - width + 1) / 2;
}

/* Small tiles touch: the column between two is shared, which keeps each text in its middle. */
static void draw_seam(const struct board *board, struct point at, short left, short right)
{
    const struct rect seam = {at.y, at.x, 1, 1};
    if (!board->shape.can_halve_lines || left == right) {
        canvas_fill(board->canvas, seam, (struct look){OWN_COLOR, right, 0}, " ");
    } else if (left == OWN_COLOR) {
        canvas_fill(board->canvas, seam, (struct look){right, OWN_COLOR, 0}, RIGHT_HALF);
    } else {
        canvas_fill(board->canvas, seam, (struct look){left, right, 0}, LEFT_HALF);
    }
}

static void draw_seams(const struct board *board, int row)
{
    const struct axis columns = board->columns;
    const int y = text_line(board, row);
    short left = OWN_COLOR;
    for (int column = columns.first; column < columns.first + columns.count; column++) {
        const short right = tile_at(board, (struct cell_index){row, column}).face.paper;
        const int x = axis_position(columns, column);
        if (axis_has_divider(columns, column)) {
            draw_seam(board, (struct point){y, x - columns.divider_size}, left, OWN_COLOR);
            left = OWN_COLOR;
        }
        draw_seam(board, (struct point){y, x}, left, right);
        left = right;
    }
    draw_seam(board, (struct point){y, axis_end(columns)}, left, OWN_COLOR);
}

/* A large tile is a face over an edge half a line high, and leaves half a line of gap. */
static void draw_tile(const struct board *board, struct cell_index place, struct tile tile)
{
    const struct canvas *canvas = board->canvas;
    const int pitch = board->rows.pitch;
    const int y = text_line(board, place.row);
    const int left = axis_position(board->columns, place.column) + 1;
    const int width = board->columns.pitch - 1;
    const int padding = larger(0, pitch - 2) / 2;
    canvas_fill(canvas, (struct rect){y - padding, left, 2 * padding + 1, width}, tile.face, " ");
    if (pitch == 1 || !board->shape.can_halve_lines || tile.face.paper == OWN_COLOR) {
        return;
    }
    const struct rect above = {y - padding - 1, left, 1, width};
    const struct rect below = {y + padding + 1, left, 1, width};
    if (pitch % 2 == 1) {
        /* Reversed, because in many fonts the lower half block stops short of the next line. */
        canvas_fill(canvas, above, (struct look){tile.face.paper, OWN_COLOR, LOOK_REVERSE},
                    UPPER_HALF);
        canvas_fill(canvas, below, (struct look){tile.face.paper, tile.edge, 0}, UPPER_HALF);
    } else {
        canvas_fill(canvas, below, (struct look){tile.edge, OWN_COLOR, 0}, UPPER_HALF);
    }
}

static void draw_cell(const struct board *board, struct cell_index place)
{
    const struct tile tile = tile_at(board, place);
    const int width = width_at(board, place);
    const struct point at = {text_line(board, place.row), text_column(board, place.column, width)};
    draw_tile(board, place, tile);
    canvas_put(board->canvas, at, width, tile.face, span_of(text_at(board, place)));
    if (is_cursor(board, place)) {
        canvas_put(board->canvas, (struct point){at.y, at.x - 1}, 1, tile.face, span_of("["));
        canvas_put(board->canvas, (struct point){at.y, at.x + width}, 1, tile.face, span_of("]"));
        board->canvas->caret = at;
    }
}

static void draw_label(const struct board *board, struct point at, const char *text,
                       bool is_at_cursor)
{
    const struct look look = canvas_look(board->canvas, is_at_cursor ? ROLE_ACCENT : ROLE_QUIET);
    canvas_put(board->canvas, at, TEXT_WIDTH_LIMIT, look, span_of(text));
}

static void draw_row(const struct board *board, int row)
{
    const struct axis columns = board->columns;
    const char *label = board->scene->row_labels[row];
    draw_label(board, (struct point){text_line(board, row), columns.start - 1 - shown_width(label)},
               label, row == board->cursor.row);
    if (board->rows.pitch == 1) {
        draw_seams(board, row);
    }
    for (int column = columns.first; column < columns.first + columns.count; column++) {
        draw_cell(board, (struct cell_index){row, column});
    }
}

/* Where labels would run together, only every few are drawn, and always the cursor's. */
static void draw_column_labels(const struct board *board)
{
    const struct axis columns = board->columns;
    const char *const *labels = board->scene->column_labels;
    int widest = 0;
    for (int column = 0; column < board->shape.columns; column++) {
        widest = larger(widest, shown_width(labels[column]));
    }
    const int step = widest / columns.pitch + 1;
    for (int column = columns.first; column < columns.first + columns.count; column++) {
        const int distance = column - board->cursor.column;
        const bool is_clear = board->cursor.column < 0 || distance >= step || distance <= -step;
        if (distance == 0 || (is_clear && column % step == 0)) {
            const int x = text_column(board, column, shown_width(labels[column]));
            draw_label(board, (struct point){board->rows.start - 1, larger(0, x)}, labels[column],
                       distance == 0);
        }
    }
}

static void draw_dividers(const struct board *board)
{
    const struct canvas *canvas = board->canvas;
    const struct look look = canvas_look(canvas, ROLE_QUIET);
    const struct axis rows = board->rows;
    const struct axis columns = board->columns;
    const int height = axis_end(rows) - rows.start - (rows.pitch == 2);
    const int width = axis_end(columns) - columns.start - 1;
    for (int row = rows.first; row < rows.first + rows.count; row++) {
        if (axis_has_divider(rows, row)) {
            canvas_fill(canvas,
                        (struct rect){axis_position(rows, row) - 1, columns.start + 1, 1, width},
                        look, canvas->is_unicode ? "\u2500" : "-");
        }
    }
    for (int column = columns.first; column < columns.first + columns.count; column++) {
        if (!axis_has_divider(columns, column)) {
            continue;
        }
        const int x = axis_position(columns, column) - 1;
        canvas_fill(canvas, (struct rect){rows.start, x, height, 1}, look,
                    canvas->is_unicode ? "\u2502" : "|");
        for (int row = rows.first; row < rows.first + rows.count; row++) {
            if (axis_has_divider(rows, row)) {
                canvas_write(canvas, (struct point){axis_position(rows, row) - 1, x}, ROLE_QUIET,
                             canvas->is_unicode ? "\u253C" : "+");
            }
        }
    }
}

static void draw_mark(struct canvas *canvas, struct point at, const char *arrow, const char *ascii,
                      int key)
{
    canvas_write(canvas, at, ROLE_ACCENT, canvas->is_unicode ? arrow : ascii);
    canvas_add_button(canvas, (struct rect){at.y, at.x, 1, 1}, key);
}

/* An arrow for each side on which the board goes on. */
static void draw_more_marks(const struct board *board)
{
    struct canvas *canvas = board->canvas;
    const struct axis rows = board->rows;
    const struct axis columns = board->columns;
    const int left = larger(0, columns.start - 2);
    const int right = axis_end(columns) + LAYOUT_MARGIN - 1;
    if (rows.first > 0) {
        draw_mark(canvas, (struct point){rows.start, right}, "\u2191", "^", INPUT_PAGE_UP);
    }
    if (rows.first + rows.count < board->shape.rows) {
        draw_mark(canvas, (struct point){axis_end(rows) - 1, right}, "\u2193", "v",
                  INPUT_PAGE_DOWN);
    }
    if (columns.first > 0) {
        draw_mark(canvas, (struct point){rows.start - 1, left}, "\u2190", "<", INPUT_PAGE_LEFT);
    }
    if (columns.first + columns.count < board->shape.columns) {
        draw_mark(canvas, (struct point){rows.start - 1, right}, "\u2192", ">", INPUT_PAGE_RIGHT);
    }
}

struct layout place_board(const struct canvas *canvas, struct rect area, const struct scene *scene,
                          struct viewpoint viewpoint)
{
    struct board_shape shape = measure(canvas, scene);
    const struct layout plain = layout_board(shape, area, viewpoint);
    for (int i = 0; i < scene->rows * scene->columns; i++) {
        const char *note = scene->cells[i].note;
        shape.text_width = larger(shape.text_width, note ? shown_width(note) : 0);
    }
    /* Notes widen the cells only if that costs nothing else. */
    const struct layout wide = layout_board(shape, area, viewpoint);
    return wide.rows.pitch == plain.rows.pitch && wide.columns.count == plain.columns.count ? wide
                                                                                            : plain;
}

void draw_board(struct canvas *canvas, struct layout layout, const struct scene *scene,
                const struct cell_index *cursor)
{
    const struct board board = {
        .canvas = canvas,
        .scene = scene,
        .shape = measure(canvas, scene),
        .rows = layout.rows,
        .columns = layout.columns,
        .cursor = cursor ? *cursor : (struct cell_index){-1, -1},
    };
    draw_dividers(&board);
    draw_column_labels(&board);
    for (int row = layout.rows.first; row < layout.rows.first + layout.rows.count; row++) {
        draw_row(&board, row);
    }
    /* Again, because its closing bracket may lie on the next tile. */
    if (cursor) {
        draw_cell(&board, board.cursor);
    }
    draw_more_marks(&board);
}

/* The cursor */

#define CONTEXT_CELLS 2

static bool is_tile(const struct scene *scene, struct cell_index place)
{
    return scene_cell(scene, place.row, place.column)->style != GAMEHOST_NO_TILE;
}

/* The tile nearest to the end of the stride, of those that lie in its direction; or else `from`.
 * A step aside counts double, so that the cursor jumps straight over a gap. */
static struct cell_index find_tile(const struct scene *scene, struct cell_index from,
                                   struct cell_index stride)
{
    const struct cell_index goal = {clamp(from.row + stride.row, 0, scene->rows - 1),
                                    clamp(from.column + stride.column, 0, scene->columns - 1)};
    if (!scene->cells || is_tile(scene, goal)) {
        return goal;
    }
    struct cell_index nearest = from;
    int least = INT_MAX;
    for (int i = 0; i < scene->rows * scene->columns; i++) {
        const struct cell_index place = {i / scene->columns, i % scene->columns};
        const int progress =
            (place.row - from.row) * stride.row + (place.column - from.column) * stride.column;
        const int distance = abs(place.row - goal.row) * (stride.row ? 1 : 2) +
                             abs(place.column - goal.column) * (stride.column ? 1 : 2);
        const bool is_ahead = progress > 0 || (!stride.row && !stride.column);
        if (is_ahead && distance < least && is_tile(scene, place)) {
            nearest = place;
            least = distance;
        }
    }
    return nearest;
}

void cursor_reset(struct cursor *cursor, const struct scene *scene)
{
    const struct cell_index middle = {(scene->rows - 1) / 2, (scene->columns - 1) / 2};
    *cursor = (struct cursor){.viewpoint = {.cursor = middle, .context = SCENE_SIDE_LIMIT}};
    cursor_keep_on_board(cursor, scene);
}

void cursor_keep_on_board(struct cursor *cursor, const struct scene *scene)
{
    struct cell_index *place = &cursor->viewpoint.cursor;
    place->row = clamp(place->row, 0, scene->rows - 1);
    place->column = clamp(place->column, 0, scene->columns - 1);
    *place = find_tile(scene, *place, (struct cell_index){0, 0});
}

static void go_to(struct cursor *cursor, struct cell_index place, int context)
{
    const struct cell_index first = {cursor->layout.rows.first, cursor->layout.columns.first};
    cursor->viewpoint = (struct viewpoint){place, first, context};
    cursor->is_hidden = false;
}

static bool find_stride(const struct layout *layout, int key, struct cell_index *stride)
{
    const struct {
        int key;
        struct cell_index stride;
    } strides[] = {
        {INPUT_UP, {-1, 0}},
        {INPUT_DOWN, {1, 0}},
        {INPUT_LEFT, {0, -1}},
        {INPUT_RIGHT, {0, 1}},
        {INPUT_PAGE_UP, {-layout->rows.count, 0}},
        {INPUT_PAGE_DOWN, {layout->rows.count, 0}},
        {INPUT_PAGE_LEFT, {0, -layout->columns.count}},
        {INPUT_PAGE_RIGHT, {0, layout->columns.count}},
        {INPUT_HOME, {0, -SCENE_SIDE_LIMIT}},
        {INPUT_END, {0, SCENE_SIDE_LIMIT}},
    };
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        if (strides[i].key == key) {
            *stride = strides[i].stride;
            return true;
        }
    }
    return false;
}

bool cursor_take_key(struct cursor *cursor, const struct scene *scene, int key)
{
    struct cell_index stride;
    if (!find_stride(&cursor->layout, key, &stride)) {
        return false;
    }
    go_to(cursor, find_tile(scene, cursor->viewpoint.cursor, stride), CONTEXT_CELLS);
    return true;
}

bool cursor_go_to_point(struct cursor *cursor, const struct scene *scene, struct point point)
{
    struct cell_index place;
    const bool is_on_board = layout_find(&cursor->layout, point, &place) && is_tile(scene, place);
    if (is_on_board) {
        /* With no context, so that the board never slides away under the mouse. */
        go_to(cursor, place, 0);
    }
    return is_on_board;
}

static bool is_move(const char *line, const char *move)
{
    return line && strcmp(line, move) == 0;
}

void cursor_go_to_move(struct cursor *cursor, const struct scene *scene, const char *move)
{
    for (int i = 0; i < scene->rows * scene->columns; i++) {
        if (is_move(scene->cells[i].left_line, move) || is_move(scene->cells[i].right_line, move)) {
            go_to(cursor, (struct cell_index){i / scene->columns, i % scene->columns},
                  CONTEXT_CELLS);
            return;
        }
    }
    for (size_t i = 0; i < scene->key_count; i++) {
        const struct scene_key *key = &scene->keys[i];
        if (key->row >= 0 && is_move(key->line, move)) {
            go_to(cursor, (struct cell_index){key->row, key->column}, CONTEXT_CELLS);
            return;
        }
    }
}

void cursor_go_to_change(struct cursor *cursor, const struct scene *before,
                         const struct scene *scene)
{
    const bool is_same_grid = before->rows == scene->rows && before->columns == scene->columns;
    for (int i = 0; is_same_grid && i < scene->rows * scene->columns; i++) {
        if (before->cells[i].style != scene->cells[i].style ||
            strcmp(before->cells[i].text, scene->cells[i].text) != 0) {
            go_to(cursor, (struct cell_index){i / scene->columns, i % scene->columns},
                  2 * CONTEXT_CELLS);
            return;
        }
    }
}

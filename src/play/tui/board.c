#include "play/tui/board.h"

#include "util/base.h"

#include <limits.h>
#include <stdlib.h>

#define SQUARE_WIDTH 2
#define PANEL_GAP 2

#define UPPER_HALF "\u2580"
#define LEFT_HALF "\u258C"
#define RIGHT_HALF "\u2590"

/* Measuring */

static int shown_width(const char *text)
{
    return smaller(text_width(span_of(text)), TEXT_WIDTH_LIMIT);
}

static bool can_halve_lines(const struct canvas *canvas)
{
    return canvas->is_unicode && canvas->palette != PALETTE_NONE;
}

/* A column's label is wrapped as a paragraph is, and keeps clear of the next if it can. */
static int label_room(int pitch)
{
    return larger(1, pitch - 1);
}

static void measure_column_labels(struct board_shape *shape, const struct scene *scene)
{
    int widest = 0;
    int widest_word = 0;
    for (int column = 0; column < scene->columns; column++) {
        struct span label = span_of(scene->column_labels[column]);
        const int width = text_width(label);
        for (int pitch = 1; pitch < (int)COUNT_OF(shape->label_lines); pitch++) {
            const int room = label_room(pitch);
            const int lines = width <= room ? width > 0 : text_height(label, room);
            shape->label_lines[pitch] = larger(shape->label_lines[pitch], lines);
        }
        widest = larger(widest, width);
        while (label.length > 0) {
            widest_word = larger(widest_word, text_width(span_take(&label, ' ')));
        }
    }
    /* The columns' numbers read well digit by digit, but a clue of 10 would pass for "1 0". */
    if (widest > SQUARE_WIDTH) {
        shape->wanted_width = larger(shape->wanted_width, smaller(widest_word, TEXT_WIDTH_LIMIT));
    }
}

static void measure_grid(const struct canvas *canvas, const struct scene *scene, struct room *room)
{
    struct board_shape *shape = &room->shape;
    if (shape->rows != scene->rows || shape->columns != scene->columns) {
        *shape = (struct board_shape){.rows = scene->rows, .columns = scene->columns};
    }
    shape->can_halve_lines = can_halve_lines(canvas);
    shape->row_dividers = scene->row_dividers;
    shape->column_dividers = scene->column_dividers;
    shape->text_width = scene->cell_width > 0 ? scene->cell_width : larger(1, shape->text_width);
    for (int i = 0; scene->cell_width == 0 && i < scene->rows * scene->columns; i++) {
        const struct scene_cell *cell = &scene->cells[i];
        shape->text_width = larger(shape->text_width, shown_width(cell->text));
        room->note_width = larger(room->note_width, cell->note ? shown_width(cell->note) : 0);
    }
    for (int row = 0; row < scene->rows; row++) {
        shape->label_width =
            larger(shape->label_width, text_width(span_of(scene->row_labels[row])));
    }
    shape->wanted_width = room->note_width;
    measure_column_labels(shape, scene);
    /* Squares give way to tiles if the words of their labels would have to be broken. */
    shape->is_solid = scene->cell_width == 1 ||
                      (scene->cell_width == SQUARE_WIDTH && shape->wanted_width < SQUARE_WIDTH);
}

static void measure_panel(const struct canvas *canvas, const struct scene *panel, struct room *room)
{
    measure_grid(canvas, panel, room);
    room->line_width = larger(room->line_width, text_width(span_of(panel->title)));
    for (struct span rest = buffer_span(&panel->captions); rest.length > 0;) {
        room->line_width = larger(room->line_width, text_width(span_take(&rest, '\n')));
    }
}

/* Placing */

static int title_lines(const struct scene *panel)
{
    return panel->title[0] != '\0';
}

static struct layout place_grid(const struct room *room, struct rect area, enum cell_size largest,
                                struct viewpoint viewpoint)
{
    return room->shape.rows > 0 ? layout_board(&room->shape, area, largest, viewpoint)
                                : (struct layout){0};
}

/* Stacks the panels from the window's corner, with a new stack whenever `height` is used up.
 * Returns the rectangle that they take. */
static struct rect stack_panels(const struct scene *scene, struct rooms *rooms, int height,
                                enum cell_size size)
{
    struct rect all = {0};
    struct point next = {0, PANEL_GAP};
    for (size_t i = 0; i < scene->panel_count; i++) {
        const struct scene *panel = scene->panels[i];
        struct room *room = &rooms->panels[i];
        const struct rect limit = {0, 0, height - title_lines(panel), INT_MAX / 2};
        room->layout = place_grid(room, limit, size, (struct viewpoint){0});
        const int lines = title_lines(panel) + axis_end(room->layout.rows) -
                          room->layout.bounds.top +
                          text_height(buffer_span(&panel->captions), INT_MAX);
        if (next.y > 0 && next.y + lines > height) {
            next = (struct point){0, all.width + PANEL_GAP};
        }
        room->place = (struct rect){next.y, next.x, smaller(lines, height),
                                    larger(room->line_width, room->layout.bounds.width)};
        all.height = larger(all.height, next.y + room->place.height);
        all.width = larger(all.width, next.x + room->place.width);
        next.y += lines + 1;
    }
    return all;
}

/* No panel gets larger cells than the board. If even the smallest do not fit, the panels are cut
 * where the board would have less than a third of the width, or would scroll in real time. Returns
 * the rectangle that the panels take. */
static struct rect choose_size(struct rect area, const struct scene *scene, struct rooms *rooms,
                               struct cursor *cursor)
{
    for (enum cell_size size = CELLS_HUGE;; size--) {
        const struct rect panels = stack_panels(scene, rooms, area.height, size);
        struct rect rest = area;
        rest.width -= panels.width;
        if (size == CELLS_SMALL) {
            const int whole = place_grid(&rooms->board, area, size, cursor->viewpoint).bounds.width;
            const int share = scene->beat_milliseconds > 0 ? area.width : area.width / 3;
            rest.width = larger(rest.width, smaller(whole, share));
        }
        cursor->layout = place_grid(&rooms->board, rest, size, cursor->viewpoint);
        const bool fits = scene->cells ? cursor->layout.size == size : rest.width >= 0;
        if (fits || size == CELLS_SMALL) {
            return panels;
        }
    }
}

int place_board(const struct canvas *canvas, struct rect area, const struct scene *scene,
                struct rooms *rooms, struct cursor *cursor)
{
    measure_grid(canvas, scene, &rooms->board);
    for (size_t i = 0; i < scene->panel_count; i++) {
        measure_panel(canvas, scene->panels[i], &rooms->panels[i]);
    }
    struct rect panels = choose_size(area, scene, rooms, cursor);
    const struct rect board = cursor->layout.bounds;
    if (scene->panel_count == 0) {
        return board.top + board.height;
    }
    /* A title stands above the board, so that the rows of two grids are level. */
    const int top = board.top - (scene->panels[0]->cells ? title_lines(scene->panels[0]) : 0);
    panels.top = clamp(top, area.top, area.top + area.height - panels.height);
    panels.left =
        scene->cells ? board.left + board.width : larger(0, area.width - panels.width) / 2;
    for (size_t i = 0; i < scene->panel_count; i++) {
        struct room *room = &rooms->panels[i];
        room->place.top += panels.top;
        room->place.left += panels.left;
        const int grid_top = room->place.top + title_lines(scene->panels[i]);
        layout_move(&room->layout, (struct point){grid_top, room->place.left});
    }
    return larger(board.top + board.height, panels.top + panels.height);
}

/* Drawing */

struct board {
    struct canvas *canvas;
    const struct scene *scene;
    struct axis rows, columns;
    struct rect bounds;
    bool is_solid;
    struct cell_index cursor; /* Off the board while it is not shown. */
};

static bool is_cursor(const struct board *board, struct cell_index place)
{
    return place.row == board->cursor.row && place.column == board->cursor.column;
}

static const char *text_at(const struct board *board, struct cell_index place)
{
    const struct scene_cell *cell = scene_cell(board->scene, place.row, place.column);
    return cell->note ? cell->note : cell->text;
}

/* The columns before a cell's tile. */
static int gap_of(const struct board *board)
{
    return board->is_solid ? 0 : 1;
}

static enum tile_state state_at(const struct board *board, struct cell_index place)
{
    if (is_cursor(board, place)) {
        return TILE_UNDER_CURSOR;
    }
    const bool is_chequered = board->is_solid ? board->columns.pitch > 1 : board->rows.pitch == 1;
    return is_chequered && (place.row + place.column) % 2 == 1 ? TILE_ALTERNATE : TILE_USUAL;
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
    if (!can_halve_lines(board->canvas) || left == right) {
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
    if (pitch == 1 || !can_halve_lines(board->canvas) || tile.face.paper == OWN_COLOR) {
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
    struct canvas *canvas = board->canvas;
    struct tile tile = tile_at(board, place);
    const char *text = text_at(board, place);
    const int width = clamp(shown_width(text), 1, board->columns.pitch - gap_of(board));
    const struct point at = {text_line(board, place.row), text_column(board, place.column, width)};
    if (board->is_solid) {
        /* There is no room for the cursor's brackets. */
        if (is_cursor(board, place) && canvas->palette == PALETTE_NONE) {
            tile.face.emphasis ^= LOOK_REVERSE;
        }
        const struct rect square = {axis_position(board->rows, place.row),
                                    axis_position(board->columns, place.column), board->rows.pitch,
                                    board->columns.pitch};
        canvas_fill(canvas, square, tile.face, " ");
    } else {
        draw_tile(board, place, tile);
    }
    canvas_put(canvas, at, width, tile.face, span_of(text));
    if (is_cursor(board, place) && !board->is_solid) {
        canvas_put(canvas, (struct point){at.y, at.x - 1}, 1, tile.face, span_of("["));
        canvas_put(canvas, (struct point){at.y, at.x + width}, 1, tile.face, span_of("]"));
    }
    if (is_cursor(board, place)) {
        canvas->caret = at;
    }
}

static void draw_row(const struct board *board, int row)
{
    const struct axis columns = board->columns;
    const struct span label = span_of(board->scene->row_labels[row]);
    const int width = smaller(text_width(label), columns.start - 1 - board->bounds.left);
    canvas_put_cut(board->canvas, (struct point){text_line(board, row), columns.start - 1 - width},
                   width,
                   canvas_look(board->canvas, row == board->cursor.row ? ROLE_ACCENT : ROLE_QUIET),
                   label, false);
    if (board->rows.pitch == 1 && board->scene->cell_width == 0) {
        draw_seams(board, row);
    }
    for (int column = columns.first; column < columns.first + columns.count; column++) {
        draw_cell(board, (struct cell_index){row, column});
    }
}

/* A label that is too wide is stacked, and ends on the line above its column. */
static void draw_column_label(const struct board *board, int column)
{
    const int pitch = board->columns.pitch;
    const int room = label_room(smaller(pitch, TEXT_WIDTH_LIMIT + 1));
    const int end = board->rows.start;
    struct span rest = span_of(board->scene->column_labels[column]);
    for (int y = larger(board->bounds.top, end - text_height(rest, room)); y < end; y++) {
        const struct span line = text_take_line(&rest, room);
        const bool has_more = y == end - 1 && rest.length > 0;
        const int width = has_more ? room : smaller(text_width(line), pitch);
        canvas_put_cut(
            board->canvas, (struct point){y, text_column(board, column, width)}, width,
            canvas_look(board->canvas, column == board->cursor.column ? ROLE_ACCENT : ROLE_QUIET),
            line, has_more);
    }
}

static void draw_dividers(const struct board *board)
{
    const struct canvas *canvas = board->canvas;
    const struct look look = canvas_look(canvas, ROLE_QUIET);
    const struct axis rows = board->rows;
    const struct axis columns = board->columns;
    const int height =
        smaller(axis_end(rows), board->bounds.top + board->bounds.height) - rows.start;
    const int left = columns.start + gap_of(board);
    for (int row = rows.first; row < rows.first + rows.count; row++) {
        if (axis_has_divider(rows, row)) {
            canvas_fill(
                canvas,
                (struct rect){axis_position(rows, row) - 1, left, 1, axis_end(columns) - left},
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
    const int y = rows.start > board->bounds.top ? rows.start - 1 : rows.start + rows.count / 2;
    const int left = larger(0, columns.start - 2);
    const int right = axis_end(columns) + LAYOUT_MARGIN - 1;
    if (rows.first > 0) {
        draw_mark(canvas, (struct point){rows.start, right}, "\u2191", "^", INPUT_PAGE_UP);
    }
    if (rows.first + rows.count < board->scene->rows) {
        draw_mark(canvas, (struct point){axis_end(rows) - 1, right}, "\u2193", "v",
                  INPUT_PAGE_DOWN);
    }
    if (columns.first > 0) {
        draw_mark(canvas, (struct point){y, left}, "\u2190", "<", INPUT_PAGE_LEFT);
    }
    if (columns.first + columns.count < board->scene->columns) {
        draw_mark(canvas, (struct point){y, right}, "\u2192", ">", INPUT_PAGE_RIGHT);
    }
}

static void draw_grid(struct canvas *canvas, const struct scene *scene, const struct layout *layout,
                      struct cell_index cursor)
{
    const struct axis rows = layout->rows;
    const struct axis columns = layout->columns;
    const struct board board = {canvas,           scene, rows, columns, layout->bounds,
                                layout->is_solid, cursor};
    draw_dividers(&board);
    for (int column = columns.first; column < columns.first + columns.count; column++) {
        draw_column_label(&board, column);
    }
    for (int row = rows.first; row < rows.first + rows.count; row++) {
        draw_row(&board, row);
    }
    /* Again, because its closing bracket may lie on the next tile. */
    if (cursor.row >= 0) {
        draw_cell(&board, cursor);
    }
    draw_more_marks(&board);
}

static void draw_panel(struct canvas *canvas, const struct scene *panel, const struct room *room)
{
    const struct rect place = room->place;
    const struct layout *layout = &room->layout;
    const int width = canvas->width - place.left;
    if (layout->rows.count > 0) {
        /* A panel does not scroll, so its arrows are no buttons. */
        const size_t button_count = canvas->button_count;
        draw_grid(canvas, panel, layout, (struct cell_index){-1, -1});
        canvas->button_count = button_count;
    }
    canvas_put_cut(canvas, (struct point){place.top, place.left}, width,
                   canvas_look(canvas, ROLE_STRONG), span_of(panel->title), false);
    const int end = place.top + place.height;
    struct span rest = buffer_span(&panel->captions);
    for (int y = axis_end(layout->rows); y < end; y++) {
        const struct span line = span_take(&rest, '\n');
        canvas_put_cut(canvas, (struct point){y, place.left}, width, canvas_look(canvas, ROLE_TEXT),
                       line, y == end - 1 && rest.length > 0);
    }
    if (place.width > width) {
        canvas_write(canvas, (struct point){place.top, canvas->width - 1}, ROLE_ACCENT,
                     canvas->is_unicode ? "\u2192" : ">");
    }
}

void draw_board(struct canvas *canvas, const struct scene *scene, const struct rooms *rooms,
                const struct cursor *cursor, bool shows_cursor)
{
    if (scene->cells) {
        draw_grid(canvas, scene, &cursor->layout,
                  shows_cursor ? cursor->viewpoint.cursor : (struct cell_index){-1, -1});
    }
    for (size_t i = 0; i < scene->panel_count; i++) {
        draw_panel(canvas, scene->panels[i], &rooms->panels[i]);
    }
}

/* Clicks and the cursor */

static bool find_click(const struct layout *layout, struct event click, struct cell_index *place)
{
    struct cell_index pressed;
    return layout_find(layout, click.pressed_at, &pressed) &&
           layout_find(layout, click.at, place) && pressed.row == place->row &&
           pressed.column == place->column;
}

const char *panel_line(const struct scene *scene, const struct rooms *rooms, struct event click)
{
    const bool is_right = click.key == INPUT_RIGHT_CLICK;
    for (size_t i = 0; (is_right || click.key == INPUT_LEFT_CLICK) && i < scene->panel_count; i++) {
        struct cell_index place;
        if (find_click(&rooms->panels[i].layout, click, &place)) {
            const struct scene_cell *cell = scene_cell(scene->panels[i], place.row, place.column);
            return is_right ? cell->right_line : cell->left_line;
        }
    }
    return NULL;
}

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
    const struct cell_index start =
        scene->has_cursor_start ? (struct cell_index){scene->cursor_row, scene->cursor_column}
                                : middle;
    *cursor = (struct cursor){.viewpoint = {.cursor = start, .context = SCENE_SIDE_LIMIT}};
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

bool cursor_go_to_click(struct cursor *cursor, const struct scene *scene, struct event click)
{
    struct cell_index place;
    const bool is_on_board = find_click(&cursor->layout, click, &place) && is_tile(scene, place);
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

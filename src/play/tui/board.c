#include "play/tui/board.h"

#include <limits.h>

#define SQUARE_WIDTH 2
#define PANEL_GAP 2
#define CONTEXT_CELLS 2

#define UPPER_HALF "\u2580"
#define LEFT_HALF "\u258C"
#define RIGHT_HALF "\u2590"

/* Measuring */

static int shown_width(const char *text)
{
    return smaller(text_width(span_of(text)), TEXT_WIDTH_LIMIT);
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

static void measure(const struct canvas *canvas, const struct scene *scene, struct grid *grid)
{
    struct board_shape *shape = &grid->shape;
    if (shape->rows != scene->rows || shape->columns != scene->columns) {
        *shape = (struct board_shape){.rows = scene->rows, .columns = scene->columns};
    }
    grid->scene = scene;
    grid->cursor = NO_CELL;
    shape->can_halve_lines = canvas->is_unicode && canvas->palette != PALETTE_NONE;
    shape->row_dividers = scene->row_dividers;
    shape->column_dividers = scene->column_dividers;
    shape->text_width = scene->cell_width > 0 ? scene->cell_width : larger(1, shape->text_width);
    for (int i = 0; scene->cell_width == 0 && i < scene->rows * scene->columns; i++) {
        const struct scene_cell *cell = &scene->cells[i];
        shape->text_width = larger(shape->text_width, shown_width(cell->text));
        grid->note_width = larger(grid->note_width, cell->note ? shown_width(cell->note) : 0);
    }
    for (int i = 0; i < scene->rows; i++) {
        shape->label_width = larger(shape->label_width, text_width(span_of(scene->row_labels[i])));
    }
    shape->wanted_width = grid->note_width;
    measure_column_labels(shape, scene);
    /* Squares give way to tiles if the words of their labels would have to be broken. */
    shape->is_solid = scene->cell_width == 1 ||
                      (scene->cell_width == SQUARE_WIDTH && shape->wanted_width < SQUARE_WIDTH);
}

/* Placing */

static int title_lines(const struct grid *panel)
{
    return panel->scene->title[0] != '\0';
}

/* Stacks the panels from the window's corner, with a new stack whenever `height` is used up.
 * Returns the rectangle that they take. */
static struct rect stack_panels(struct board *board, int height, enum cell_size size)
{
    struct rect all = {0};
    struct point next = {0, PANEL_GAP};
    for (size_t i = 0; i < board->scene->panel_count; i++) {
        struct grid *panel = &board->panels[i];
        const struct span text = buffer_span(&panel->scene->captions);
        const struct rect limit = {0, 0, height - title_lines(panel), INT_MAX / 2};
        panel->layout = layout_board(&panel->shape, limit, size, (struct viewpoint){0});
        panel->line_width = larger(panel->line_width, text_width(span_of(panel->scene->title)));
        panel->line_width = larger(panel->line_width, text_widest_line(text, INT_MAX));
        const int lines = title_lines(panel) + axis_end(panel->layout.rows) -
                          panel->layout.bounds.top + text_height(text, INT_MAX);
        if (next.y > 0 && next.y + lines > height) {
            next = (struct point){0, all.width + PANEL_GAP};
        }
        panel->place = (struct rect){next.y, next.x, smaller(lines, height),
                                     larger(panel->line_width, panel->layout.bounds.width)};
        all.height = larger(all.height, next.y + panel->place.height);
        all.width = larger(all.width, next.x + panel->place.width);
        next.y += lines + 1;
    }
    return all;
}

/* No panel gets larger cells than the board. If even the smallest do not fit, the panels are cut
 * where the board would have less than a third of the width, or would scroll in real time. Returns
 * the rectangle that the panels take. */
static struct rect choose_size(struct board *board, struct rect area)
{
    struct grid *grid = &board->grid;
    for (enum cell_size size = CELLS_HUGE;; size--) {
        const struct rect panels = stack_panels(board, area.height, size);
        struct rect rest = area;
        rest.width -= panels.width;
        if (size == CELLS_SMALL) {
            const int whole = layout_board(&grid->shape, area, size, board->viewpoint).bounds.width;
            const int share = board->scene->beat_milliseconds > 0 ? area.width : area.width / 3;
            rest.width = larger(rest.width, smaller(whole, share));
        }
        grid->layout = layout_board(&grid->shape, rest, size, board->viewpoint);
        const bool fits = board->scene->cells ? grid->layout.size == size : rest.width >= 0;
        if (fits || size == CELLS_SMALL) {
            return panels;
        }
    }
}

int board_place(const struct canvas *canvas, struct rect area, struct board *board)
{
    const struct scene *scene = board->scene;
    measure(canvas, scene, &board->grid);
    for (size_t i = 0; i < scene->panel_count; i++) {
        measure(canvas, scene->panels[i], &board->panels[i]);
    }
    struct rect all = choose_size(board, area);
    const struct rect bounds = board->grid.layout.bounds;
    if (scene->panel_count == 0) {
        return bounds.top + bounds.height;
    }
    /* A title stands above the board, so that the rows of two grids are level. */
    const int top = bounds.top - (scene->panels[0]->cells ? title_lines(&board->panels[0]) : 0);
    all.top = clamp(top, area.top, area.top + area.height - all.height);
    all.left = scene->cells ? bounds.left + bounds.width : larger(0, area.width - all.width) / 2;
    for (size_t i = 0; i < scene->panel_count; i++) {
        struct grid *panel = &board->panels[i];
        panel->place.top += all.top;
        panel->place.left += all.left;
        layout_move(&panel->layout, panel->place.top + title_lines(panel), panel->place.left);
    }
    return larger(bounds.top + bounds.height, all.top + all.height);
}

/* Drawing */

static struct tile tile_at(const struct canvas *canvas, const struct grid *grid, int row,
                           int column)
{
    const struct layout *layout = &grid->layout;
    const bool is_chequered =
        layout->is_solid ? layout->columns.pitch > 1 : layout->rows.pitch == 1;
    enum tile_state state = is_chequered && (row + column) % 2 == 1 ? TILE_ALTERNATE : TILE_USUAL;
    if (row == grid->cursor.row && column == grid->cursor.column) {
        state = TILE_UNDER_CURSOR;
    }
    return theme_tile(canvas->palette, scene_cell(grid->scene, row, column)->style, state);
}

static int text_line(struct axis rows, int row)
{
    return axis_position(rows, row) + (rows.pitch - 1) / 2;
}

/* The column at which `width` columns are centred on a tile. */
static int text_column(struct axis columns, int column, int width)
{
    return axis_position(columns, column) + (columns.pitch - width + 1) / 2;
}

/* Small tiles touch: the column between two is shared, which keeps each text in its middle. */
static void draw_seam(const struct canvas *canvas, int y, int x, short left, short right)
{
    if (!canvas->is_unicode || left == right) {
        canvas_put(canvas, y, x, 1, (struct look){OWN_COLOR, right, 0}, span_of(" "));
    } else if (left == OWN_COLOR) {
        canvas_put(canvas, y, x, 1, (struct look){right, OWN_COLOR, 0}, span_of(RIGHT_HALF));
    } else {
        canvas_put(canvas, y, x, 1, (struct look){left, right, 0}, span_of(LEFT_HALF));
    }
}

static void draw_seams(const struct canvas *canvas, const struct grid *grid, int row)
{
    const struct axis columns = grid->layout.columns;
    const int y = text_line(grid->layout.rows, row);
    short left = OWN_COLOR;
    for (int column = columns.first; column < columns.first + columns.count; column++) {
        const short right = tile_at(canvas, grid, row, column).face.paper;
        const int x = axis_position(columns, column);
        if (axis_has_divider(columns, column)) {
            draw_seam(canvas, y, x - columns.divider_size, left, OWN_COLOR);
            left = OWN_COLOR;
        }
        draw_seam(canvas, y, x, left, right);
        left = right;
    }
    draw_seam(canvas, y, axis_end(columns), left, OWN_COLOR);
}

/* A large tile is a face over an edge half a line high, and leaves half a line of gap. */
static void draw_tile(const struct canvas *canvas, struct rect cell, struct tile tile)
{
    const int padding = larger(0, cell.height - 2) / 2;
    const struct rect face = {cell.top + (cell.height - 1) / 2 - padding, cell.left + 1,
                              2 * padding + 1, cell.width - 1};
    const short paper = tile.face.paper;
    canvas_fill(canvas, face, tile.face, " ");
    if (cell.height == 1 || !canvas->is_unicode || paper == OWN_COLOR) {
        return;
    }
    const struct rect above = {face.top - 1, face.left, 1, face.width};
    const struct rect below = {face.top + face.height, face.left, 1, face.width};
    if (cell.height % 2 == 1) {
        /* Reversed, because in many fonts the lower half block stops short of the next line. */
        canvas_fill(canvas, above, (struct look){paper, OWN_COLOR, LOOK_REVERSE}, UPPER_HALF);
        canvas_fill(canvas, below, (struct look){paper, tile.edge, 0}, UPPER_HALF);
    } else {
        canvas_fill(canvas, below, (struct look){tile.edge, OWN_COLOR, 0}, UPPER_HALF);
    }
}

static void draw_cell(struct canvas *canvas, const struct grid *grid, int row, int column)
{
    const struct axis rows = grid->layout.rows;
    const struct axis columns = grid->layout.columns;
    const bool is_solid = grid->layout.is_solid;
    const bool is_cursor = row == grid->cursor.row && column == grid->cursor.column;
    const struct rect place = {axis_position(rows, row), axis_position(columns, column), rows.pitch,
                               columns.pitch};
    struct tile tile = tile_at(canvas, grid, row, column);
    /* Cells that touch have no room for the cursor's brackets. */
    if (is_cursor && is_solid && canvas->palette == PALETTE_NONE) {
        tile.face.emphasis ^= LOOK_REVERSE;
    }
    if (is_solid) {
        canvas_fill(canvas, place, tile.face, " ");
    } else {
        draw_tile(canvas, place, tile);
    }
    const struct scene_cell *cell = scene_cell(grid->scene, row, column);
    const char *text = cell->note ? cell->note : cell->text;
    const int width = clamp(shown_width(text), 1, columns.pitch - (is_solid ? 0 : 1));
    const struct point at = {text_line(rows, row), text_column(columns, column, width)};
    canvas_put(canvas, at.y, at.x, width, tile.face, span_of(text));
    if (is_cursor && !is_solid) {
        canvas_put(canvas, at.y, at.x - 1, 1, tile.face, span_of("["));
        canvas_put(canvas, at.y, at.x + width, 1, tile.face, span_of("]"));
    }
    canvas->caret = is_cursor ? at : canvas->caret;
}

static void draw_row(struct canvas *canvas, const struct grid *grid, int row)
{
    const struct axis columns = grid->layout.columns;
    const struct span label = span_of(grid->scene->row_labels[row]);
    const struct look look = canvas->looks[row == grid->cursor.row ? ROLE_ACCENT : ROLE_QUIET];
    const int y = text_line(grid->layout.rows, row);
    const int width = smaller(text_width(label), columns.start - 1 - grid->layout.bounds.left);
    canvas_put_cut(canvas, y, columns.start - 1 - width, width, look, label, false);
    if (grid->layout.rows.pitch == 1 && grid->scene->cell_width == 0) {
        draw_seams(canvas, grid, row);
    }
    for (int column = columns.first; column < columns.first + columns.count; column++) {
        draw_cell(canvas, grid, row, column);
    }
}

/* A label that is too wide is stacked, and ends on the line above its column. */
static void draw_column_label(const struct canvas *canvas, const struct grid *grid, int column)
{
    const struct axis columns = grid->layout.columns;
    const struct look look =
        canvas->looks[column == grid->cursor.column ? ROLE_ACCENT : ROLE_QUIET];
    const int room = label_room(smaller(columns.pitch, TEXT_WIDTH_LIMIT + 1));
    const int end = grid->layout.rows.start;
    struct span rest = span_of(grid->scene->column_labels[column]);
    for (int y = larger(grid->layout.bounds.top, end - text_height(rest, room)); y < end; y++) {
        const struct span line = text_take_line(&rest, room);
        const bool has_more = y == end - 1 && rest.length > 0;
        const int width = has_more ? room : smaller(text_width(line), columns.pitch);
        canvas_put_cut(canvas, y, text_column(columns, column, width), width, look, line, has_more);
    }
}

static void draw_dividers(const struct canvas *canvas, const struct layout *layout)
{
    const struct look look = canvas->looks[ROLE_QUIET];
    const struct axis rows = layout->rows;
    const struct axis columns = layout->columns;
    const int bottom = smaller(axis_end(rows), layout->bounds.top + layout->bounds.height);
    const int left = columns.start + (layout->is_solid ? 0 : 1);
    for (int row = rows.first; row < rows.first + rows.count; row++) {
        const struct rect line = {axis_position(rows, row) - 1, left, 1, axis_end(columns) - left};
        if (axis_has_divider(rows, row)) {
            canvas_fill(canvas, line, look, canvas->is_unicode ? "\u2500" : "-");
        }
    }
    for (int column = columns.first; column < columns.first + columns.count; column++) {
        if (!axis_has_divider(columns, column)) {
            continue;
        }
        const int x = axis_position(columns, column) - 1;
        const struct rect line = {rows.start, x, bottom - rows.start, 1};
        canvas_fill(canvas, line, look, canvas->is_unicode ? "\u2502" : "|");
        for (int row = rows.first; row < rows.first + rows.count; row++) {
            const int y = axis_position(rows, row) - 1;
            if (axis_has_divider(rows, row)) {
                canvas_write(canvas, y, x, ROLE_QUIET, canvas->is_unicode ? "\u253C" : "+");
            }
        }
    }
}

/* An arrow for each side on which the grid goes on. A panel does not scroll, so its arrows are no
 * buttons. */
static void draw_arrows(struct canvas *canvas, const struct grid *grid)
{
    const struct axis rows = grid->layout.rows;
    const struct axis columns = grid->layout.columns;
    const struct scene *scene = grid->scene;
    const bool has_labels = rows.start > grid->layout.bounds.top;
    const int y = has_labels ? rows.start - 1 : rows.start + rows.count / 2;
    const int bottom = axis_end(rows) - 1;
    const int right = axis_end(columns) + LAYOUT_MARGIN - 1;
    const struct arrow {
        bool is_shown;
        int y, x, key;
        const char *unicode, *ascii;
    } arrows[] = {
        {rows.first > 0, rows.start, right, INPUT_PAGE_UP, "\u2191", "^"},
        {rows.first + rows.count < scene->rows, bottom, right, INPUT_PAGE_DOWN, "\u2193", "v"},
        {columns.first > 0, y, larger(0, columns.start - 2), INPUT_PAGE_LEFT, "\u2190", "<"},
        {columns.first + columns.count < scene->columns, y, right, INPUT_PAGE_RIGHT, "\u2192", ">"},
    };
    for (const struct arrow *arrow = arrows; arrow < arrows + COUNT_OF(arrows); arrow++) {
        if (arrow->is_shown) {
            const char *glyph = canvas->is_unicode ? arrow->unicode : arrow->ascii;
            canvas_write(canvas, arrow->y, arrow->x, ROLE_ACCENT, glyph);
            canvas_add_button(canvas, arrow->y, arrow->x, 1,
                              scene->title ? INPUT_NONE : arrow->key);
        }
    }
}

static void draw_grid(struct canvas *canvas, const struct grid *grid)
{
    const struct axis rows = grid->layout.rows;
    const struct axis columns = grid->layout.columns;
    if (rows.count == 0) {
        return;
    }
    draw_dividers(canvas, &grid->layout);
    for (int column = columns.first; column < columns.first + columns.count; column++) {
        draw_column_label(canvas, grid, column);
    }
    for (int row = rows.first; row < rows.first + rows.count; row++) {
        draw_row(canvas, grid, row);
    }
    /* Again, because its closing bracket may lie on the next tile. */
    if (grid->cursor.row >= 0) {
        draw_cell(canvas, grid, grid->cursor.row, grid->cursor.column);
    }
    draw_arrows(canvas, grid);
}

static void draw_panel(struct canvas *canvas, const struct grid *panel)
{
    const struct rect place = panel->place;
    const int width = canvas->width - place.left;
    const int end = place.top + place.height;
    draw_grid(canvas, panel);
    canvas_put_cut(canvas, place.top, place.left, width, canvas->looks[ROLE_STRONG],
                   span_of(panel->scene->title), false);
    struct span rest = buffer_span(&panel->scene->captions);
    for (int y = axis_end(panel->layout.rows); y < end; y++) {
        const struct span line = span_take(&rest, '\n');
        const bool has_more = y == end - 1 && rest.length > 0;
        canvas_put_cut(canvas, y, place.left, width, canvas->looks[ROLE_TEXT], line, has_more);
    }
    if (place.width > width) {
        canvas_write(canvas, place.top, canvas->width - 1, ROLE_ACCENT,
                     canvas->is_unicode ? "\u2192" : ">");
    }
}

void board_draw(struct canvas *canvas, struct board *board, bool has_cursor)
{
    board->grid.cursor = has_cursor && !board->hides_cursor ? board->viewpoint.cursor : NO_CELL;
    draw_grid(canvas, &board->grid);
    for (size_t i = 0; i < board->scene->panel_count; i++) {
        draw_panel(canvas, &board->panels[i]);
    }
}

/* Clicks and the cursor */

/* The view may have changed since it was drawn, so the cell is looked for in the scene too. */
static bool find_click(const struct layout *layout, const struct scene *scene, struct event click,
                       struct cell_index *place)
{
    struct cell_index pressed;
    return layout_find(layout, click.pressed_at, &pressed) &&
           layout_find(layout, click.at, place) && pressed.row == place->row &&
           pressed.column == place->column && place->row < scene->rows &&
           place->column < scene->columns;
}

const char *panel_line(const struct board *board, struct event click)
{
    const struct scene *scene = board->scene;
    const bool is_right = click.key == INPUT_RIGHT_CLICK;
    for (size_t i = 0; (is_right || click.key == INPUT_LEFT_CLICK) && i < scene->panel_count; i++) {
        struct cell_index place;
        if (find_click(&board->panels[i].layout, scene->panels[i], click, &place)) {
            const struct scene_cell *cell = scene_cell(scene->panels[i], place.row, place.column);
            return is_right ? cell->right_line : cell->left_line;
        }
    }
    return NULL;
}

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
    const bool is_still = stride.row == 0 && stride.column == 0;
    struct cell_index nearest = is_still ? goal : from;
    int least = INT_MAX;
    for (int i = 0; i < scene->rows * scene->columns; i++) {
        const struct cell_index place = {i / scene->columns, i % scene->columns};
        const int progress =
            (place.row - from.row) * stride.row + (place.column - from.column) * stride.column;
        const int distance = abs(place.row - goal.row) * (stride.row ? 1 : 2) +
                             abs(place.column - goal.column) * (stride.column ? 1 : 2);
        if ((progress > 0 || is_still) && distance < least && is_tile(scene, place)) {
            nearest = place;
            least = distance;
        }
    }
    return nearest;
}

void cursor_reset(struct board *board)
{
    const struct scene *scene = board->scene;
    const struct cell_index start = {scene->cursor_row, scene->cursor_column};
    const struct cell_index middle = {(scene->rows - 1) / 2, (scene->columns - 1) / 2};
    board->viewpoint = (struct viewpoint){.cursor = scene->has_cursor_start ? start : middle,
                                          .context = SCENE_SIDE_LIMIT};
    cursor_follow(board, NULL);
}

static void go_to(struct board *board, struct cell_index place, int context)
{
    const struct layout *layout = &board->grid.layout;
    board->viewpoint =
        (struct viewpoint){place, {layout->rows.first, layout->columns.first}, context};
    board->hides_cursor = false;
}

bool cursor_take_key(struct board *board, int key)
{
    if (key < INPUT_UP || key > INPUT_END) {
        return false;
    }
    const struct layout *layout = &board->grid.layout;
    const struct cell_index strides[] = {
        [INPUT_UP] = {-1, 0},
        [INPUT_DOWN] = {1, 0},
        [INPUT_LEFT] = {0, -1},
        [INPUT_RIGHT] = {0, 1},
        [INPUT_PAGE_UP] = {-layout->rows.count, 0},
        [INPUT_PAGE_DOWN] = {layout->rows.count, 0},
        [INPUT_PAGE_LEFT] = {0, -layout->columns.count},
        [INPUT_PAGE_RIGHT] = {0, layout->columns.count},
        [INPUT_HOME] = {0, -SCENE_SIDE_LIMIT},
        [INPUT_END] = {0, SCENE_SIDE_LIMIT},
    };
    go_to(board, find_tile(board->scene, board->viewpoint.cursor, strides[key]), CONTEXT_CELLS);
    return true;
}

bool cursor_go_to_click(struct board *board, struct event click)
{
    const struct scene *scene = board->scene;
    struct cell_index place;
    if (!find_click(&board->grid.layout, scene, click, &place) || !is_tile(scene, place)) {
        return false;
    }
    /* With no context, so that the board never slides away under the mouse. */
    go_to(board, place, 0);
    return true;
}

static bool is_move(const char *line, const char *move)
{
    return line && strcmp(line, move) == 0;
}

void cursor_go_to_move(struct board *board, const char *move)
{
    const struct scene *scene = board->scene;
    for (int i = 0; i < scene->rows * scene->columns; i++) {
        if (is_move(scene->cells[i].left_line, move) || is_move(scene->cells[i].right_line, move)) {
            go_to(board, (struct cell_index){i / scene->columns, i % scene->columns},
                  CONTEXT_CELLS);
            return;
        }
    }
    for (size_t i = 0; i < scene->key_count; i++) {
        const struct scene_key *key = &scene->keys[i];
        if (key->row >= 0 && is_move(key->line, move)) {
            go_to(board, (struct cell_index){key->row, key->column}, CONTEXT_CELLS);
            return;
        }
    }
}

void cursor_follow(struct board *board, const struct scene *before)
{
    const struct scene *scene = board->scene;
    const bool is_same_grid =
        before && before->rows == scene->rows && before->columns == scene->columns;
    for (int i = 0; is_same_grid && i < scene->rows * scene->columns; i++) {
        if (before->cells[i].style != scene->cells[i].style ||
            strcmp(before->cells[i].text, scene->cells[i].text) != 0) {
            go_to(board, (struct cell_index){i / scene->columns, i % scene->columns},
                  2 * CONTEXT_CELLS);
            break;
        }
    }
    board->viewpoint.cursor = find_tile(scene, board->viewpoint.cursor, (struct cell_index){0, 0});
}

#include "tui/cursor.h"

#include "tui/event.h"
#include "util/memory.h"

#define CONTEXT_CELLS 2

void cursor_reset(struct cursor *cursor, const struct scene *scene)
{
    const struct cell_index middle = {(scene->rows - 1) / 2, (scene->columns - 1) / 2};
    *cursor = (struct cursor){.viewpoint = {.cursor = middle, .context = SCENE_SIDE_LIMIT}};
}

void cursor_keep_on_board(struct cursor *cursor, const struct scene *scene)
{
    struct cell_index *place = &cursor->viewpoint.cursor;
    place->row = clamp(place->row, 0, scene->rows - 1);
    place->column = clamp(place->column, 0, scene->columns - 1);
}

bool cursor_reveal(struct cursor *cursor)
{
    const bool was_hidden = cursor->is_hidden;
    cursor->is_hidden = false;
    return was_hidden;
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
    const struct cell_index from = cursor->viewpoint.cursor;
    go_to(cursor, (struct cell_index){from.row + stride.row, from.column + stride.column},
          CONTEXT_CELLS);
    cursor_keep_on_board(cursor, scene);
    return true;
}

bool cursor_go_to_point(struct cursor *cursor, struct point point)
{
    struct cell_index place;
    const bool is_on_board = layout_find(&cursor->layout, point, &place);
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
}

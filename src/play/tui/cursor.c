#include "play/tui/cursor.h"

#include "play/tui/event.h"
#include "util/memory.h"

#include <limits.h>
#include <stdlib.h>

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

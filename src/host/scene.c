#include "host/scene.h"

#include "host/plugin.h"

#include <stdio.h>

#define BLOCK_SIZE (4 * KIB)
#define SHORTEST_BEAT 10
#define LONGEST_BEAT 60000
#define WIDEST_CELL 16
#define PANEL_PROBLEM "a panel takes only a grid and captions"

/* Strings share blocks, since a view may have thousands and `validate` asks for many views. */
struct string_block {
    struct string_block *earlier;
    size_t used;
    char bytes[];
};

struct capture {
    struct gamehost_view view;
    struct scene *scene;
    const struct gamehost_game *game;
    struct capture *panels; /* Room for those of the scene's panels. NULL in a panel's own. */
};

static struct scene *scene_of(const struct gamehost_view *view)
{
    return ((const struct capture *)view)->scene;
}

static const char *keep(struct scene *scene, const char *text)
{
    if (!text) {
        return NULL;
    }
    const size_t size = strlen(text) + 1;
    struct string_block *block = scene->strings;
    if (!block || block->used + size > BLOCK_SIZE) {
        block = allocate(1, sizeof *block + MAX(size, BLOCK_SIZE));
        block->earlier = scene->strings;
        scene->strings = block;
    }
    block->used += size;
    return memcpy(block->bytes + block->used - size, text, size);
}

static bool require(struct scene *scene, bool condition, const char *problem)
{
    if (!condition && !scene->problem) {
        scene->problem = problem;
    }
    return condition;
}

static bool is_one_line(const char *line)
{
    return !line || !strchr(line, '\n');
}

static void take_status(const struct gamehost_view *view, const char *text)
{
    struct scene *scene = scene_of(view);
    if (require(scene, text != NULL, "the status is NULL")) {
        scene->status = keep(scene, text);
    }
}

static void take_action(const struct gamehost_view *view, char key, const char *name,
                        const char *line)
{
    struct scene *scene = scene_of(view);
    if (require(scene, name && line, "an action's name or line is NULL") &&
        require(scene, is_one_line(line), "an action's line holds a newline") &&
        require(scene, scene->action_count < SCENE_ACTION_LIMIT, "there are over 16 actions")) {
        scene->actions[scene->action_count++] =
            (struct scene_action){key, keep(scene, name), keep(scene, line)};
    }
}

static const char **default_labels(const struct gamehost_view *view, int count)
{
    const struct capture *capture = (const struct capture *)view;
    const bool has_numbers =
        !capture->scene->title && !(game_flags(capture->game) & GAMEHOST_NO_CURSOR);
    const char **labels = allocate((size_t)count, sizeof *labels);
    for (int i = 0; i < count; i++) {
        char number[16];
        snprintf(number, sizeof number, "%d", i + 1);
        labels[i] = has_numbers ? keep(capture->scene, number) : "";
    }
    return labels;
}

static void take_grid(const struct gamehost_view *view, int rows, int columns,
                      const char *left_verb, const char *right_verb)
{
    struct scene *scene = scene_of(view);
    const bool fits =
        rows >= 1 && columns >= 1 && rows <= SCENE_SIDE_LIMIT && columns <= SCENE_SIDE_LIMIT;
    if (!require(scene, !scene->cells, "the grid is given twice") ||
        !require(scene, fits, "the grid is not 1 to 256 cells a side")) {
        return;
    }
    scene->rows = rows;
    scene->columns = columns;
    scene->left_verb = keep(scene, left_verb);
    scene->right_verb = keep(scene, right_verb);
    scene->row_labels = default_labels(view, rows);
    scene->column_labels = default_labels(view, columns);
    scene->cells = allocate((size_t)rows * (size_t)columns, sizeof *scene->cells);
    for (int i = 0; i < rows * columns; i++) {
        scene->cells[i].text = "";
    }
}

static void take_label(struct scene *scene, const char **labels, int count, int index,
                       const char *text)
{
    if (require(scene, index >= 0 && index < count, "a label is outside the grid") &&
        require(scene, text != NULL, "a label is NULL")) {
        labels[index] = keep(scene, text);
    }
}

static void take_row_label(const struct gamehost_view *view, int row, const char *text)
{
    struct scene *scene = scene_of(view);
    take_label(scene, scene->row_labels, scene->rows, row, text);
}

static void take_column_label(const struct gamehost_view *view, int column, const char *text)
{
    struct scene *scene = scene_of(view);
    take_label(scene, scene->column_labels, scene->columns, column, text);
}

static bool is_on_grid(const struct scene *scene, int row, int column)
{
    return row >= 0 && row < scene->rows && column >= 0 && column < scene->columns;
}

static bool is_style(enum gamehost_style style)
{
    return (unsigned)style <= GAMEHOST_NO_TILE;
}

static void take_cell(const struct gamehost_view *view, int row, int column, const char *text,
                      enum gamehost_style style, const char *left_line, const char *right_line)
{
    struct scene *scene = scene_of(view);
    if (require(scene, is_on_grid(scene, row, column), "a cell is outside the grid") &&
        require(scene, text != NULL, "a cell's text is NULL") &&
        require(scene, is_style(style), "a cell's style is unknown") &&
        require(scene, is_one_line(left_line) && is_one_line(right_line),
                "a cell's line holds a newline")) {
        scene->cells[row * scene->columns + column] = (struct scene_cell){
            keep(scene, text), style, keep(scene, left_line), keep(scene, right_line), NULL};
    }
}

static void add_key(struct scene *scene, struct scene_key key)
{
    const bool is_known = (key.key >= ' ' && key.key <= '~') ||
                          (key.key >= GAMEHOST_KEY_UP && key.key <= GAMEHOST_KEY_MIDDLE_CLICK);
    if (require(scene, is_known, "a key is neither printable ASCII nor a gamehost_key") &&
        require(scene, is_one_line(key.line), "a key's line holds a newline")) {
        key.name = keep(scene, key.name);
        key.line = keep(scene, key.line);
        APPEND(scene->keys, scene->key_count, scene->key_capacity, key);
    }
}

static void take_key(const struct gamehost_view *view, int key, const char *name, const char *line)
{
    add_key(scene_of(view), (struct scene_key){key, -1, -1, name, line});
}

static void take_cell_key(const struct gamehost_view *view, int row, int column, int key,
                          const char *name, const char *line)
{
    struct scene *scene = scene_of(view);
    if (require(scene, is_on_grid(scene, row, column), "a key's cell is outside the grid")) {
        add_key(scene, (struct scene_key){key, row, column, name, line});
    }
}

static void add_divider(uint8_t dividers[SCENE_SIDE_LIMIT], int index)
{
    if (index > 0 && dividers[index] == dividers[index - 1]) {
        for (int i = index; i < SCENE_SIDE_LIMIT; i++) {
            dividers[i]++;
        }
    }
}

static void take_divider(const struct gamehost_view *view, int row, int column)
{
    struct scene *scene = scene_of(view);
    if (require(scene, is_on_grid(scene, row, column), "a divider is outside the grid")) {
        add_divider(scene->row_dividers, row);
        add_divider(scene->column_dividers, column);
    }
}

static void take_note(const struct gamehost_view *view, int row, int column, const char *text,
                      enum gamehost_style style)
{
    struct scene *scene = scene_of(view);
    if (require(scene, is_on_grid(scene, row, column), "a note is outside the grid") &&
        require(scene, text != NULL, "a note's text is NULL") &&
        require(scene, is_style(style), "a note's style is unknown")) {
        scene->cells[row * scene->columns + column].note = keep(scene, text);
        scene->cells[row * scene->columns + column].style = style;
    }
}

static void take_caption(const struct gamehost_view *view, const char *text)
{
    struct scene *scene = scene_of(view);
    if (require(scene, text != NULL, "a caption is NULL")) {
        buffer_print(&scene->captions, "%s%s", text,
                     span_ends_with(span_of(text), "\n") ? "" : "\n");
    }
}

static void take_prompt(const struct gamehost_view *view, const char *text)
{
    struct scene *scene = scene_of(view);
    if (require(scene, text != NULL, "the prompt is NULL")) {
        scene->prompt = keep(scene, text);
    }
}

static void take_opening(const struct gamehost_view *view, const char *line)
{
    struct scene *scene = scene_of(view);
    if (require(scene, line && is_one_line(line), "the opening is not one line")) {
        scene->opening = keep(scene, line);
    }
}

static void take_beat(const struct gamehost_view *view, int milliseconds)
{
    const struct capture *capture = (const struct capture *)view;
    const bool fits = milliseconds >= SHORTEST_BEAT && milliseconds <= LONGEST_BEAT;
    if (require(capture->scene, capture->game->beat_line, "a beat needs the vtable's beat_line") &&
        require(capture->scene, fits, "the beat is not 10 to 60000 milliseconds")) {
        capture->scene->beat_milliseconds = milliseconds;
    }
}

/* A panel that is refused gets the view of the last one, so that the game has one to call. */
static const struct gamehost_view *take_panel(const struct gamehost_view *view, const char *title)
{
    const struct capture *capture = (const struct capture *)view;
    struct scene *scene = capture->scene;
    if (!require(scene, !scene->title, PANEL_PROBLEM)) {
        return view;
    }
    if (require(scene, scene->panel_count < SCENE_PANEL_LIMIT, "there are over 4 panels")) {
        struct scene *panel = allocate(1, sizeof *panel);
        panel->status = "";
        panel->title = keep(panel, title ? title : "");
        scene->panels[scene->panel_count++] = panel;
    }
    const size_t last = scene->panel_count - 1;
    capture->panels[last] = (struct capture){*view, scene->panels[last], capture->game, NULL};
    return &capture->panels[last].view;
}

static void take_cell_width(const struct gamehost_view *view, int columns)
{
    struct scene *scene = scene_of(view);
    if (require(scene, columns >= 1 && columns <= WIDEST_CELL, "a cell's width is not 1 to 16")) {
        scene->cell_width = columns;
    }
}

static void take_cursor(const struct gamehost_view *view, int row, int column)
{
    struct scene *scene = scene_of(view);
    if (require(scene, is_on_grid(scene, row, column), "the cursor is outside the grid")) {
        scene->has_cursor_start = true;
        scene->cursor_row = row;
        scene->cursor_column = column;
    }
}

typedef void view_entry(const struct instance *instance, const struct gamehost_view *view);

static void call_into(struct scene *scene, view_entry *entry, const struct instance *instance,
                      uint64_t milliseconds, const char *rejected)
{
    struct capture panels[SCENE_PANEL_LIMIT];
    const struct capture capture = {
        .view = {take_status, take_action, take_grid, take_row_label, take_column_label, take_cell,
                 take_key, take_cell_key, take_divider, take_note, take_caption, take_prompt,
                 take_opening, take_beat, take_panel, take_cell_width, take_cursor, milliseconds,
                 rejected},
        .scene = scene,
        .game = instance_game(instance),
        .panels = panels,
    };
    entry(instance, &capture.view);
    for (size_t i = 0; i < scene->panel_count; i++) {
        const struct scene *panel = scene->panels[i];
        const bool has_more = panel->status[0] || panel->action_count > 0 || panel->key_count > 0 ||
                              panel->prompt || panel->opening || panel->beat_milliseconds > 0 ||
                              panel->has_cursor_start;
        require(scene, !panel->problem, panel->problem);
        require(scene, !has_more, PANEL_PROBLEM);
    }
}

void scene_capture_played(struct scene *scene, const struct instance *instance,
                          uint64_t milliseconds, const char *rejected)
{
    scene_free(scene);
    scene->status = "";
    scene->rejected = keep(scene, rejected);
    if (instance) {
        call_into(scene, instance_view, instance, milliseconds, rejected);
    }
}

void scene_capture(struct scene *scene, const struct instance *instance)
{
    scene_capture_played(scene, instance, 0, NULL);
}

void scene_add_notes(struct scene *scene, const struct instance *instance)
{
    call_into(scene, instance_notes, instance, 0, scene->rejected);
}

void scene_add_hint(struct scene *scene, const struct gamehost_hint *hint)
{
    if (!require(scene, (size_t)hint->cell_count <= COUNT_OF(hint->cells),
                 "a hint's cell_count is not 0 to 64")) {
        return;
    }
    for (int i = 0; i < hint->cell_count; i++) {
        const struct gamehost_hint_cell cell = hint->cells[i];
        if (require(scene, is_on_grid(scene, cell.row, cell.column),
                    "a hint's cell is outside the grid") &&
            require(scene, is_style(cell.style), "a hint's style is unknown")) {
            scene->cells[cell.row * scene->columns + cell.column].style = cell.style;
        }
    }
}

static void free_contents(struct scene *scene)
{
    buffer_free(&scene->captions);
    free(scene->keys);
    free(scene->cells);
    free(scene->column_labels);
    free(scene->row_labels);
    while (scene->strings) {
        SCOPED_FREE struct string_block *block = scene->strings;
        scene->strings = block->earlier;
    }
}

void scene_free(struct scene *scene)
{
    for (size_t i = 0; i < scene->panel_count; i++) {
        free_contents(scene->panels[i]);
        free(scene->panels[i]);
    }
    free_contents(scene);
    *scene = (struct scene){0};
}

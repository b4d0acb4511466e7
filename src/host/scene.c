#include "host/scene.h"

#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

struct capture {
    struct gamehost_view view;
    struct scene *scene;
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
    words_add(&scene->strings, span_of(text));
    return scene->strings.items[scene->strings.count - 1];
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

static const char **numbered_labels(struct scene *scene, int count)
{
    const char **labels = allocate((size_t)count, sizeof *labels);
    for (int i = 0; i < count; i++) {
        char number[16];
        snprintf(number, sizeof number, "%d", i + 1);
        labels[i] = keep(scene, number);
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
    scene->row_labels = numbered_labels(scene, rows);
    scene->column_labels = numbered_labels(scene, columns);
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

static void take_cell(const struct gamehost_view *view, int row, int column, const char *text,
                      enum gamehost_style style, const char *left_line, const char *right_line)
{
    struct scene *scene = scene_of(view);
    const bool is_inside = row >= 0 && row < scene->rows && column >= 0 && column < scene->columns;
    if (require(scene, is_inside, "a cell is outside the grid") &&
        require(scene, text != NULL, "a cell's text is NULL") &&
        require(scene, (unsigned)style <= GAMEHOST_HUE_8, "a cell's style is unknown") &&
        require(scene, is_one_line(left_line) && is_one_line(right_line),
                "a cell's line holds a newline")) {
        scene->cells[row * scene->columns + column] = (struct scene_cell){
            keep(scene, text), style, keep(scene, left_line), keep(scene, right_line)};
    }
}

void scene_capture(struct scene *scene, const struct instance *instance)
{
    scene_free(scene);
    scene->status = "";
    const struct capture capture = {
        .view = {take_status, take_action, take_grid, take_row_label, take_column_label, take_cell},
        .scene = scene,
    };
    instance_view(instance, &capture.view);
}

void scene_free(struct scene *scene)
{
    free(scene->cells);
    free(scene->column_labels);
    free(scene->row_labels);
    words_free(&scene->strings);
    *scene = (struct scene){0};
}

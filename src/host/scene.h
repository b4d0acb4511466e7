/* A copy of what a game's `view` reported. A zeroed scene is empty, and can be captured into. */
#ifndef HOST_SCENE_H
#define HOST_SCENE_H

#include "host/instance.h"

#define SCENE_SIDE_LIMIT 256
#define SCENE_ACTION_LIMIT 16
#define SCENE_PANEL_LIMIT 4

/* The scene owns all its strings. They are the game's own bytes: make them visible to show them. */
struct scene_cell {
    const char *text; /* Never NULL. */
    enum gamehost_style style;
    const char *left_line; /* NULL where the click does nothing. */
    const char *right_line;
    const char *note; /* If not NULL, it is shown in the place of the text. */
};

struct scene_action {
    char key;
    const char *name;
    const char *line;
};

struct scene_key {
    int key;
    int row, column;         /* Both are -1 for a key that belongs to no cell. */
    const char *name, *line; /* Either may be NULL. */
};

struct scene {
    const char *status; /* Never NULL after a capture. */
    struct scene_action actions[SCENE_ACTION_LIMIT];
    size_t action_count;
    struct scene_key *keys;
    size_t key_count, key_capacity;
    struct buffer captions;       /* Each with a newline. */
    const char *prompt, *opening; /* May be NULL. */
    int beat_milliseconds;        /* 0 for no beat. */

    /* A panel is a scene with a title, and with a grid, captions or both. */
    struct scene *panels[SCENE_PANEL_LIMIT];
    size_t panel_count;
    const char *title; /* NULL for a scene that is no panel; else perhaps empty. */

    int rows, columns;     /* 0 if there is no grid. */
    const char *left_verb; /* May be NULL. */
    const char *right_verb;
    const char **row_labels; /* One for each row: a number where the game gave none. */
    const char **column_labels;
    struct scene_cell *cells; /* Row by row. */
    int cell_width;           /* 0 where the host chooses. */
    bool has_cursor_start;
    int cursor_row, cursor_column;

    /* For each row and column, how many dividers lie before it. */
    uint8_t row_dividers[SCENE_SIDE_LIMIT], column_dividers[SCENE_SIDE_LIMIT];

    const char *rejected; /* What the view was told, which the notes are told too. */
    const char *problem;  /* The first way in which the view broke its contract, or NULL. */
    struct string_block *strings;
};

/* Replaces the scene. Calls that break the contract are dropped, and noted in `problem`. With no
 * instance, the scene is that of a game with no view. */
void scene_capture(struct scene *scene, const struct instance *instance);

/* The same, but it tells the view how long the game took, and which line it has just rejected. */
void scene_capture_played(struct scene *scene, const struct instance *instance,
                          uint64_t milliseconds, const char *rejected);

/* These add the game's notes, and the styles of a hint's cells, to a captured scene. */
void scene_add_notes(struct scene *scene, const struct instance *instance);
void scene_add_hint(struct scene *scene, const struct gamehost_hint *hint);

void scene_free(struct scene *scene);

static inline const struct scene_cell *scene_cell(const struct scene *scene, int row, int column)
{
    return &scene->cells[row * scene->columns + column];
}

#endif

/* Which keys are the game's, which are typed, and which are left to the host. */
#ifndef PLAY_TUI_BINDINGS_H
#define PLAY_TUI_BINDINGS_H

#include "host/scene.h"
#include "play/tui/key_row.h"
#include "play/tui/keys.h"
#include "play/tui/layout.h"

/* A game's keys. A zeroed struct has none. */
struct bindings {
    /* For each action, the key that it asked for if that is free, or else another. */
    char action_keys[SCENE_ACTION_LIMIT];

    /* The keys that a view has asked for with `key` or `cell_key`. They stay the game's even if a
     * later view leaves them out, or a letter that was guessed twice might quit. */
    bool is_owned[INPUT_COUNT];
    bool owns_any;

    bool is_playing, asks_for_line;

    /* The caller keeps these up to date. */
    bool is_typing; /* The input line is not empty. */
    bool has_cursor;
    bool is_after_escape;
};

void bindings_update(struct bindings *bindings, const struct scene *scene, bool is_playing);

enum key_use {
    USE_OWNED,
    USE_TYPING,
    USE_ACTION,
    USE_HOST
};

/* A key goes to the first of these that wants it; after Esc, to the next. */
enum key_use bindings_use(const struct bindings *bindings, struct event event);

/* The line that a key types, as an action's or as one that the game owns; or NULL. */
const char *action_line(const struct bindings *bindings, const struct scene *scene, int key);
const char *owned_key_line(const struct scene *scene, int key, struct cell_index cursor);

/* Adds an entry for each name that the scene gives to its keys. The middle button is left out. */
void add_owned_keys(struct key_row *row, const struct scene *scene);

/* The name that the scene gives to a key, or NULL. */
const char *owned_key_name(const struct scene *scene, int key);

#endif

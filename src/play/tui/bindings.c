#include "play/tui/bindings.h"

#include "play/tui/field.h"
#include "util/memory.h"

#define SPARE_KEYS "123456789abcdegimopvwxyz"

_Static_assert(sizeof SPARE_KEYS > SCENE_ACTION_LIMIT, "every action finds a spare key");

/* An action may have the keys for pausing and for notes, since it could in ABI 1. */
static bool is_free(char key, const char keys[SCENE_ACTION_LIMIT])
{
    static const char host_keys[] = {HOST_KEY_SECOND, HOST_KEY_UNDO,    HOST_KEY_REDO,
                                     HOST_KEY_HINT,   HOST_KEY_RESTART, HOST_KEY_NEW,
                                     HOST_KEY_SAVE,   HOST_KEY_HELP,    HOST_KEY_QUIT};
    return key > ' ' && key <= '~' && usual_key(key) == key &&
           !memchr(host_keys, key, COUNT_OF(host_keys)) && !memchr(keys, key, SCENE_ACTION_LIMIT);
}

static bool is_letter(char key)
{
    return (key >= 'a' && key <= 'z') || (key >= 'A' && key <= 'Z');
}

/* The easiest to remember: the same letter in the other case, or else a letter of the name. */
static char other_key(const struct scene_action *action, const char keys[SCENE_ACTION_LIMIT])
{
    const char other_case = (char)(action->key ^ ('a' - 'A'));
    if (is_letter(action->key) && is_free(other_case, keys)) {
        return other_case;
    }
    for (const char *letter = action->name; *letter; letter++) {
        if (is_letter(*letter) && is_free(*letter, keys)) {
            return *letter;
        }
    }
    const char *spare = SPARE_KEYS;
    while (!is_free(*spare, keys)) {
        spare++;
    }
    return *spare;
}

static void bind_actions(const struct scene *scene, char keys[SCENE_ACTION_LIMIT])
{
    memset(keys, 0, SCENE_ACTION_LIMIT);
    /* Wishes come first, so that no substitute takes a key that a later action asked for. */
    for (size_t i = 0; i < scene->action_count; i++) {
        if (is_free(scene->actions[i].key, keys)) {
            keys[i] = scene->actions[i].key;
        }
    }
    for (size_t i = 0; i < scene->action_count; i++) {
        if (!keys[i]) {
            keys[i] = other_key(&scene->actions[i], keys);
        }
    }
}

static int input_of(int key)
{
    static const int inputs[] = {INPUT_UP,    INPUT_DOWN,      INPUT_LEFT,        INPUT_RIGHT,
                                 INPUT_ENTER, INPUT_BACKSPACE, INPUT_MIDDLE_CLICK};
    return key < GAMEHOST_KEY_UP ? key : inputs[key - GAMEHOST_KEY_UP];
}

void bindings_update(struct bindings *bindings, const struct scene *scene, bool is_playing)
{
    bind_actions(scene, bindings->action_keys);
    for (size_t i = 0; i < scene->key_count; i++) {
        bindings->is_owned[input_of(scene->keys[i].key)] = true;
        bindings->owns_any = true;
    }
    bindings->is_owned[INPUT_DELETE] = bindings->is_owned[INPUT_BACKSPACE];
    bindings->is_playing = is_playing;
    bindings->asks_for_line =
        is_playing && (scene->prompt || (!scene->cells && !bindings->owns_any));
}

static bool is_for_typing(const struct bindings *bindings, int key)
{
    if (bindings->is_typing) {
        return key == INPUT_ENTER || field_uses_key(key);
    }
    const bool is_character = key >= ' ' && key < INPUT_NONE;
    return !bindings->is_owned[key] &&
           (is_character || (key == INPUT_ENTER && !bindings->has_cursor));
}

enum key_use bindings_use(const struct bindings *bindings, struct event event)
{
    const int key = event.key;
    if (!bindings->is_playing || event.is_wheel) {
        return USE_HOST;
    }
    const bool is_typed = bindings->asks_for_line && is_for_typing(bindings, key);
    const bool is_action =
        key > 0 && key < INPUT_NONE && memchr(bindings->action_keys, key, SCENE_ACTION_LIMIT);
    if (!is_typed && !bindings->is_owned[key]) {
        return is_action && !bindings->is_after_escape ? USE_ACTION : USE_HOST;
    }
    if (bindings->is_after_escape) {
        return is_action ? USE_ACTION : USE_HOST;
    }
    return is_typed ? USE_TYPING : USE_OWNED;
}

const char *action_line(const struct bindings *bindings, const struct scene *scene, int key)
{
    const char *found =
        key < INPUT_NONE ? memchr(bindings->action_keys, key, scene->action_count) : NULL;
    return found ? scene->actions[found - bindings->action_keys].line : NULL;
}

const char *owned_key_line(const struct scene *scene, int key, struct cell_index cursor)
{
    const char *line = NULL;
    for (size_t i = 0; i < scene->key_count; i++) {
        const struct scene_key *bound = &scene->keys[i];
        if (input_of(bound->key) != (key == INPUT_DELETE ? INPUT_BACKSPACE : key)) {
            continue;
        }
        if (bound->row == cursor.row && bound->column == cursor.column) {
            return bound->line;
        }
        line = bound->row < 0 ? bound->line : line;
    }
    return line;
}

const char *owned_key_name(const struct scene *scene, int key)
{
    for (size_t i = 0; i < scene->key_count; i++) {
        if (input_of(scene->keys[i].key) == key && scene->keys[i].name) {
            return scene->keys[i].name;
        }
    }
    return NULL;
}

void add_owned_keys(struct key_row *row, const struct scene *scene)
{
    /* Each key once, with its first name, in the game's order. */
    int keys[INPUT_COUNT];
    size_t count = 0;
    const char *names[INPUT_COUNT] = {0};
    for (size_t i = 0; i < scene->key_count; i++) {
        const int key = input_of(scene->keys[i].key);
        if (!names[key] && scene->keys[i].name && key != INPUT_MIDDLE_CLICK) {
            names[key] = scene->keys[i].name;
            keys[count++] = key;
        }
    }
    for (size_t first = 0; first < count; first++) {
        const char *name = names[keys[first]];
        int group[INPUT_COUNT];
        size_t size = 0;
        for (size_t i = first; name && i < count; i++) {
            if (names[keys[i]] && strcmp(names[keys[i]], name) == 0) {
                names[keys[i]] = NULL;
                group[size++] = keys[i];
            }
        }
        if (size > 0) {
            key_row_add_group(row, group, size, name);
        }
    }
}

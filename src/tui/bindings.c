#include "tui/bindings.h"

#include "util/memory.h"

#define SPARE_KEYS "123456789abcdegimopvwxyz"

_Static_assert(sizeof SPARE_KEYS > SCENE_ACTION_LIMIT, "every action finds a spare key");

int usual_key(int key)
{
    switch (key) {
    case 'h':
        return INPUT_LEFT;
    case 'j':
        return INPUT_DOWN;
    case 'k':
        return INPUT_UP;
    case 'l':
        return INPUT_RIGHT;
    case ' ':
        return INPUT_ENTER;
    case CONTROL('r'):
        return HOST_KEY_REDO;
    default:
        return key;
    }
}

int lines_to_go(int key, int height)
{
    switch (key) {
    case INPUT_UP:
        return -1;
    case INPUT_DOWN:
        return 1;
    case INPUT_PAGE_UP:
        return -larger(1, height);
    case INPUT_PAGE_DOWN:
        return larger(1, height);
    default:
        return 0;
    }
}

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

void bind_actions(const struct scene *scene, char keys[SCENE_ACTION_LIMIT])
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

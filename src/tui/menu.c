#include "tui/menu_state.h"

#include "host/random.h"
#include "tui/bindings.h"
#include "util/memory.h"

#include <stdlib.h>

struct menu *menu_create(const struct catalog *catalog, const struct session_settings *settings)
{
    struct menu *menu = allocate(1, sizeof *menu);
    menu->catalog = catalog;
    menu->settings = *settings;
    menu->arguments = allocate(catalog->count, sizeof *menu->arguments);
    return menu;
}

void menu_destroy(struct menu *menu)
{
    for (size_t i = 0; i < menu->catalog->count; i++) {
        field_free(&menu->arguments[i]);
    }
    free(menu->arguments);
    buffer_free(&menu->message);
    free(menu);
}

/* NULL, with a message, if the game does not start. */
static struct session *start_chosen(struct menu *menu)
{
    const struct catalog_entry *entry = &menu->catalog->entries[menu->chosen];
    if (entry->is_broken) {
        buffer_add_text(&menu->message, "This game cannot be loaded.");
        return NULL;
    }
    struct words arguments = {0};
    struct session_settings settings = menu->settings;
    settings.game = entry->name;
    settings.arguments = &arguments;
    struct session *session = NULL;
    struct error error;
    const bool is_split =
        words_split(&arguments, buffer_span(&menu->arguments[menu->chosen].text), &error);
    settings.had_dashes = arguments.count > 0;
    if (is_split && session_open(&session, &settings, &error) == STATUS_OK) {
        menu->settings.seed = random_fresh_seed();
        menu->is_editing = false;
    } else {
        buffer_add_text(&menu->message, error.message);
    }
    words_free(&arguments);
    return session;
}

static int stride_of(const struct menu *menu, int key)
{
    switch (key) {
    case INPUT_HOME:
        return -menu->chosen;
    case INPUT_END:
        return (int)menu->catalog->count;
    default:
        return lines_to_go(key, menu->list.height);
    }
}

/* Returns whether to start the game: a click chooses one, and another click starts it. */
static bool take_click(struct menu *menu, struct point at)
{
    if (!rect_holds(menu->list, at)) {
        return false;
    }
    const int before = menu->chosen;
    menu->chosen = menu->first_listed + at.y - menu->list.top;
    menu->is_editing = false;
    return menu->chosen == before;
}

/* Returns whether to start the game. */
static bool take_event(struct menu *menu, struct event event)
{
    const int key = menu->is_editing ? event.key : usual_key(event.key);
    struct field *arguments = &menu->arguments[menu->chosen];
    if (key == INPUT_LEFT_CLICK) {
        return take_click(menu, event.at);
    }
    if (menu->is_editing) {
        field_take_key(arguments, key);
        menu->is_editing = key != INPUT_ESCAPE && key != '\t';
    } else if (key == MENU_KEY_ARGUMENTS || key == '\t') {
        menu->is_editing = true;
    } else {
        menu->chosen = clamp(menu->chosen + stride_of(menu, key), 0, (int)menu->catalog->count - 1);
    }
    return key == INPUT_ENTER;
}

struct session *menu_choose(struct menu *menu, struct screen *screen)
{
    struct session *session = NULL;
    while (!session) {
        const struct event event = screen_next_event(screen, menu_draw, menu);
        if (event.key == INPUT_CLOSED || (event.key == HOST_KEY_QUIT && !menu->is_editing)) {
            break;
        }
        buffer_clear(&menu->message);
        session = take_event(menu, event) ? start_chosen(menu) : NULL;
    }
    return session;
}

/* From the top down: the games, the chosen one's arguments and what they may be, and the keys. */
#include "tui/menu.h"

#include "host/random.h"
#include "tui/bindings.h"
#include "tui/widgets.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

#define MENU_KEY_ARGUMENTS 'a'
#define MENU_WIDTH 80
#define NAME_WIDTH_LIMIT 20
#define MARK_WIDTH 2

struct menu {
    const struct catalog *catalog;
    struct session_settings settings;
    int chosen;
    struct field *arguments; /* One for each game. */
    bool is_editing;
    struct buffer message; /* Why the last start failed. */

    /* As last drawn. */
    struct rect list;
    int first_listed;
};

static int name_width(const struct catalog *catalog)
{
    int width = 0;
    for (size_t i = 0; i < catalog->count; i++) {
        width = larger(width, text_width(span_of(catalog->entries[i].name)));
    }
    return smaller(width, NAME_WIDTH_LIMIT);
}

static void draw_entry(const struct canvas *canvas, struct rect line, int names,
                       const struct catalog_entry *entry, bool is_chosen)
{
    const enum role name_role = entry->is_broken ? ROLE_QUIET : ROLE_STRONG;
    const enum role text_role = entry->is_broken ? ROLE_QUIET : ROLE_TEXT;
    const struct look name_look = canvas_look(canvas, is_chosen ? ROLE_ACCENT : name_role);
    struct look text_look = canvas_look(canvas, is_chosen ? ROLE_ACCENT : text_role);
    text_look.emphasis &= ~(unsigned)LOOK_BOLD;
    const int indent = MARK_WIDTH + names + 2;
    canvas_fill(canvas, line, text_look, " ");
    canvas_put(canvas, (struct point){line.top, line.left}, 1, name_look,
               span_of(is_chosen ? ">" : ""));
    canvas_put(canvas, (struct point){line.top, line.left + MARK_WIDTH}, names, name_look,
               span_of(entry->name));
    canvas_put(canvas, (struct point){line.top, line.left + indent}, line.width - indent, text_look,
               span_of(entry->is_broken ? "(broken)" : entry->text));
}

/* Takes at most half of `area`. */
static void draw_list(struct canvas *canvas, struct menu *menu, struct rect area)
{
    const int count = (int)menu->catalog->count;
    const int names = name_width(menu->catalog);
    area.height = clamp(area.height / 2, 1, count);
    menu->list = area;
    menu->first_listed = clamp(menu->first_listed, menu->chosen - area.height + 1, menu->chosen);
    menu->first_listed = clamp(menu->first_listed, 0, count - area.height);
    for (int i = 0; i < area.height; i++) {
        const int index = menu->first_listed + i;
        draw_entry(canvas, (struct rect){area.top + i, area.left, 1, area.width}, names,
                   &menu->catalog->entries[index], index == menu->chosen);
    }
    canvas->caret = (struct point){area.top + menu->chosen - menu->first_listed, area.left};
}

static void draw_arguments(struct canvas *canvas, const struct menu *menu, struct rect area)
{
    const struct field *field = &menu->arguments[menu->chosen];
    const int left = canvas_write(canvas, (struct point){area.top, area.left + MARK_WIDTH},
                                  ROLE_STRONG, "Arguments: ");
    const struct rect box = {area.top, left, 1, area.left + area.width - left};
    if (menu->is_editing) {
        draw_field(canvas, box, ROLE_BAR, field);
        return;
    }
    const bool is_empty = field->text.length == 0;
    draw_paragraph(canvas, box, is_empty ? ROLE_QUIET : ROLE_TEXT, ALIGN_LEFT,
                   is_empty ? span_of("none") : buffer_span(&field->text));
    canvas_add_button(canvas, (struct rect){area.top, area.left, 1, area.width},
                      MENU_KEY_ARGUMENTS);
}

static void draw_details(struct canvas *canvas, const struct menu *menu, struct rect area)
{
    const struct catalog_entry *entry = &menu->catalog->entries[menu->chosen];
    if (entry->is_broken) {
        draw_paragraph(canvas, area, ROLE_TEXT, ALIGN_LEFT, span_of(entry->text));
    } else if (area.height > 0 && (entry->options[0] || menu->is_editing ||
                                   menu->arguments[menu->chosen].text.length > 0)) {
        draw_arguments(canvas, menu, area);
        area.top += 2;
        area.height -= 2;
        draw_paragraph(canvas, area, ROLE_TEXT, ALIGN_LEFT, span_of(entry->options));
    }
}

static struct key_row keys_of(const struct menu *menu)
{
    struct key_row keys = {0};
    if (menu->is_editing) {
        key_row_add(&keys, INPUT_ENTER, "play");
        key_row_add(&keys, INPUT_ESCAPE, "back to the list");
        return keys;
    }
    key_row_add_arrows(&keys, "choose");
    key_row_add(&keys, INPUT_ENTER, "play");
    if (menu->catalog->entries[menu->chosen].options[0]) {
        key_row_add(&keys, MENU_KEY_ARGUMENTS, "arguments");
    }
    key_row_add(&keys, HOST_KEY_QUIT, "quit");
    return keys;
}

static void draw_heading(const struct canvas *canvas, const struct menu *menu)
{
    char position[32];
    const int length =
        snprintf(position, sizeof position, "%d of %zu ", menu->chosen + 1, menu->catalog->count);
    const int left = draw_title_bar(canvas, ROLE_BAR, "gamehost") + 1;
    const int end = canvas_write(canvas, (struct point){0, left}, ROLE_BAR, "Choose a game  ");
    canvas_write(canvas, (struct point){0, larger(end, canvas->width - length)}, ROLE_BAR,
                 position);
}

static void draw(struct canvas *canvas, void *context)
{
    struct menu *menu = context;
    const struct key_row keys = keys_of(menu);
    const struct span message = buffer_span(&menu->message);
    const int width = smaller(MENU_WIDTH, canvas->width);
    const int left = (canvas->width - width) / 2;
    const int keys_top = canvas->height - key_row_height(canvas, &keys);
    const int message_height = text_height(message, width);
    const int message_top = keys_top - 1 - message_height;
    draw_heading(canvas, menu);
    draw_list(canvas, menu, (struct rect){2, left, keys_top - 3, width});
    const int list_end = menu->list.top + menu->list.height;
    draw_details(canvas, menu,
                 (struct rect){list_end + 1, left, message_top - list_end - 1, width});
    draw_paragraph(canvas,
                   (struct rect){larger(list_end, message_top), left, message_height, width},
                   ROLE_STRONG, ALIGN_CENTRE, message);
    if (keys_top >= list_end) {
        draw_key_row(canvas, keys_top, &keys);
    }
}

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

struct session *menu_choose(struct menu *menu, struct window *window)
{
    struct session *session = NULL;
    while (!session) {
        const struct event event = window_next_event(window, draw, menu);
        if (event.key == INPUT_CLOSED || (event.key == HOST_KEY_QUIT && !menu->is_editing)) {
            break;
        }
        buffer_clear(&menu->message);
        session = take_event(menu, event) ? start_chosen(menu) : NULL;
    }
    return session;
}

struct buffer *menu_message(struct menu *menu)
{
    return &menu->message;
}

/* From the top down: "Continue" and the games, what the chosen one offers, and the keys. */
#include "play/tui/menu.h"

#include "host/plugin.h"
#include "host/random.h"
#include "play/tui/best_times.h"
#include "play/tui/choices.h"
#include "play/tui/frame.h"
#include "play/tui/keys.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

#define MENU_KEY_ARGUMENTS 'a'
#define MENU_KEY_BEST_TIMES 'b'
#define MENU_WIDTH 80
#define INDENT 2

enum menu_focus {
    FOCUS_GAMES,
    FOCUS_CHOICES,
    FOCUS_ARGUMENTS
};

struct menu {
    const struct catalog *catalog;
    struct session_settings settings;
    struct list games;
    int first_game; /* 1 if "Continue" stands before it. */
    struct choices choices;
    struct field *arguments; /* One for each game. */
    enum menu_focus focus;
    struct buffer message;
};

/* NULL for "Continue". */
static const struct catalog_entry *chosen_game(const struct menu *menu)
{
    const int index = menu->games.chosen - menu->first_game;
    return index < 0 ? NULL : &menu->catalog->entries[index];
}

static struct field *chosen_arguments(const struct menu *menu)
{
    return &menu->arguments[menu->games.chosen - menu->first_game];
}

static bool has_choices(const struct menu *menu)
{
    return list_count(&menu->choices.list) > 1;
}

static void load_choices(struct menu *menu)
{
    const struct catalog_entry *game = chosen_game(menu);
    struct list *list = &menu->choices.list;
    if (game) {
        choices_of_game(&menu->choices, game, buffer_string(&chosen_arguments(menu)->text));
    } else {
        choices_to_continue(&menu->choices, menu->catalog);
    }
    list->chosen = game ? clamp(list->chosen, 0, list_count(list) - 1) : 0;
    menu->focus = has_choices(menu) ? menu->focus : FOCUS_GAMES;
}

/* Any window may have saved or finished a game meanwhile. The chosen entry stays chosen. */
static void load_games(struct menu *menu)
{
    const int index = list_count(&menu->games) > 0 ? menu->games.chosen - menu->first_game : -1;
    struct choices saved = {0};
    choices_to_continue(&saved, menu->catalog);
    list_clear(&menu->games);
    if (list_count(&saved.list) > 0) {
        char *text = format_string("%s: %s", saved.list.names.items[0], saved.list.texts.items[0]);
        list_add(&menu->games, "Continue", text);
        free(text);
    }
    choices_free(&saved);
    menu->first_game = list_count(&menu->games);
    menu->games.chosen = larger(0, index + menu->first_game);
    for (size_t i = 0; i < menu->catalog->count; i++) {
        const struct catalog_entry *game = &menu->catalog->entries[i];
        list_add(&menu->games, game->name, game->is_broken ? "(broken)" : game->text);
    }
    menu->focus = index < 0 ? FOCUS_GAMES : menu->focus;
    load_choices(menu);
}

static void draw_arguments(struct canvas *canvas, const struct menu *menu, struct rect place)
{
    const int left = canvas_write(canvas, (struct point){place.top, place.left + INDENT},
                                  ROLE_STRONG, "Arguments: ");
    draw_field(canvas, (struct rect){place.top, left, 1, place.left + place.width - left}, ROLE_BAR,
               chosen_arguments(menu));
    place.top += 2;
    place.height -= 2;
    draw_paragraph(canvas, place, ROLE_TEXT, ALIGN_LEFT, span_of(chosen_game(menu)->options));
}

static void draw_details(struct canvas *canvas, struct menu *menu, struct rect place)
{
    const struct catalog_entry *game = chosen_game(menu);
    struct list *list = &menu->choices.list;
    list->place = (struct rect){0};
    if (game && game->is_broken) {
        draw_paragraph(canvas, place, ROLE_TEXT, ALIGN_LEFT, span_of(game->text));
    } else if (menu->focus == FOCUS_ARGUMENTS) {
        draw_arguments(canvas, menu, place);
    } else if (has_choices(menu) || (game && list->texts.items[0][0])) {
        place.left += INDENT;
        place.width -= INDENT;
        list_draw(canvas, place, list, menu->focus == FOCUS_CHOICES ? LIST_FOCUSED : LIST_UNMARKED);
    }
}

/* The choice that Enter would start, or a blank one. */
static struct choice pointed_at(const struct menu *menu)
{
    const struct choice *choice = choices_chosen(&menu->choices);
    const enum menu_focus focus = has_choices(menu) ? FOCUS_CHOICES : FOCUS_GAMES;
    return choice && menu->focus == focus ? *choice : (struct choice){0};
}

static void add_keys(struct key_row *keys, const struct menu *menu)
{
    if (menu->focus == FOCUS_ARGUMENTS) {
        key_row_add(keys, INPUT_ENTER, "play");
        key_row_add(keys, INPUT_ESCAPE, "back to the list");
        return;
    }
    key_row_add_arrows(keys, "choose");
    key_row_add(keys, INPUT_ENTER,
                menu->focus == FOCUS_GAMES && has_choices(menu) ? "open" : "play");
    if (pointed_at(menu).resume) {
        key_row_add(keys, INPUT_DELETE, "discard");
    }
    if (pointed_at(menu).has_best_times) {
        key_row_add(keys, MENU_KEY_BEST_TIMES, "best times");
    }
    if (chosen_game(menu) && chosen_game(menu)->options[0]) {
        key_row_add(keys, MENU_KEY_ARGUMENTS, "arguments");
    }
    if (menu->focus == FOCUS_CHOICES) {
        key_row_add(keys, INPUT_ESCAPE, "back");
    }
    key_row_add(keys, HOST_KEY_QUIT, "quit");
}

static void draw(struct canvas *canvas, void *context)
{
    struct menu *menu = context;
    struct frame frame = {.bar = ROLE_BAR,
                          .title = "gamehost",
                          .status = "Choose a game",
                          .message = buffer_span(&menu->message)};
    snprintf(frame.counters, sizeof frame.counters, "%d of %d ", menu->games.chosen + 1,
             list_count(&menu->games));
    add_keys(&frame.host_keys, menu);
    frame.fewest_keys = frame.host_keys;
    const struct rect room = frame_draw_top(canvas, &frame);
    const int width = smaller(MENU_WIDTH, room.width);
    struct rect place = {room.top + 1, (room.width - width) / 2, larger(1, room.height / 2), width};
    const enum list_mark mark = menu->focus == FOCUS_GAMES ? LIST_FOCUSED : LIST_MARKED;
    place.top = list_draw(canvas, place, &menu->games, mark) + 1;
    place.height = room.top + room.height - place.top;
    draw_details(canvas, menu, place);
    frame_draw_bottom(canvas, &frame, place.top - 1);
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
    list_free(&menu->games);
    choices_free(&menu->choices);
    buffer_free(&menu->message);
    free(menu);
}

/* The settings for the chosen row, which point into `arguments`. */
static bool get_settings(struct menu *menu, struct session_settings *settings,
                         struct words *arguments, struct error *error)
{
    const struct choice *choice = choices_chosen(&menu->choices);
    if (!choice) {
        return FAIL(error, "That game is now open in another window.");
    }
    const bool is_typed = menu->focus == FOCUS_ARGUMENTS;
    const bool ok = words_split(
        arguments,
        is_typed ? buffer_span(&chosen_arguments(menu)->text) : span_of(choice->arguments), error);
    *settings = menu->settings;
    settings->game = choice->game;
    settings->resume = choice->resume;
    settings->arguments = arguments;
    settings->had_dashes = arguments->count > 0;
    return ok;
}

/* NULL, with a message, if the game does not start. */
static struct session *start_chosen(struct menu *menu)
{
    if (chosen_game(menu) && chosen_game(menu)->is_broken) {
        buffer_add_text(&menu->message, "This game cannot be loaded.");
        return NULL;
    }
    struct words arguments = {0};
    struct session_settings settings;
    struct session *session = NULL;
    struct error error;
    if (!get_settings(menu, &settings, &arguments, &error) ||
        session_open(&session, &settings, &error) != STATUS_OK) {
        buffer_add_text(&menu->message, error.message);
        if (pointed_at(menu).is_saved_program) {
            buffer_add_text(
                &menu->message,
                "\nIf the program reads files, continue it in the folder where it began.");
        }
    } else {
        menu->settings.seed = random_fresh_seed();
    }
    if (session && menu->focus == FOCUS_ARGUMENTS) {
        /* Typed arguments come back as the last row. */
        menu->choices.list.chosen = arguments.count > 0 ? PRESET_LIMIT : 0;
        menu->focus = FOCUS_CHOICES;
    }
    words_free(&arguments);
    return session;
}

static void show_best_times(struct menu *menu, struct window *window)
{
    struct words arguments = {0};
    struct session_settings settings;
    struct error unused;
    const struct list *list = &menu->choices.list;
    if (get_settings(menu, &settings, &arguments, &unused)) {
        best_times_show(window, &settings,
                        has_choices(menu) ? list->names.items[list->chosen] : "");
    }
    words_free(&arguments);
}

/* Returns whether to start the game. */
static bool take_games_event(struct menu *menu, struct event event)
{
    const int before = menu->games.chosen;
    const bool is_picked = list_take_event(&menu->games, event);
    const bool opens = is_picked || usual_key(event.key) == INPUT_RIGHT;
    if (menu->games.chosen != before) {
        menu->choices.list.chosen = 0;
        load_choices(menu);
    }
    menu->focus = opens && has_choices(menu) ? FOCUS_CHOICES : FOCUS_GAMES;
    return is_picked && !has_choices(menu);
}

/* Returns whether to start the game. */
static bool take_event(struct menu *menu, struct event event)
{
    const int key = event.key;
    if (list_is_clicked(&menu->games, event)) {
        return take_games_event(menu, event);
    }
    if (menu->focus == FOCUS_ARGUMENTS) {
        field_take_key(chosen_arguments(menu), key);
        if (key == INPUT_ESCAPE || key == '\t') {
            menu->focus = FOCUS_GAMES;
            load_choices(menu);
        }
        return key == INPUT_ENTER;
    }
    if ((key == MENU_KEY_ARGUMENTS || key == '\t') && chosen_game(menu)) {
        menu->focus = FOCUS_ARGUMENTS;
        return false;
    }
    if (menu->focus == FOCUS_GAMES && !list_is_clicked(&menu->choices.list, event)) {
        return take_games_event(menu, event);
    }
    const bool had_focus = menu->focus == FOCUS_CHOICES || !has_choices(menu);
    const bool goes_back = key == INPUT_ESCAPE || usual_key(key) == INPUT_LEFT;
    menu->focus = goes_back || !has_choices(menu) ? FOCUS_GAMES : FOCUS_CHOICES;
    return list_take_event(&menu->choices.list, event) && had_focus;
}

/* As in a game, a key that loses something is pressed twice. Returns whether it was the first. */
static bool discard_chosen(struct menu *menu, bool is_confirmed)
{
    if (is_confirmed) {
        discard_saved_game(pointed_at(menu).resume);
        load_games(menu);
    } else {
        buffer_add_text(&menu->message, "Press Del again to discard this game.");
    }
    return !is_confirmed;
}

struct session *menu_choose(struct menu *menu, struct window *window)
{
    struct session *session = NULL;
    bool has_asked = false;
    load_games(menu);
    while (!session) {
        const struct event event = window_next_event(window, draw, menu);
        if (event.key == INPUT_CLOSED ||
            (event.key == HOST_KEY_QUIT && menu->focus != FOCUS_ARGUMENTS)) {
            break;
        }
        const bool is_confirmed = has_asked;
        has_asked = false;
        buffer_clear(&menu->message);
        if (event.key == MENU_KEY_BEST_TIMES && pointed_at(menu).has_best_times) {
            show_best_times(menu, window);
        } else if (event.key == INPUT_DELETE && pointed_at(menu).resume) {
            has_asked = discard_chosen(menu, is_confirmed);
        } else if (take_event(menu, event)) {
            session = start_chosen(menu);
        }
    }
    return session;
}

struct buffer *menu_message(struct menu *menu)
{
    return &menu->message;
}

/* The menu of games, and the pages that it leads to. */
#include "play/tui/tui.h"

#include "host/plugin.h"
#include "host/random.h"
#include "play/state_folder.h"
#include "play/tui/game_area.h"
#include "play/tui/game_screen.h"
#include "transcript/reader.h"
#include "util/file.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Watching a recorded game, move by move. Nothing is recorded, saved or scored. */

#define SECONDS_A_MOVE 0.5

struct watch {
    struct game_area area;
    struct words lines;
    size_t done;
    bool is_running;
};

/* A game in real time goes by its beat, and the keys between two beats take no time to speak of. */
static double seconds_to_next_move(const struct watch *watch)
{
    const int beat = watch->area.scene.beat_milliseconds;
    if (beat == 0) {
        return SECONDS_A_MOVE;
    }
    const struct span next = span_of(watch->lines.items[watch->done]);
    return (game_is_beat(session_game(watch->area.session), next) ? beat : 1) / 1000.0;
}

static void draw_watch(struct canvas *canvas, void *context)
{
    static const int steps[] = {INPUT_LEFT, INPUT_RIGHT};
    struct watch *watch = context;
    struct frame frame = {0};
    game_area_describe(&watch->area, &frame);
    snprintf(frame.counters, sizeof frame.counters, "Move %zu of %zu ", watch->done,
             watch->lines.count);
    key_row_add(&frame.host_keys, INPUT_ENTER, watch->is_running ? "stop" : "play");
    key_row_add_group(&frame.host_keys, steps, COUNT_OF(steps), "step");
    key_row_add(&frame.host_keys, INPUT_HOME, "start");
    key_row_add(&frame.host_keys, INPUT_END, "end");
    key_row_add(&frame.host_keys, INPUT_ESCAPE, "back");
    key_row_add(&frame.fewest_keys, INPUT_ESCAPE, "back");
    canvas->lifetime = watch->is_running ? seconds_to_next_move(watch) : 0;
    const struct rect place = frame_draw_top(canvas, &frame);
    frame_draw_bottom(canvas, &frame, game_area_draw(canvas, place, &watch->area, false));
}

/* Only the last move is looked at, since a view may cost far more than a move. */
static bool go_to_move(struct watch *watch, size_t count, struct error *error)
{
    struct game_area *area = &watch->area;
    if (count < watch->done) {
        if (session_new_game(area->session, session_seed(area->session), error) != STEP_DONE) {
            return false;
        }
        game_area_begin(area);
        watch->done = 0;
    }
    for (; watch->done < count; watch->done++) {
        const char *line = watch->lines.items[watch->done];
        const bool is_last = watch->done + 1 == count;
        if (session_is_over(area->session)) {
            return FAIL(error, "the game has changed since this was recorded");
        }
        if (is_last) {
            game_area_refresh(area);
            cursor_go_to_move(&area->cursor, &area->scene, line);
        }
        if (session_play(area->session, span_of(line), error) != STEP_DONE) {
            return false;
        }
        game_area_add_text(area, span_of(line));
    }
    game_area_refresh(area);
    return true;
}

static size_t goal_of(const struct watch *watch, int key)
{
    switch (key) {
    case INPUT_HOME:
        return 0;
    case INPUT_END:
        return watch->lines.count;
    case INPUT_LEFT:
        return watch->done - (watch->done > 0);
    case INPUT_RIGHT:
    case INPUT_TIME:
        return watch->done + (watch->done < watch->lines.count);
    case INPUT_ENTER:
        return watch->done < watch->lines.count ? watch->done : 0;
    default:
        return watch->done;
    }
}

static bool run_watch(struct watch *watch, struct window *window, struct error *error)
{
    game_area_begin(&watch->area);
    for (;;) {
        const int key = usual_key(window_next_event(window, draw_watch, watch).key);
        if (closes_page(key)) {
            return true;
        }
        if (!go_to_move(watch, goal_of(watch, key), error)) {
            return false;
        }
        if (key == INPUT_UP || key == INPUT_DOWN) {
            game_area_take_key(&watch->area, key);
        }
        const bool goes_on = key == INPUT_TIME || (key == INPUT_ENTER && !watch->is_running);
        watch->is_running = goes_on && watch->done < watch->lines.count;
    }
}

static bool watch_game(struct window *window, struct session_settings settings,
                       const struct transcript *transcript, struct error *error)
{
    struct watch watch = {0};
    const struct setup setup = transcript_setup(transcript);
    settings.arguments = setup.arguments;
    settings.seed = setup.seed;
    settings.given = setup.given;
    if (session_open(&watch.area.session, &settings, error) != STATUS_OK) {
        return false;
    }
    for (struct span rest = buffer_span(&transcript->input); rest.length > 0;) {
        words_add(&watch.lines, span_take(&rest, '\n'));
    }
    const bool ok = run_watch(&watch, window, error);
    session_close(watch.area.session);
    game_area_free(&watch.area);
    words_free(&watch.lines);
    return ok;
}

/* `settings` names the game. Returns when the player leaves; false if it cannot be shown. */
static bool watch_file(struct window *window, const struct session_settings *settings,
                       const char *path, struct error *error)
{
    SCOPED(contents) contents = {0};
    SCOPED(transcript) transcript = {0};
    bool ok = contents_load(&contents, path, TRANSCRIPT_SIZE_LIMIT, error);
    struct reader reader = reader_of(contents.bytes);
    ok = ok && reader_last(&reader, &transcript, error) &&
         watch_game(window, *settings, &transcript, error);
    if (!ok) {
        set_error(error, "%s: %s", path, error->message);
    }
    return ok;
}

/* A preset's best games, from which each of those games can be watched */

#define BEST_GAMES_WIDTH 34

struct best_games {
    const char *game;
    char *heading;
    struct list list;
    struct buffer message;
};

static void draw_best_games(struct canvas *canvas, void *context)
{
    struct best_games *page = context;
    struct frame frame = {.bar = ROLE_BAR,
                          .title = page->game,
                          .status = page->heading,
                          .message = buffer_span(&page->message)};
    key_row_add_arrows(&frame.host_keys, "choose");
    key_row_add(&frame.host_keys, INPUT_ENTER, "watch");
    key_row_add(&frame.host_keys, INPUT_ESCAPE, "back");
    key_row_add(&frame.fewest_keys, INPUT_ESCAPE, "back");
    const struct rect place = frame_draw_top(canvas, &frame);
    const struct rect column =
        centred_column(canvas, place.top + 1, place.height - 1, BEST_GAMES_WIDTH);
    frame_draw_bottom(canvas, &frame, list_draw(canvas, column, &page->list, LIST_FOCUSED));
}

static void list_best_games(struct list *list, const struct scores *scores)
{
    for (size_t i = 0; i < scores->best_count; i++) {
        const struct best_game *best = &scores->best[i];
        SCOPED_FREE char *name =
            scores->are_by_score
                ? format_string("%zu. %8" PRId64, i + 1, best->score)
                : format_string("%zu. %8s", i + 1, format_exact_time(best->milliseconds).text);
        list_add(list, name, format_date(best->date).text);
    }
}

/* `settings` names the game and its arguments, and `name` is the preset's, or empty. Returns when
 * the player closes the page. */
static void run_best_games(struct window *window, const struct session_settings *settings,
                           const char *name)
{
    SCOPED(scores) scores = scores_read(settings->game, settings->arguments);
    struct best_games page = {.game = settings->game,
                              .heading = format_string("Best %s%s%s",
                                                       scores.are_by_score ? "scores" : "times",
                                                       name[0] ? ": " : "", name)};
    list_best_games(&page.list, &scores);
    for (;;) {
        const struct event event = window_next_event(window, draw_best_games, &page);
        if (closes_page(event.key)) {
            break;
        }
        struct error error;
        buffer_clear(&page.message);
        if (list_take_event(&page.list, event) &&
            !watch_file(window, settings, scores.best[page.list.chosen].transcript, &error)) {
            buffer_add_text(&page.message, error.message);
        }
    }
    buffer_free(&page.message);
    list_free(&page.list);
    free(page.heading);
}

/* What an entry offers: a game's presets with their scores, or the games that can be continued */

struct choice {
    char *game;             /* A name or a file. */
    char *arguments;        /* Quoted as in a shell. */
    char *resume;           /* The saved game, or NULL. */
    const char *best_label; /* "best times" or "best scores"; NULL if there are none. */
    bool is_saved_program;
};

/* A zeroed struct offers nothing. */
struct choices {
    struct list list;
    struct choice *items; /* One for each row. */
    size_t capacity;
};

static void clear_choices(struct choices *choices)
{
    for (int i = 0; i < list_count(&choices->list); i++) {
        free(choices->items[i].game);
        free(choices->items[i].arguments);
        free(choices->items[i].resume);
    }
    list_clear(&choices->list);
}

static void add_choice(struct choices *choices, const char *name, const char *text,
                       struct choice choice)
{
    const size_t count = choices->list.names.count;
    choices->items = grow(choices->items, &choices->capacity, count + 1, sizeof choice);
    choices->items[count] = choice;
    list_add(&choices->list, name, text);
}

static void describe_scores(struct buffer *out, const struct scores *scores)
{
    if (scores->played == 0) {
        return;
    }
    if (scores->are_by_score && scores->won == 0) {
        buffer_print(out, "played %" PRIu64, scores->played);
    } else {
        buffer_print(out, "won %" PRIu64 " of %" PRIu64, scores->won, scores->played);
    }
    if (scores->won > 0) {
        buffer_print(out, ", streak %" PRIu64 " (longest %" PRIu64 ")", scores->streak,
                     scores->longest_streak);
    }
    if (scores->are_by_score) {
        buffer_print(out, ", best %" PRId64, scores->best[0].score);
    } else if (scores->best_count > 0) {
        buffer_print(out, ", best %s", format_exact_time(scores->best[0].milliseconds).text);
    }
}

static void add_preset(struct choices *choices, const char *game, const char *name,
                       const char *arguments)
{
    SCOPED(words) words = {0};
    struct error unused;
    SCOPED(scores) scores = words_split(&words, span_of(arguments), &unused)
                                ? scores_read(game, &words)
                                : (struct scores){0};
    SCOPED(buffer) text = {0};
    const char *label = scores.are_by_score ? "best scores" : "best times";
    describe_scores(&text, &scores);
    add_choice(choices, name, buffer_string(&text),
               (struct choice){.game = copy_string(game),
                               .arguments = copy_string(arguments),
                               .best_label = scores.best_count > 0 ? label : NULL});
}

/* A game also gets a row for `typed` arguments, or if it has no presets. */
static void offer_presets(struct choices *choices, const struct catalog_entry *game,
                          const char *typed)
{
    clear_choices(choices);
    for (size_t i = 0; i < game->preset_names.count; i++) {
        add_preset(choices, game->name, game->preset_names.items[i],
                   game->preset_arguments.items[i]);
    }
    if (game->preset_names.count == 0) {
        add_preset(choices, game->name, "New game", "");
    }
    if (typed[0]) {
        add_preset(choices, game->name, typed, typed);
    }
}

static bool spells(const char *quoted, const struct words *arguments)
{
    SCOPED(words) words = {0};
    struct error unused;
    bool is_same = words_split(&words, span_of(quoted), &unused) && words.count == arguments->count;
    for (size_t i = 0; is_same && i < words.count; i++) {
        is_same = strcmp(words.items[i], arguments->items[i]) == 0;
    }
    return is_same;
}

/* "mines, expert", or else the game with its arguments. */
static void name_saved_game(struct buffer *out, const char *game, const struct words *arguments,
                            const struct catalog *catalog)
{
    char *name = search_name_of(game);
    buffer_add_text(out, name);
    free(name);
    for (size_t i = 0; i < catalog->count; i++) {
        const struct catalog_entry *entry = &catalog->entries[i];
        for (size_t j = 0; strcmp(entry->name, game) == 0 && j < entry->preset_names.count; j++) {
            if (spells(entry->preset_arguments.items[j], arguments)) {
                buffer_print(out, ", %s", entry->preset_names.items[j]);
                return;
            }
        }
    }
    add_quoted_words(out, arguments);
}

static void offer_saved_games(struct choices *choices, const struct catalog *catalog)
{
    clear_choices(choices);
    SCOPED(unfinished_games) games = unfinished_games_list();
    for (size_t i = 0; i < games.count; i++) {
        const struct unfinished_game *saved = &games.items[i];
        SCOPED(buffer) name = {0};
        char *game = search_find_again(catalog->folders, saved->game);
        name_saved_game(&name, game, &saved->arguments, catalog);
        SCOPED_FREE char *text = format_string("%" PRIu64 " move%s in %s, on %s",
                                               saved->progress.moves, plural(saved->progress.moves),
                                               format_time(saved->progress.milliseconds).text,
                                               format_date(saved->last_played.tv_sec).text);
        add_choice(choices, buffer_string(&name), text,
                   (struct choice){.game = game,
                                   .arguments = copy_string(""),
                                   .resume = copy_string(saved->transcript),
                                   .is_saved_program =
                                       !span_ends_with(span_of(saved->game), PLUGIN_SUFFIX)});
    }
}

static void free_choices(struct choices *choices)
{
    clear_choices(choices);
    list_free(&choices->list);
    free(choices->items);
}

/* NULL if nothing is offered. */
static const struct choice *current_choice(const struct choices *choices)
{
    const struct list *list = &choices->list;
    return list->chosen < list_count(list) ? &choices->items[list->chosen] : NULL;
}

/* Removes a choice's saved game for good, unless another window has it. */
static void discard_saved_game(const char *transcript)
{
    /* Listed afresh, since another window may have taken it meanwhile. */
    SCOPED(unfinished_games) games = unfinished_games_list();
    for (size_t i = 0; i < games.count; i++) {
        if (strcmp(games.items[i].transcript, transcript) == 0) {
            unfinished_game_remove(transcript);
        }
    }
}

/* The menu. From the top down: "Continue" and the games, what the chosen one offers, the keys. */

#define MENU_KEY_ARGUMENTS 'a'
#define MENU_KEY_BEST_GAMES 'b'
#define MENU_WIDTH 80
#define INDENT 2

enum menu_focus {
    FOCUS_GAMES,
    FOCUS_CHOICES,
    FOCUS_ARGUMENTS
};

struct menu {
    struct catalog catalog;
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
    return index < 0 ? NULL : &menu->catalog.entries[index];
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
        offer_presets(&menu->choices, game, buffer_string(&chosen_arguments(menu)->text));
    } else {
        offer_saved_games(&menu->choices, &menu->catalog);
    }
    list->chosen = game ? clamp(list->chosen, 0, list_count(list) - 1) : 0;
    menu->focus = has_choices(menu) ? menu->focus : FOCUS_GAMES;
}

/* Any window may have saved or finished a game meanwhile. The chosen entry stays chosen. */
static void load_games(struct menu *menu)
{
    const int index = list_count(&menu->games) > 0 ? menu->games.chosen - menu->first_game : -1;
    struct choices saved = {0};
    offer_saved_games(&saved, &menu->catalog);
    list_clear(&menu->games);
    if (list_count(&saved.list) > 0) {
        SCOPED_FREE char *text =
            format_string("%s: %s", saved.list.names.items[0], saved.list.texts.items[0]);
        list_add(&menu->games, "Continue", text);
    }
    free_choices(&saved);
    menu->first_game = list_count(&menu->games);
    menu->games.chosen = larger(0, index + menu->first_game);
    for (size_t i = 0; i < menu->catalog.count; i++) {
        const struct catalog_entry *game = &menu->catalog.entries[i];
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
    const struct choice *choice = current_choice(&menu->choices);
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
    if (pointed_at(menu).best_label) {
        key_row_add(keys, MENU_KEY_BEST_GAMES, pointed_at(menu).best_label);
    }
    if (chosen_game(menu) && chosen_game(menu)->options[0]) {
        key_row_add(keys, MENU_KEY_ARGUMENTS, "arguments");
    }
    if (menu->focus == FOCUS_CHOICES) {
        key_row_add(keys, INPUT_ESCAPE, "back");
    }
    key_row_add(keys, HOST_KEY_QUIT, "quit");
}

static void draw_menu(struct canvas *canvas, void *context)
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

/* The settings for the chosen row, which point into `arguments`. */
static bool get_settings(struct menu *menu, struct session_settings *settings,
                         struct words *arguments, struct error *error)
{
    const struct choice *choice = current_choice(&menu->choices);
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
    SCOPED(words) arguments = {0};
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
    return session;
}

static void show_best_games(struct menu *menu, struct window *window)
{
    SCOPED(words) arguments = {0};
    struct session_settings settings;
    struct error unused;
    const struct list *list = &menu->choices.list;
    if (get_settings(menu, &settings, &arguments, &unused)) {
        run_best_games(window, &settings, has_choices(menu) ? list->names.items[list->chosen] : "");
    }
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

/* Returns the game that the player started, for the caller to close; or NULL if they quit. */
static struct session *choose_game(struct menu *menu, struct window *window)
{
    struct session *session = NULL;
    bool has_asked = false;
    load_games(menu);
    while (!session) {
        const struct event event = window_next_event(window, draw_menu, menu);
        if (event.key == INPUT_CLOSED ||
            (event.key == HOST_KEY_QUIT && menu->focus != FOCUS_ARGUMENTS)) {
            break;
        }
        const bool is_confirmed = has_asked;
        has_asked = false;
        buffer_clear(&menu->message);
        if (event.key == MENU_KEY_BEST_GAMES && pointed_at(menu).best_label) {
            show_best_games(menu, window);
        } else if (event.key == INPUT_DELETE && pointed_at(menu).resume) {
            has_asked = discard_chosen(menu, is_confirmed);
        } else if (take_event(menu, event)) {
            session = start_chosen(menu);
        }
    }
    return session;
}

static bool play_games(struct menu *menu, struct tui_options options, struct error *error)
{
    struct window *window = window_open(options.color, error);
    if (!window) {
        return false;
    }
    struct game_screen_settings settings = {window, autosave_create(), true, options.is_seed_given};
    struct session *session = choose_game(menu, window);
    while (session && game_screen_play(&settings, session, &menu->message, error)) {
        session_close(session);
        settings.is_seed_known = false;
        session = choose_game(menu, window);
    }
    window_close(window);
    autosave_destroy(settings.autosave);
    if (session) {
        session_close(session);
        return false;
    }
    return true;
}

enum status tui_menu(const struct session_settings *settings, struct tui_options options)
{
    struct menu menu = {.settings = *settings};
    struct error error;
    if (!catalog_load(&menu.catalog, settings->folders, &error)) {
        complain("%s", error.message);
        return STATUS_FAILED;
    }
    enum status status = STATUS_OK;
    menu.arguments = allocate(menu.catalog.count, sizeof *menu.arguments);
    if (menu.catalog.count == 0) {
        complain("no games were found; name their folder with --plugin-dir=DIR");
        status = STATUS_USAGE;
    } else if (!play_games(&menu, options, &error)) {
        complain("%s", error.message);
        status = STATUS_FAILED;
    }
    for (size_t i = 0; i < menu.catalog.count; i++) {
        field_free(&menu.arguments[i]);
    }
    free(menu.arguments);
    list_free(&menu.games);
    free_choices(&menu.choices);
    buffer_free(&menu.message);
    catalog_free(&menu.catalog);
    return status;
}

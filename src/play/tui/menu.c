/* The menu of games, and the pages that it leads to. */
#include "play/tui/tui.h"

#include "host/plugin.h"
#include "host/random.h"
#include "play/tui/game_area.h"
#include "play/tui/game_screen.h"
#include "transcript/reader.h"
#include "util/file.h"

#include <inttypes.h>
#include <stdio.h>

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
    return (game_is_beat(session_game(watch->area.session)->vtable, next) ? beat : 1) / 1000.0;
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
        if (session_new_game(area->session, session_game(area->session)->launch.setup.seed,
                             error) != STEP_DONE) {
            return false;
        }
        game_area_begin(area);
        watch->done = 0;
    }
    for (; watch->done < count; watch->done++) {
        const char *line = watch->lines.items[watch->done];
        if (session_is_over(area->session)) {
            return FAIL(error, "the game has changed since this was recorded");
        }
        if (watch->done + 1 == count) {
            game_area_refresh(area);
            cursor_go_to_move(&area->board, line);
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
    const bool is_at_end = watch->done == watch->lines.count;
    if (key == INPUT_HOME || (key == INPUT_ENTER && is_at_end)) {
        return 0;
    }
    if (key == INPUT_LEFT && watch->done > 0) {
        return watch->done - 1;
    }
    if ((key == INPUT_RIGHT || key == INPUT_TIME) && !is_at_end) {
        return watch->done + 1;
    }
    return key == INPUT_END ? watch->lines.count : watch->done;
}

/* `settings` names the game. Returns when the player leaves; false if it cannot be shown. */
static bool watch_file(struct window *window, struct session_settings settings, const char *path,
                       struct error *error)
{
    SCOPED(contents) contents = {0};
    if (!contents_load(&contents, path, TRANSCRIPT_SIZE_LIMIT, error)) {
        return false;
    }
    SCOPED(transcript) transcript = {0};
    struct reader reader = reader_of(contents.bytes);
    if (!reader_last(&reader, &transcript, error)) {
        return false;
    }
    const struct setup setup = transcript_setup(&transcript);
    settings.arguments = setup.arguments;
    settings.seed = setup.seed;
    settings.given = setup.given;
    struct watch watch = {0};
    if (session_open(&watch.area.session, &settings, error) != STATUS_OK) {
        return false;
    }
    for (struct span rest = buffer_span(&transcript.input); rest.length > 0;) {
        words_add(&watch.lines, span_take(&rest, '\n'));
    }
    game_area_begin(&watch.area);
    int key = usual_key(window_next_event(window, draw_watch, &watch).key);
    while (!closes_page(key) && go_to_move(&watch, goal_of(&watch, key), error)) {
        if (key == INPUT_UP || key == INPUT_DOWN) {
            game_area_take_key(&watch.area, key);
        }
        const bool goes_on = key == INPUT_TIME || (key == INPUT_ENTER && !watch.is_running);
        watch.is_running = goes_on && watch.done < watch.lines.count;
        key = usual_key(window_next_event(window, draw_watch, &watch).key);
    }
    session_close(watch.area.session);
    game_area_free(&watch.area);
    words_free(&watch.lines);
    return closes_page(key);
}

/* A preset's best games, from which each of those games can be watched */

#define BEST_GAMES_WIDTH 34

struct best_games {
    const char *game, *heading;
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

/* The menu. From the top down: "Continue" and the games, the choices that the chosen one offers,
 * and the keys. A game offers its presets, and "Continue" the saved games. */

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
    struct player player;
    struct session_settings settings;
    struct catalog catalog;
    struct field *typed_arguments; /* For each game. */
    struct list games, choices;
    int first_game; /* 1 if "Continue" stands before it. */
    enum menu_focus focus;
    bool has_asked_to_discard;

    /* For each choice: its saved game; or its arguments, and the label for its best games. */
    struct unfinished_games saved;
    struct words arguments;
    const char *best_labels[PRESET_LIMIT + 1];
};

/* NULL for "Continue". */
static const struct catalog_entry *chosen_game(const struct menu *menu)
{
    const int index = menu->games.chosen - menu->first_game;
    return index < 0 ? NULL : &menu->catalog.entries[index];
}

static struct field *typed_arguments(const struct menu *menu)
{
    return &menu->typed_arguments[menu->games.chosen - menu->first_game];
}

static bool has_choices(const struct menu *menu)
{
    return list_count(&menu->choices) > 1;
}

/* Whether Enter would start the chosen choice. */
static bool is_on_choice(const struct menu *menu)
{
    return list_count(&menu->choices) > 0 &&
           menu->focus == (has_choices(menu) ? FOCUS_CHOICES : FOCUS_GAMES);
}

/* Each is NULL unless that choice has one. */
static const struct unfinished_game *chosen_saved_game(const struct menu *menu)
{
    return is_on_choice(menu) && !chosen_game(menu) ? &menu->saved.items[menu->choices.chosen]
                                                    : NULL;
}

static const char *best_label(const struct menu *menu)
{
    return is_on_choice(menu) && chosen_game(menu) ? menu->best_labels[menu->choices.chosen] : NULL;
}

static void describe_scores(struct buffer *out, const struct scores *scores)
{
    if (scores->won > 0) {
        buffer_print(out,
                     "won %" PRIu64 " of %" PRIu64 ", streak %" PRIu64 " (longest %" PRIu64 ")",
                     scores->won, scores->played, scores->streak, scores->longest_streak);
    } else if (scores->played > 0) {
        buffer_print(out, "%s %" PRIu64, scores->are_by_score ? "played" : "won 0 of",
                     scores->played);
    }
    if (scores->best_count > 0) {
        const struct best_game *best = &scores->best[0];
        buffer_print(out, ", best %s",
                     format_result(scores->are_by_score, best->score, best->milliseconds).text);
    }
}

static struct scores scores_of(const char *game, const char *arguments)
{
    SCOPED(words) words = {0};
    struct error unused;
    return words_split(&words, span_of(arguments), &unused) ? scores_read(game, &words)
                                                            : (struct scores){0};
}

static void add_preset(struct menu *menu, const char *name, const char *arguments)
{
    SCOPED(scores) scores = scores_of(chosen_game(menu)->name, arguments);
    SCOPED(buffer) text = {0};
    const char *label = scores.are_by_score ? "best scores" : "best times";
    describe_scores(&text, &scores);
    menu->best_labels[menu->arguments.count] = scores.best_count > 0 ? label : NULL;
    words_add(&menu->arguments, span_of(arguments));
    list_add(&menu->choices, name, buffer_string(&text));
}

/* A game also gets a row for typed arguments, or if it has no presets. */
static void add_presets(struct menu *menu, const struct catalog_entry *game)
{
    const char *typed = buffer_string(&typed_arguments(menu)->text);
    for (size_t i = 0; i < game->preset_names.count; i++) {
        add_preset(menu, game->preset_names.items[i], game->preset_arguments.items[i]);
    }
    if (game->preset_names.count == 0) {
        add_preset(menu, "New game", "");
    }
    if (typed[0]) {
        add_preset(menu, typed, typed);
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
static void name_saved_game(struct buffer *out, const struct unfinished_game *saved,
                            const struct catalog *catalog)
{
    SCOPED_FREE char *game = search_find_again(catalog->folders, saved->game);
    SCOPED_FREE char *name = search_name_of(game);
    buffer_add_text(out, name);
    for (size_t i = 0; i < catalog->count; i++) {
        const struct catalog_entry *entry = &catalog->entries[i];
        for (size_t j = 0; strcmp(entry->name, game) == 0 && j < entry->preset_names.count; j++) {
            if (spells(entry->preset_arguments.items[j], &saved->arguments)) {
                buffer_print(out, ", %s", entry->preset_names.items[j]);
                return;
            }
        }
    }
    add_quoted_words(out, &saved->arguments);
}

static void list_saved_games(struct menu *menu)
{
    list_clear(&menu->choices);
    unfinished_games_free(&menu->saved);
    menu->saved = unfinished_games_list();
    for (size_t i = 0; i < menu->saved.count; i++) {
        const struct unfinished_game *saved = &menu->saved.items[i];
        const struct game_progress progress = saved->progress;
        SCOPED(buffer) name = {0};
        name_saved_game(&name, saved, &menu->catalog);
        SCOPED_FREE char *text = format_string(
            "%" PRIu64 " move%s in %s, on %s", progress.moves, plural(progress.moves),
            format_time(progress.milliseconds).text, format_date(saved->last_played.tv_sec).text);
        list_add(&menu->choices, buffer_string(&name), text);
    }
}

static void load_choices(struct menu *menu)
{
    struct list *choices = &menu->choices;
    if (chosen_game(menu)) {
        list_clear(choices);
        words_clear(&menu->arguments);
        add_presets(menu, chosen_game(menu));
        choices->chosen = smaller(choices->chosen, list_count(choices) - 1);
    } else {
        list_saved_games(menu);
        choices->chosen = 0;
    }
    menu->focus = has_choices(menu) ? menu->focus : FOCUS_GAMES;
}

/* Any window may have saved or finished a game meanwhile. The chosen entry stays chosen. */
static void load_games(struct menu *menu)
{
    const int index = list_count(&menu->games) > 0 ? menu->games.chosen - menu->first_game : -1;
    list_clear(&menu->games);
    list_saved_games(menu);
    if (menu->saved.count > 0) {
        SCOPED_FREE char *text =
            format_string("%s: %s", menu->choices.names.items[0], menu->choices.texts.items[0]);
        list_add(&menu->games, "Continue", text);
    }
    menu->first_game = list_count(&menu->games);
    menu->games.chosen = larger(0, index + menu->first_game);
    for (size_t i = 0; i < menu->catalog.count; i++) {
        const struct catalog_entry *game = &menu->catalog.entries[i];
        list_add(&menu->games, game->name, game->is_broken ? "(broken)" : game->text);
    }
    menu->focus = index < 0 ? FOCUS_GAMES : menu->focus;
    load_choices(menu);
}

static void draw_details(struct canvas *canvas, struct menu *menu, struct rect place)
{
    const struct catalog_entry *game = chosen_game(menu);
    const struct rect indented = {place.top, place.left + INDENT, place.height,
                                  place.width - INDENT};
    menu->choices.place = (struct rect){0};
    if (game && game->is_broken) {
        draw_paragraph(canvas, place, ROLE_TEXT, ALIGN_LEFT, span_of(game->text));
    } else if (game && menu->focus == FOCUS_ARGUMENTS) {
        draw_field(canvas, indented, ROLE_STRONG, "Arguments: ", ROLE_BAR, typed_arguments(menu));
        place.top += 2;
        place.height -= 2;
        draw_paragraph(canvas, place, ROLE_TEXT, ALIGN_LEFT, span_of(game->options));
    } else if (has_choices(menu) || (game && menu->choices.texts.items[0][0])) {
        list_draw(canvas, indented, &menu->choices,
                  menu->focus == FOCUS_CHOICES ? LIST_FOCUSED : LIST_UNMARKED);
    }
}

static void add_keys(struct key_row *keys, const struct menu *menu)
{
    const struct catalog_entry *game = chosen_game(menu);
    if (menu->focus == FOCUS_ARGUMENTS) {
        key_row_add(keys, INPUT_ENTER, "play");
        key_row_add(keys, INPUT_ESCAPE, "back to the list");
        return;
    }
    key_row_add_arrows(keys, "choose");
    key_row_add(keys, INPUT_ENTER,
                menu->focus == FOCUS_GAMES && has_choices(menu) ? "open" : "play");
    key_row_add(keys, INPUT_DELETE, chosen_saved_game(menu) ? "discard" : NULL);
    key_row_add(keys, MENU_KEY_BEST_GAMES, best_label(menu));
    key_row_add(keys, MENU_KEY_ARGUMENTS, game && game->options[0] ? "arguments" : NULL);
    key_row_add(keys, INPUT_ESCAPE, menu->focus == FOCUS_CHOICES ? "back" : NULL);
    key_row_add(keys, HOST_KEY_QUIT, "quit");
}

static void draw_menu(struct canvas *canvas, void *context)
{
    struct menu *menu = context;
    struct frame frame = {.bar = ROLE_BAR,
                          .title = "gamehost",
                          .status = "Choose a game",
                          .message = buffer_span(&menu->player.message)};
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

/* Each leaves `session` NULL, with a message, if the game does not start. */
static void continue_game(struct menu *menu, struct session **session)
{
    struct buffer *message = &menu->player.message;
    if (menu->saved.count == 0) {
        buffer_add_text(message, "That game is now open in another window.");
        return;
    }
    const struct unfinished_game *saved = &menu->saved.items[menu->choices.chosen];
    SCOPED_FREE char *game = search_find_again(menu->catalog.folders, saved->game);
    struct session_settings settings = menu->settings;
    settings.game = game;
    settings.resume = saved->transcript;
    struct error error;
    if (session_open(session, &settings, &error) != STATUS_OK) {
        buffer_add_text(message, error.message);
        if (!span_ends_with(span_of(saved->game), PLUGIN_SUFFIX)) {
            buffer_add_text(
                message, "\nIf the program reads files, continue it in the folder where it began.");
        }
    }
}

static void start_game(struct menu *menu, struct session **session)
{
    if (chosen_game(menu)->is_broken) {
        buffer_add_text(&menu->player.message, "This game cannot be loaded.");
        return;
    }
    const bool is_typed = menu->focus == FOCUS_ARGUMENTS;
    const char *quoted = is_typed ? buffer_string(&typed_arguments(menu)->text)
                                  : menu->arguments.items[menu->choices.chosen];
    SCOPED(words) arguments = {0};
    struct error error;
    const bool is_split = words_split(&arguments, span_of(quoted), &error);
    struct session_settings settings = menu->settings;
    settings.game = chosen_game(menu)->name;
    settings.arguments = &arguments;
    settings.had_dashes = arguments.count > 0;
    if (!is_split || session_open(session, &settings, &error) != STATUS_OK) {
        buffer_add_text(&menu->player.message, error.message);
    } else if (is_typed) {
        /* Typed arguments come back as the last row. */
        menu->choices.chosen = arguments.count > 0 ? PRESET_LIMIT : 0;
        menu->focus = FOCUS_CHOICES;
    }
}

/* Returns when the player closes the page. */
static void show_best_games(const struct menu *menu)
{
    struct window *window = menu->player.window;
    struct session_settings settings = menu->settings;
    settings.game = chosen_game(menu)->name;
    SCOPED(scores) scores = scores_of(settings.game, menu->arguments.items[menu->choices.chosen]);
    const char *preset = has_choices(menu) ? menu->choices.names.items[menu->choices.chosen] : "";
    SCOPED_FREE char *heading = format_string(
        "Best %s%s%s", scores.are_by_score ? "scores" : "times", preset[0] ? ": " : "", preset);
    struct best_games page = {.game = settings.game, .heading = heading};
    for (size_t i = 0; i < scores.best_count; i++) {
        const struct best_game best = scores.best[i];
        const struct time_text result =
            format_result(scores.are_by_score, best.score, best.milliseconds);
        SCOPED_FREE char *name = format_string("%zu. %8s", i + 1, result.text);
        list_add(&page.list, name, format_date(best.date).text);
    }
    struct event event = window_next_event(window, draw_best_games, &page);
    while (!closes_page(event.key)) {
        const bool is_picked = list_take_event(&page.list, event);
        const char *path = scores.best[page.list.chosen].transcript;
        struct error error;
        buffer_clear(&page.message);
        if (is_picked && !watch_file(window, settings, path, &error)) {
            buffer_print(&page.message, "%s: %s", path, error.message);
        }
        event = window_next_event(window, draw_best_games, &page);
    }
    buffer_free(&page.message);
    list_clear(&page.list);
}

/* Each returns whether to start the chosen game. */
static bool take_games_event(struct menu *menu, struct event event)
{
    const int before = menu->games.chosen;
    const bool is_picked = list_take_event(&menu->games, event);
    const bool opens = is_picked || usual_key(event.key) == INPUT_RIGHT;
    if (menu->games.chosen != before) {
        menu->choices.chosen = 0;
        load_choices(menu);
    }
    menu->focus = opens && has_choices(menu) ? FOCUS_CHOICES : FOCUS_GAMES;
    return is_picked && !has_choices(menu);
}

static bool take_choices_event(struct menu *menu, struct event event)
{
    const bool had_focus = menu->focus == FOCUS_CHOICES || !has_choices(menu);
    const bool goes_back = event.key == INPUT_ESCAPE || usual_key(event.key) == INPUT_LEFT;
    menu->focus = goes_back || !has_choices(menu) ? FOCUS_GAMES : FOCUS_CHOICES;
    return list_take_event(&menu->choices, event) && had_focus;
}

static bool take_event(struct menu *menu, struct event event)
{
    const int key = event.key;
    /* As in a game, a key that loses something is pressed twice. */
    const bool discards = key == INPUT_DELETE && chosen_saved_game(menu);
    menu->has_asked_to_discard = discards && !menu->has_asked_to_discard;
    buffer_clear(&menu->player.message);
    if (menu->has_asked_to_discard) {
        buffer_add_text(&menu->player.message, "Press Del again to discard this game.");
    } else if (discards) {
        unfinished_game_discard(chosen_saved_game(menu)->transcript);
        load_games(menu);
    } else if (key == MENU_KEY_BEST_GAMES && best_label(menu)) {
        show_best_games(menu);
    } else if (menu->focus == FOCUS_ARGUMENTS && !list_is_clicked(&menu->games, event)) {
        field_take_key(typed_arguments(menu), key);
        if (key == INPUT_ESCAPE || key == '\t') {
            menu->focus = FOCUS_GAMES;
            load_choices(menu);
        }
        return key == INPUT_ENTER;
    } else if ((key == MENU_KEY_ARGUMENTS || key == '\t') && chosen_game(menu)) {
        menu->focus = FOCUS_ARGUMENTS;
    } else if (list_is_clicked(&menu->games, event) ||
               (menu->focus == FOCUS_GAMES && !list_is_clicked(&menu->choices, event))) {
        return take_games_event(menu, event);
    } else {
        return take_choices_event(menu, event);
    }
    return false;
}

/* Returns the game that the player started, for the caller to close; or NULL if they quit. */
static struct session *choose_game(struct menu *menu)
{
    struct session *session = NULL;
    load_games(menu);
    while (!session) {
        const struct event event = window_next_event(menu->player.window, draw_menu, menu);
        if (event.key == INPUT_CLOSED ||
            (event.key == HOST_KEY_QUIT && menu->focus != FOCUS_ARGUMENTS)) {
            return NULL;
        }
        const bool starts = take_event(menu, event);
        if (starts && chosen_game(menu)) {
            start_game(menu, &session);
        } else if (starts) {
            continue_game(menu, &session);
        }
    }
    menu->settings.seed = random_fresh_seed();
    return session;
}

static enum status play_games(struct menu *menu, enum color_choice color, struct error *error)
{
    if (!catalog_load(&menu->catalog, menu->settings.folders, error)) {
        return STATUS_FAILED;
    }
    menu->typed_arguments = allocate(menu->catalog.count, sizeof *menu->typed_arguments);
    if (menu->catalog.count == 0) {
        set_error(error, "no games were found; name their folder with --plugin-dir=DIR");
        return STATUS_USAGE;
    }
    menu->player.window = window_open(color, error);
    if (!menu->player.window) {
        return STATUS_FAILED;
    }
    struct session *session = choose_game(menu);
    while (session && game_screen_play(&menu->player, session, error)) {
        session_close(session);
        session = choose_game(menu);
    }
    window_close(menu->player.window);
    if (session) {
        session_close(session);
        return STATUS_FAILED;
    }
    return STATUS_OK;
}

enum status tui_menu(const struct session_settings *settings, struct tui_options options)
{
    struct menu menu = {.player = {.has_menu = true, .is_seed_known = options.is_seed_given},
                        .settings = *settings};
    struct error error;
    const enum status status = play_games(&menu, options.color, &error);
    if (status != STATUS_OK) {
        complain("%s", error.message);
    }
    for (size_t i = 0; menu.typed_arguments && i < menu.catalog.count; i++) {
        field_free(&menu.typed_arguments[i]);
    }
    free(menu.typed_arguments);
    list_clear(&menu.games);
    list_clear(&menu.choices);
    unfinished_games_free(&menu.saved);
    words_free(&menu.arguments);
    buffer_free(&menu.player.message);
    catalog_free(&menu.catalog);
    return status;
}

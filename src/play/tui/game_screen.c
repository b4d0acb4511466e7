#include "play/tui/game_screen.h"

#include "host/colon_command.h"
#include "host/plugin.h"
#include "play/replies.h"
#include "play/tui/current_game.h"
#include "play/tui/help.h"
#include "util/text.h"

#include <unistd.h>

struct game_screen {
    struct window *window;
    struct session *session;
    struct current_game game;
    struct bindings bindings;
    const char *quit_label;
    struct field file_name;
    bool asks_for_file, is_paused, has_quit;
    bool offers_escape; /* As last drawn. */
    int key_to_confirm; /* It lasts until the next key. */
};

static void draw_pause(struct canvas *canvas, struct frame *frame)
{
    frame->status = "";
    frame->game_keys.count = frame->host_keys.count = 0;
    struct rect place = frame_draw_top(canvas, frame);
    place.top += place.height / 2;
    draw_paragraph(canvas, place, ROLE_STRONG, ALIGN_CENTRE,
                   span_of("Paused. Press a key to go on."));
}

static void draw(struct canvas *canvas, void *context)
{
    struct game_screen *screen = context;
    struct current_game *game = &screen->game;
    struct frame frame = {.file_name = screen->asks_for_file ? &screen->file_name : NULL};
    game_describe(game, &frame);
    if (screen->is_paused) {
        draw_pause(canvas, &frame);
        return;
    }
    const double seconds = game_seconds(game);
    canvas->lifetime = game->is_clock_running ? (double)((long)seconds + 1) - seconds : 0;
    screen->offers_escape = help_fill_footer(&frame, game, &screen->bindings, screen->quit_label);
    const struct rect place = frame_draw_top(canvas, &frame);
    frame_draw_bottom(canvas, &frame,
                      game_area_draw(canvas, place, &game->area, screen->bindings.asks_for_line));
}

static void pause_game(struct game_screen *screen)
{
    screen->is_paused = true;
    game_set_paused(&screen->game, true);
    window_next_event(screen->window, draw, screen);
    game_set_paused(&screen->game, false);
    screen->is_paused = false;
}

static void show_help(struct game_screen *screen)
{
    game_set_paused(&screen->game, true);
    help_show(screen->window, &screen->game, &screen->bindings);
    game_set_paused(&screen->game, false);
}

static void suggest_file(struct game_screen *screen)
{
    const char *game = session_game_name(screen->session);
    struct buffer name = {0};
    buffer_print(&name, "%s.transcript", game);
    for (unsigned number = 2; access(buffer_string(&name), F_OK) == 0; number++) {
        buffer_clear(&name);
        buffer_print(&name, "%s-%u.transcript", game, number);
    }
    field_set(&screen->file_name, buffer_string(&name));
    buffer_free(&name);
}

static void save(struct game_screen *screen)
{
    if (screen->file_name.text.length == 0) {
        suggest_file(screen);
    }
    screen->asks_for_file = true;
    int key = INPUT_NONE;
    while (key != INPUT_ENTER && key != INPUT_ESCAPE && key != INPUT_CLOSED) {
        key = window_next_event(screen->window, draw, screen).key;
        field_take_key(&screen->file_name, key);
    }
    screen->asks_for_file = false;
    const struct span file = span_trim(buffer_span(&screen->file_name.text));
    if (key == INPUT_ENTER && file.length > 0) {
        reply_to_save(&screen->game.message, screen->session, file);
    }
}

/* A slip of the finger must not cost a game: with moves at stake, the key is pressed twice. */
static bool may_give_up(struct game_screen *screen, int key, int key_before, const char *purpose)
{
    if (session_is_over(screen->session) || session_step_count(screen->session) == 0 ||
        key == key_before) {
        return true;
    }
    screen->key_to_confirm = key;
    buffer_print(&screen->game.message, "Press %c again to give up this game and %s.", key,
                 purpose);
    return false;
}

/* The keys that also serve once the game is over. False if it is none of them. */
static bool take_session_key(struct game_screen *screen, int key, int key_before)
{
    struct current_game *game = &screen->game;
    if (key == HOST_KEY_NEW) {
        if (may_give_up(screen, key, key_before, "deal a new one")) {
            /* Or saving this game would offer to replace the last one. */
            field_set(&screen->file_name, "");
            game_deal_new(game);
        }
    } else if (key == HOST_KEY_RESTART) {
        if (!game_has_undo(session_game(screen->session)) ||
            may_give_up(screen, key, key_before, "start it again")) {
            game_restart(game);
        }
    } else if (key == HOST_KEY_UNDO) {
        game_play_line(game, span_of(":undo"));
    } else if (key == HOST_KEY_SAVE) {
        save(screen);
    } else if (key == HOST_KEY_HELP) {
        show_help(screen);
    } else if (key == HOST_KEY_QUIT || key == INPUT_CLOSED) {
        screen->has_quit = key == INPUT_CLOSED || autosave_is_saved(game->autosave) ||
                           session_is_recorded(screen->session) ||
                           may_give_up(screen, key, key_before, "leave");
    } else {
        return game_area_take_key(&game->area, key);
    }
    return true;
}

/* Brings the cursor to a click. False if that missed, or if a key has only revealed the cursor. */
static bool reach_cell(struct game_area *area, struct event event)
{
    return is_click(event) ? cursor_go_to_point(&area->cursor, &area->scene, event.at)
                           : game_area_has_cursor(area) && !cursor_reveal(&area->cursor);
}

static void play_cell(struct current_game *game, bool is_second)
{
    const struct scene *scene = &game->area.scene;
    const struct cell_index place = game->area.cursor.viewpoint.cursor;
    const struct scene_cell *cell = scene_cell(scene, place.row, place.column);
    const char *line = is_second ? cell->right_line : cell->left_line;
    const char *verb = is_second ? scene->right_verb : scene->left_verb;
    if (line) {
        game_play_move(game, line);
    } else if (verb) {
        buffer_print(&game->message, "Nothing to %s here.", verb);
    }
}

static void take_playing_key(struct game_screen *screen, struct event event)
{
    struct current_game *game = &screen->game;
    const bool is_second = event.key == HOST_KEY_SECOND || event.key == INPUT_RIGHT_CLICK;
    if (is_second || event.key == INPUT_ENTER || event.key == INPUT_LEFT_CLICK) {
        if (reach_cell(&game->area, event)) {
            play_cell(game, is_second);
        }
    } else if (event.key == HOST_KEY_REDO) {
        game_play_line(game, span_of(":redo"));
    } else if (event.key == HOST_KEY_HINT) {
        game_give_hint(game);
    } else if (event.key == HOST_KEY_NOTES && session_game(screen->session)->notes) {
        game_toggle_notes(game);
    } else if (event.key == HOST_KEY_PAUSE) {
        pause_game(screen);
    }
}

/* A key that does nothing now, as an arrow against a wall, is no mistake to shout about. */
static void take_owned_key(struct current_game *game, struct event event)
{
    struct game_area *area = &game->area;
    const bool is_on_cell = reach_cell(area, event);
    const struct cell_index nowhere = {-1, -1};
    const char *line = owned_key_line(&area->scene, event.key,
                                      is_on_cell ? area->cursor.viewpoint.cursor : nowhere);
    game->is_message_faint = line && !game_play_move(game, line);
}

/* Line mode's commands serve here too. */
static void send_line(struct game_screen *screen, struct span line)
{
    struct current_game *game = &screen->game;
    struct span rest;
    struct error error;
    const enum colon_command command = colon_command_parse(line, &rest, &error);
    if (colon_command_is_recorded(command)) {
        game_play_line(game, line);
    } else if (command == COMMAND_HINT) {
        game_give_hint(game);
    } else if (command == COMMAND_HELP) {
        show_help(screen);
    } else if (command == COMMAND_SEED) {
        reply_with_seed(&game->message, screen->session);
    } else if (command == COMMAND_SAVE) {
        reply_to_save(&game->message, screen->session, rest);
    } else if (command == COMMAND_QUIT) {
        screen->has_quit = true;
    } else {
        reply_with_refusal(&game->message, &error);
    }
}

static void take_typed_key(struct game_screen *screen, int key)
{
    struct field *line = &screen->game.area.line;
    field_take_key(line, key);
    if (key == INPUT_ENTER) {
        struct field typed = *line;
        *line = (struct field){0};
        send_line(screen, buffer_span(&typed.text));
        field_free(&typed);
    }
}

static void take_event(struct game_screen *screen, struct event event)
{
    struct current_game *game = &screen->game;
    const struct gamehost_hint hint = game->hint;
    const int key_before = screen->key_to_confirm;
    const enum key_use use = bindings_use(&screen->bindings, event);
    screen->key_to_confirm = INPUT_NONE;
    game_forget_message(game);
    if (hint.move[0] && (use == USE_HOST ? usual_key(event.key) : event.key) == INPUT_ENTER) {
        game_play_move(game, hint.move);
    } else if (use == USE_OWNED) {
        take_owned_key(game, event);
    } else if (use == USE_TYPING) {
        take_typed_key(screen, event.key);
    } else if (use == USE_ACTION) {
        game_play_move(game, action_line(&screen->bindings, &game->area.scene, event.key));
    } else {
        event.key = usual_key(event.key);
        if (!take_session_key(screen, event.key, key_before) && !session_is_over(screen->session)) {
            take_playing_key(screen, event);
        }
    }
}

/* A board tells nothing of a game that was left, so the screen closes. Printed text stays. */
static bool has_left(const struct game_screen *screen)
{
    return session_reply(screen->session)->result == GAMEHOST_LEFT &&
           !game_area_shows_text(&screen->game.area);
}

/* Adds them as whole lines that are safe to show. */
static void add_last_words(struct buffer *out, struct span words)
{
    words = span_from(words, span_run_length(words, '\n'));
    add_visible_lines(out, words);
    buffer_add_text(out, words.length == 0 || span_ends_with(words, "\n") ? "" : "\n");
}

static void play(struct game_screen *screen)
{
    struct current_game *game = &screen->game;
    struct bindings *bindings = &screen->bindings;
    while (!game->has_failed && !screen->has_quit && !has_left(screen)) {
        bindings_update(bindings, &game->area.scene, !session_is_over(screen->session));
        bindings->is_typing = game->area.line.text.length > 0;
        bindings->has_cursor = game_area_has_cursor(&game->area);
        const struct event event = window_next_event(screen->window, draw, screen);
        if (event.key == INPUT_TIME) {
            game_note_time(game);
        } else if (event.key == INPUT_ESCAPE && screen->key_to_confirm == INPUT_NONE) {
            game_forget_message(game);
            bindings->is_after_escape = !bindings->is_after_escape && screen->offers_escape;
        } else {
            take_event(screen, event);
            bindings->is_after_escape &= screen->key_to_confirm != INPUT_NONE;
        }
    }
}

bool game_screen_play(const struct game_screen_settings *settings, struct session *session,
                      struct buffer *last_words, struct error *error)
{
    struct game_screen screen = {
        .window = settings->window,
        .session = session,
        .game = {.window = settings->window, .autosave = settings->autosave},
        .quit_label = settings->is_from_menu ? "menu" : "quit",
        .key_to_confirm = INPUT_NONE,
    };
    screen.game.area.session = session;
    session_set_full_screen(session);
    game_begin(&screen.game);
    const char *resumed = session_resumed_file(session);
    if (resumed && !autosave_is_saved(settings->autosave)) {
        field_set(&screen.file_name, resumed);
    } else if (!resumed && settings->is_seed_known) {
        autosave_stop_counting(settings->autosave);
    }
    play(&screen);
    if (!screen.game.has_failed && has_left(&screen)) {
        add_last_words(last_words, session_reply(session)->output);
    } else if (autosave_is_saved(settings->autosave) && !settings->is_from_menu) {
        buffer_add_text(last_words,
                        "The game is saved. To go on, run gamehost and choose Continue.\n");
    }
    *error = screen.game.error;
    game_end(&screen.game);
    field_free(&screen.file_name);
    return !screen.game.has_failed;
}

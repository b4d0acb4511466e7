#include "tui/game_screen.h"

#include "host/colon_command.h"
#include "host/random.h"
#include "line_mode/replies.h"
#include "tui/bindings.h"
#include "tui/board.h"
#include "tui/cursor.h"
#include "tui/frame.h"
#include "tui/help.h"

#include <stdio.h>
#include <unistd.h>

enum game_phase {
    PHASE_PLAYING,
    PHASE_WON,
    PHASE_LOST,
    PHASE_LEFT,
    PHASE_FAILED
};

struct stopwatch {
    bool is_running;
    double start, elapsed;
};

struct game_screen {
    struct window *window;
    struct session *session;
    const char *quit_label;
    enum game_phase phase;
    struct error *error;

    struct scene scene;
    char action_keys[SCENE_ACTION_LIMIT];
    struct stopwatch stopwatch;
    struct cursor cursor;

    /* These last until the next key. */
    struct buffer message;
    struct gamehost_hint hint; /* Its move, if it has one, is what Enter plays. */
    int key_to_confirm;

    struct field file;
    bool asks_for_file;
};

static bool keeps_secret(const struct game_screen *screen)
{
    return (session_game(screen->session)->flags & GAMEHOST_KEEPS_SECRET) != 0;
}

static double seconds_played(const struct game_screen *screen)
{
    const struct stopwatch *watch = &screen->stopwatch;
    return watch->is_running ? window_seconds(screen->window) - watch->start : watch->elapsed;
}

static void add_game_keys(struct key_row *row, const struct game_screen *screen)
{
    const struct scene *scene = &screen->scene;
    if (scene->cells) {
        key_row_add(row, INPUT_NONE, "move");
    }
    if (screen->hint.move[0]) {
        key_row_add(row, INPUT_ENTER, "play the hint");
    } else if (scene->left_verb) {
        key_row_add(row, INPUT_ENTER, scene->left_verb);
    }
    if (scene->right_verb) {
        key_row_add(row, HOST_KEY_SECOND, scene->right_verb);
    }
    for (size_t i = 0; i < scene->action_count; i++) {
        key_row_add(row, screen->action_keys[i], scene->actions[i].name);
    }
}

static void add_host_keys(struct key_row *row, const struct game_screen *screen)
{
    const bool is_playing = screen->phase == PHASE_PLAYING;
    if (is_playing && !keeps_secret(screen)) {
        key_row_add(row, HOST_KEY_UNDO, "undo");
        key_row_add(row, HOST_KEY_REDO, "redo");
    }
    if (is_playing && session_game(screen->session)->hint) {
        key_row_add(row, HOST_KEY_HINT, "hint");
    }
    if (!keeps_secret(screen)) {
        key_row_add(row, HOST_KEY_RESTART, "restart");
    }
    key_row_add(row, HOST_KEY_NEW, "new game");
    key_row_add(row, HOST_KEY_SAVE, "save");
    key_row_add(row, HOST_KEY_HELP, "help");
    key_row_add(row, HOST_KEY_QUIT, screen->quit_label);
}

/* Returns the line after the board. */
static int draw_grid(struct canvas *canvas, struct game_screen *screen, struct rect area)
{
    struct cursor *cursor = &screen->cursor;
    cursor->layout = (struct layout){0};
    if (!screen->scene.cells) {
        return area.top;
    }
    const bool shows_cursor = screen->phase == PHASE_PLAYING && !cursor->is_hidden;
    cursor->layout = draw_board(canvas, area, &screen->scene, cursor->viewpoint, shows_cursor);
    if (cursor->layout.rows.count > 0) {
        return axis_end(cursor->layout.rows);
    }
    area.height = larger(1, area.height);
    return area.top +
           draw_paragraph(canvas, area, ROLE_TEXT, ALIGN_CENTRE, span_of("Window too small"));
}

static void draw(struct canvas *canvas, void *context)
{
    struct game_screen *screen = context;
    struct frame frame = {
        .bar = ROLE_BAR,
        .title = session_game_name(screen->session),
        .status = screen->scene.status,
        .message = buffer_span(&screen->message),
        .file_name = screen->asks_for_file ? &screen->file : NULL,
    };
    const double exact = seconds_played(screen);
    const long seconds = (long)exact;
    canvas->lifetime = screen->stopwatch.is_running ? (double)(seconds + 1) - exact : 0;
    snprintf(frame.counters, sizeof frame.counters, "Moves: %zu  Time: %ld:%02ld ",
             session_step_count(screen->session), seconds / 60, seconds % 60);
    if (screen->phase == PHASE_PLAYING) {
        add_game_keys(&frame.game_keys, screen);
    } else {
        const bool is_won = screen->phase == PHASE_WON;
        frame.bar = is_won ? ROLE_BAR_WON : ROLE_BAR_LOST;
        frame.ending =
            is_won ? "You won. Press a key to leave." : "You lost. Press a key to leave.";
    }
    add_host_keys(&frame.host_keys, screen);
    key_row_add(&frame.fewest_keys, HOST_KEY_HELP, "help");
    key_row_add(&frame.fewest_keys, HOST_KEY_QUIT, screen->quit_label);
    frame_draw_bottom(canvas, &frame, draw_grid(canvas, screen, frame_draw_top(canvas, &frame)));
}

static enum game_phase phase_after(enum gamehost_result result)
{
    switch (result) {
    case GAMEHOST_WON:
        return PHASE_WON;
    case GAMEHOST_LOST:
        return PHASE_LOST;
    case GAMEHOST_LEFT:
        return PHASE_LEFT;
    default:
        return PHASE_PLAYING;
    }
}

/* Catches up with the session's last step. */
static void look_at_game(struct game_screen *screen)
{
    screen->phase = phase_after(session_reply(screen->session)->result);
    if (screen->phase != PHASE_PLAYING) {
        screen->stopwatch = (struct stopwatch){.elapsed = seconds_played(screen)};
    }
    scene_capture(&screen->scene, session_instance(screen->session));
    bind_actions(&screen->scene, screen->action_keys);
    cursor_keep_on_board(&screen->cursor, &screen->scene);
    const char *notice = session_take_notice(screen->session);
    if (notice) {
        buffer_print(&screen->message, "%s\n", notice);
    }
    if (screen->scene.problem) {
        buffer_print(&screen->message, "The game's view is faulty: %s.\n", screen->scene.problem);
    }
}

static void begin_game(struct game_screen *screen)
{
    screen->stopwatch = (struct stopwatch){0};
    look_at_game(screen);
    cursor_reset(&screen->cursor, &screen->scene);
}

static bool play_step(struct game_screen *screen, struct span line)
{
    const enum step_outcome outcome = session_play(screen->session, line, screen->error);
    if (outcome == STEP_REFUSED) {
        reply_with_refusal(&screen->message, screen->error);
    } else if (outcome == STEP_FAILED) {
        screen->phase = PHASE_FAILED;
    }
    return outcome == STEP_DONE;
}

static void play_move(struct game_screen *screen, const char *move)
{
    struct buffer line = {0};
    colon_command_quote(&line, move);
    const bool is_played = play_step(screen, buffer_span(&line));
    buffer_free(&line);
    if (!is_played) {
        return;
    }
    const struct reply *reply = session_reply(screen->session);
    const bool is_rejected = reply->result == GAMEHOST_REJECTED;
    if (is_rejected) {
        struct span output = span_from(reply->output, span_run_length(reply->output, '\n'));
        buffer_add(&screen->message, span_take(&output, '\n'));
        buffer_add_byte(&screen->message, '\n');
    } else if (!screen->stopwatch.is_running) {
        screen->stopwatch = (struct stopwatch){true, window_seconds(screen->window), 0};
    }
    look_at_game(screen);
    /* Showing it anywhere but on the move would tell where the move was not. */
    if (keeps_secret(screen) && !is_rejected) {
        cursor_reset(&screen->cursor, &screen->scene);
        screen->cursor.is_hidden = true;
    }
}

static void play_cell(struct game_screen *screen, bool is_second)
{
    if (!screen->scene.cells || cursor_reveal(&screen->cursor)) {
        return;
    }
    const struct cell_index place = screen->cursor.viewpoint.cursor;
    const struct scene_cell *cell = scene_cell(&screen->scene, place.row, place.column);
    const char *line = is_second ? cell->right_line : cell->left_line;
    const char *verb = is_second ? screen->scene.right_verb : screen->scene.left_verb;
    if (line) {
        play_move(screen, line);
    } else if (verb) {
        buffer_print(&screen->message, "Nothing to %s here.", verb);
    }
}

static void give_hint(struct game_screen *screen)
{
    if (!session_hint(screen->session, &screen->hint, screen->error)) {
        screen->phase = PHASE_FAILED;
        return;
    }
    reply_with_hint(&screen->message, &screen->hint);
    if (screen->hint.move[0]) {
        cursor_go_to_move(&screen->cursor, &screen->scene, screen->hint.move);
        screen->message.length--;
        buffer_add_text(&screen->message, ". Enter plays it.");
    }
}

static void deal(struct game_screen *screen, uint64_t seed)
{
    if (session_new_game(screen->session, seed, screen->error) == STEP_DONE) {
        /* Or saving this game would offer to replace the last one. */
        field_set(&screen->file, "");
        begin_game(screen);
    } else {
        screen->phase = PHASE_FAILED;
    }
}

/* A finished game takes no more lines, so it is dealt again from its seed. */
static void restart(struct game_screen *screen)
{
    if (screen->phase == PHASE_PLAYING) {
        if (play_step(screen, span_of(":restart"))) {
            begin_game(screen);
        }
    } else if (keeps_secret(screen)) {
        buffer_add_text(&screen->message, "This game has no restart.");
    } else {
        deal(screen, session_seed(screen->session));
    }
}

/* A slip of the finger must not cost a game: with moves at stake, the key is pressed twice. */
static bool may_give_up(struct game_screen *screen, int key, int key_before, const char *purpose)
{
    if (screen->phase != PHASE_PLAYING || session_step_count(screen->session) == 0 ||
        key == key_before) {
        return true;
    }
    screen->key_to_confirm = key;
    buffer_print(&screen->message, "Press %c again to give up this game and %s.", key, purpose);
    return false;
}

static void suggest_file(struct game_screen *screen)
{
    struct buffer name = {0};
    buffer_print(&name, "%s.transcript", session_game_name(screen->session));
    for (unsigned number = 2; access(buffer_string(&name), F_OK) == 0; number++) {
        buffer_clear(&name);
        buffer_print(&name, "%s-%u.transcript", session_game_name(screen->session), number);
    }
    field_set(&screen->file, buffer_string(&name));
    buffer_free(&name);
}

static void save(struct game_screen *screen)
{
    if (screen->file.text.length == 0) {
        suggest_file(screen);
    }
    screen->asks_for_file = true;
    int key = INPUT_NONE;
    while (key != INPUT_ENTER && key != INPUT_ESCAPE && key != INPUT_CLOSED) {
        key = window_next_event(screen->window, draw, screen).key;
        field_take_key(&screen->file, key);
    }
    screen->asks_for_file = false;
    const struct span file = span_trim(buffer_span(&screen->file.text));
    if (key == INPUT_ENTER && file.length > 0) {
        reply_to_save(&screen->message, screen->session, file);
    }
}

/* False if the key is none of those that also serve once the game is over. */
static bool take_session_key(struct game_screen *screen, int key, int key_before)
{
    if (key == HOST_KEY_NEW) {
        if (may_give_up(screen, key, key_before, "deal a new one")) {
            deal(screen, random_fresh_seed());
        }
    } else if (key == HOST_KEY_RESTART) {
        if (keeps_secret(screen) || may_give_up(screen, key, key_before, "start it again")) {
            restart(screen);
        }
    } else if (key == HOST_KEY_SAVE) {
        save(screen);
    } else if (key == HOST_KEY_HELP) {
        help_show(screen->window, screen->session);
    } else if (key == HOST_KEY_QUIT || key == INPUT_CLOSED) {
        screen->phase = PHASE_LEFT;
    } else {
        return cursor_take_key(&screen->cursor, &screen->scene, key);
    }
    return true;
}

static void take_game_event(struct game_screen *screen, struct event event, const char *hinted_move)
{
    const char *action = event.key < INPUT_NONE
                             ? memchr(screen->action_keys, event.key, screen->scene.action_count)
                             : NULL;
    if (is_click(event)) {
        if (cursor_go_to_point(&screen->cursor, event.at)) {
            play_cell(screen, event.key == INPUT_RIGHT_CLICK);
        }
    } else if (event.key == INPUT_ENTER && hinted_move[0]) {
        play_move(screen, hinted_move);
    } else if (event.key == INPUT_ENTER || event.key == HOST_KEY_SECOND) {
        play_cell(screen, event.key == HOST_KEY_SECOND);
    } else if (event.key == HOST_KEY_HINT) {
        give_hint(screen);
    } else if (event.key == HOST_KEY_UNDO || event.key == HOST_KEY_REDO) {
        if (play_step(screen, span_of(event.key == HOST_KEY_UNDO ? ":undo" : ":redo"))) {
            look_at_game(screen);
        }
    } else if (action) {
        play_move(screen, screen->scene.actions[action - screen->action_keys].line);
    }
}

/* Neither a stray click nor a reach for undo takes the final board away. */
static void take_final_event(struct game_screen *screen, struct event event)
{
    if (event.key == HOST_KEY_UNDO) {
        buffer_add_text(&screen->message, "A finished game cannot be undone.");
    } else if (!is_click(event)) {
        screen->phase = PHASE_LEFT;
    }
}

static void take_event(struct game_screen *screen, struct event event)
{
    const struct gamehost_hint hint = screen->hint;
    const int key_before = screen->key_to_confirm;
    screen->hint.move[0] = '\0';
    screen->key_to_confirm = INPUT_NONE;
    buffer_clear(&screen->message);
    event.key = usual_key(event.key);
    if (take_session_key(screen, event.key, key_before)) {
        return;
    }
    if (screen->phase == PHASE_PLAYING) {
        take_game_event(screen, event, hint.move);
    } else {
        take_final_event(screen, event);
    }
}

bool game_screen_play(struct window *window, struct session *session, const char *quit_label,
                      struct error *error)
{
    struct game_screen screen = {
        .window = window, .session = session, .quit_label = quit_label, .error = error};
    begin_game(&screen);
    while (screen.phase != PHASE_LEFT && screen.phase != PHASE_FAILED) {
        take_event(&screen, window_next_event(window, draw, &screen));
    }
    scene_free(&screen.scene);
    buffer_free(&screen.message);
    field_free(&screen.file);
    return screen.phase != PHASE_FAILED;
}

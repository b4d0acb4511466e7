#include "tui/match.h"

#include "host/colon_command.h"
#include "host/random.h"
#include "line_mode/replies.h"
#include "tui/bindings.h"
#include "tui/cursor.h"
#include "tui/help.h"
#include "tui/match_state.h"

#include <unistd.h>

static enum match_phase phase_after(enum gamehost_result result)
{
    switch (result) {
    case GAMEHOST_WON:
        return MATCH_WON;
    case GAMEHOST_LOST:
        return MATCH_LOST;
    case GAMEHOST_LEFT:
        return MATCH_LEFT;
    default:
        return MATCH_PLAYING;
    }
}

/* Catches up with the session's last step. */
static void look_at_game(struct match *match)
{
    match->phase = phase_after(session_answer(match->session)->result);
    if (match->phase != MATCH_PLAYING) {
        match->stopwatch = (struct stopwatch){.elapsed = match_seconds(match)};
    }
    scene_capture(&match->scene, session_instance(match->session));
    bind_actions(&match->scene, match->action_keys);
    cursor_keep_on_board(&match->cursor, &match->scene);
    const char *notice = session_take_notice(match->session);
    if (notice) {
        buffer_print(&match->message, "%s\n", notice);
    }
    if (match->scene.problem) {
        buffer_print(&match->message, "The game's view is faulty: %s.\n", match->scene.problem);
    }
}

static void begin_game(struct match *match)
{
    match->stopwatch = (struct stopwatch){0};
    look_at_game(match);
    cursor_reset(&match->cursor, &match->scene);
}

static bool play_step(struct match *match, struct span line)
{
    const enum step_outcome outcome = session_play(match->session, line, match->error);
    if (outcome == STEP_REFUSED) {
        reply_with_refusal(&match->message, match->error);
    } else if (outcome == STEP_FAILED) {
        match->phase = MATCH_FAILED;
    }
    return outcome == STEP_DONE;
}

static void play_move(struct match *match, const char *move)
{
    struct buffer line = {0};
    colon_command_quote(&line, move);
    const bool is_played = play_step(match, buffer_span(&line));
    buffer_free(&line);
    if (!is_played) {
        return;
    }
    const struct answer *answer = session_answer(match->session);
    const bool is_rejected = answer->result == GAMEHOST_REJECTED;
    if (is_rejected) {
        struct span output = span_from(answer->output, span_run_length(answer->output, '\n'));
        buffer_add(&match->message, span_take(&output, '\n'));
        buffer_add_byte(&match->message, '\n');
    } else if (!match->stopwatch.is_running) {
        match->stopwatch = (struct stopwatch){true, screen_seconds(match->screen), 0};
    }
    look_at_game(match);
    /* Showing it anywhere but on the move would tell where the move was not. */
    if (keeps_secret(match) && !is_rejected) {
        cursor_reset(&match->cursor, &match->scene);
        match->cursor.is_hidden = true;
    }
}

static void play_cell(struct match *match, bool is_second)
{
    if (!match->scene.cells || cursor_reveal(&match->cursor)) {
        return;
    }
    const struct place place = match->cursor.viewpoint.cursor;
    const struct scene_cell *cell = scene_cell(&match->scene, place.row, place.column);
    const char *line = is_second ? cell->right_line : cell->left_line;
    const char *verb = is_second ? match->scene.right_verb : match->scene.left_verb;
    if (line) {
        play_move(match, line);
    } else if (verb) {
        buffer_print(&match->message, "Nothing to %s here.", verb);
    }
}

static void give_hint(struct match *match)
{
    session_hint(match->session, &match->hint);
    reply_with_hint(&match->message, &match->hint);
    if (match->hint.move[0]) {
        cursor_go_to_move(&match->cursor, &match->scene, match->hint.move);
        match->message.length--;
        buffer_add_text(&match->message, ". Enter plays it.");
    }
}

static void deal(struct match *match, uint64_t seed)
{
    if (session_new_game(match->session, seed, match->error) == STEP_DONE) {
        /* Or saving this game would offer to replace the last one. */
        field_set(&match->file, "");
        begin_game(match);
    } else {
        match->phase = MATCH_FAILED;
    }
}

/* A finished game takes no more lines, so it is dealt again from its seed. */
static void restart(struct match *match)
{
    if (match->phase == MATCH_PLAYING) {
        if (play_step(match, span_of(":restart"))) {
            begin_game(match);
        }
    } else if (keeps_secret(match)) {
        buffer_add_text(&match->message, "This game has no restart.");
    } else {
        deal(match, session_seed(match->session));
    }
}

/* A slip of the finger must not cost a game: with moves at stake, the key is pressed twice. */
static bool may_give_up(struct match *match, int key, int key_before, const char *purpose)
{
    if (match->phase != MATCH_PLAYING || session_step_count(match->session) == 0 ||
        key == key_before) {
        return true;
    }
    match->key_to_confirm = key;
    buffer_print(&match->message, "Press %c again to give up this game and %s.", key, purpose);
    return false;
}

static void suggest_file(struct match *match)
{
    struct buffer name = {0};
    buffer_print(&name, "%s.transcript", session_game_name(match->session));
    for (unsigned number = 2; access(buffer_string(&name), F_OK) == 0; number++) {
        buffer_clear(&name);
        buffer_print(&name, "%s-%u.transcript", session_game_name(match->session), number);
    }
    field_set(&match->file, buffer_string(&name));
    buffer_free(&name);
}

static void save(struct match *match)
{
    if (match->file.text.length == 0) {
        suggest_file(match);
    }
    match->asks_for_file = true;
    int key = INPUT_NONE;
    while (key != INPUT_ENTER && key != INPUT_ESCAPE && key != INPUT_CLOSED) {
        key = screen_next_event(match->screen, match_draw, match).key;
        field_take_key(&match->file, key);
    }
    match->asks_for_file = false;
    const struct span file = span_trim(buffer_span(&match->file.text));
    if (key == INPUT_ENTER && file.length > 0) {
        reply_to_save(&match->message, match->session, file);
    }
}

/* False if the key is none of those that also serve once the game is over. */
static bool take_session_key(struct match *match, int key, int key_before)
{
    if (key == HOST_KEY_NEW) {
        if (may_give_up(match, key, key_before, "deal a new one")) {
            deal(match, random_fresh_seed());
        }
    } else if (key == HOST_KEY_RESTART) {
        if (keeps_secret(match) || may_give_up(match, key, key_before, "start it again")) {
            restart(match);
        }
    } else if (key == HOST_KEY_SAVE) {
        save(match);
    } else if (key == HOST_KEY_HELP) {
        help_show(match->screen, match->session);
    } else if (key == HOST_KEY_QUIT || key == INPUT_CLOSED) {
        match->phase = MATCH_LEFT;
    } else {
        return cursor_take_key(&match->cursor, &match->scene, key);
    }
    return true;
}

static void take_game_event(struct match *match, struct event event, const char *hinted_move)
{
    const char *action = event.key < INPUT_NONE
                             ? memchr(match->action_keys, event.key, match->scene.action_count)
                             : NULL;
    if (is_click(event)) {
        if (cursor_go_to_point(&match->cursor, event.at)) {
            play_cell(match, event.key == INPUT_RIGHT_CLICK);
        }
    } else if (event.key == INPUT_ENTER && hinted_move[0]) {
        play_move(match, hinted_move);
    } else if (event.key == INPUT_ENTER || event.key == HOST_KEY_SECOND) {
        play_cell(match, event.key == HOST_KEY_SECOND);
    } else if (event.key == HOST_KEY_HINT) {
        give_hint(match);
    } else if (event.key == HOST_KEY_UNDO || event.key == HOST_KEY_REDO) {
        if (play_step(match, span_of(event.key == HOST_KEY_UNDO ? ":undo" : ":redo"))) {
            look_at_game(match);
        }
    } else if (action) {
        play_move(match, match->scene.actions[action - match->action_keys].line);
    }
}

/* Neither a stray click nor a reach for undo takes the final board away. */
static void take_final_event(struct match *match, struct event event)
{
    if (event.key == HOST_KEY_UNDO) {
        buffer_add_text(&match->message, "A finished game cannot be undone.");
    } else if (!is_click(event)) {
        match->phase = MATCH_LEFT;
    }
}

static void take_event(struct match *match, struct event event)
{
    const struct gamehost_hint hint = match->hint;
    const int key_before = match->key_to_confirm;
    match->hint.move[0] = '\0';
    match->key_to_confirm = INPUT_NONE;
    buffer_clear(&match->message);
    event.key = usual_key(event.key);
    if (take_session_key(match, event.key, key_before)) {
        return;
    }
    if (match->phase == MATCH_PLAYING) {
        take_game_event(match, event, hint.move);
    } else {
        take_final_event(match, event);
    }
}

bool match_play(struct screen *screen, struct session *session, const char *way_out,
                struct error *error)
{
    struct match match = {.screen = screen, .session = session, .way_out = way_out, .error = error};
    begin_game(&match);
    while (match.phase != MATCH_LEFT && match.phase != MATCH_FAILED) {
        take_event(&match, screen_next_event(screen, match_draw, &match));
    }
    scene_free(&match.scene);
    buffer_free(&match.message);
    field_free(&match.file);
    return match.phase != MATCH_FAILED;
}

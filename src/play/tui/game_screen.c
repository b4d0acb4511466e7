#include "play/tui/game_screen.h"

#include "host/colon_command.h"
#include "host/plugin.h"
#include "host/random.h"
#include "play/line_mode.h"
#include "play/tui/game_area.h"
#include "play/tui/tui.h"
#include "util/text.h"

#include <stdio.h>
#include <unistd.h>

struct game_screen {
    struct window *window;
    struct autosave *autosave;
    struct session *session;
    struct game_area area;
    struct bindings bindings;
    const char *quit_label;

    /* The clock runs from the first move to the last, but for a pause. */
    bool is_clock_running;
    double clock_start, seconds; /* `seconds` are those before the clock last started. */

    struct beat beat;

    /* These last until the next key. */
    bool is_beat_held;
    struct buffer message;
    bool is_message_faint;
    struct gamehost_hint hint;
    int key_to_confirm;

    struct buffer ending; /* How the game has ended. */
    struct field file_name;
    bool asks_for_file, is_paused, has_quit;

    /* As last drawn. */
    bool offers_escape;
    bool is_too_small; /* For the board of a game in real time. */

    bool has_failed; /* It cannot go on, and `error` says why. */
    struct error *error;
};

/* Playing. Each step shows its result in the area, and may add to the message. */

static double seconds_played(const struct game_screen *screen)
{
    return screen->seconds +
           (screen->is_clock_running ? window_seconds(screen->window) - screen->clock_start : 0);
}

static uint64_t milliseconds(const struct game_screen *screen)
{
    return (uint64_t)(seconds_played(screen) * 1000);
}

static void run_clock(struct game_screen *screen, bool is_running)
{
    screen->seconds = seconds_played(screen);
    screen->clock_start = window_seconds(screen->window);
    screen->is_clock_running = is_running && !session_is_over(screen->session);
}

static bool is_real_time(const struct game_screen *screen)
{
    return screen->area.scene.beat_milliseconds > 0 && !session_is_over(screen->session);
}

/* Sets the timer as the view asks. In real time the clock runs only while the beat does. */
static void follow_beat(struct game_screen *screen)
{
    const bool beats = is_real_time(screen) && !screen->is_beat_held;
    if (is_real_time(screen)) {
        run_clock(screen, beats);
    }
    beat_set(&screen->beat, beats ? screen->area.scene.beat_milliseconds / 1000.0 : 0,
             window_seconds(screen->window));
}

/* For whatever takes the player's eyes or hands off a game in real time. */
static void hold_beat(struct game_screen *screen)
{
    screen->is_beat_held = true;
    follow_beat(screen);
}

static void set_paused(struct game_screen *screen, bool is_paused)
{
    screen->is_paused = is_paused;
    run_clock(screen, !is_paused && screen->seconds > 0);
    hold_beat(screen);
    autosave_update(screen->autosave, milliseconds(screen));
}

static void tell_problem(struct game_screen *screen)
{
    if (screen->area.scene.problem) {
        buffer_print(&screen->message, "The game's view is faulty: %s.\n",
                     screen->area.scene.problem);
    }
}

static void tell_ending(struct game_screen *screen, size_t place)
{
    static const char *const endings[] = {
        [GAMEHOST_WON] = "You won!",
        [GAMEHOST_LOST] = "You lost.",
        [GAMEHOST_DRAWN] = "It is a draw.",
        [GAMEHOST_ENDED] = "Game over.",
    };
    const enum gamehost_result result = session_game(screen->session)->reply->result;
    const bool has_score = session_game(screen->session)->vtable->score && result != GAMEHOST_LEFT;
    const int64_t score = has_score ? instance_score(session_instance(screen->session)) : 0;
    const struct time_text value = format_result(has_score, score, milliseconds(screen));
    const char *kind = has_score ? "score" : "time";
    buffer_add_text(&screen->ending, endings[result] ? endings[result] : "The game has ended.");
    if (place == 1) {
        buffer_print(&screen->ending, " %s is your best %s.", value.text, kind);
    } else if (place > 1) {
        buffer_print(&screen->ending, " %s is number %zu of your best %ss.", value.text, place,
                     kind);
    } else if (has_score) {
        buffer_print(&screen->ending, " You scored %s.", value.text);
    }
    if ((result == GAMEHOST_WON || has_score) && !screen->autosave->progress.counts) {
        buffer_add_text(&screen->ending, " This game does not count for the scores.");
    }
}

static void tell_notices(struct game_screen *screen)
{
    const char *notices[] = {session_take_notice(screen->session),
                             autosave_take_notice(screen->autosave)};
    for (size_t i = 0; i < COUNT_OF(notices); i++) {
        if (notices[i]) {
            struct error notice;
            set_error(&notice, "%s", notices[i]);
            reply_with_refusal(&screen->message, &notice);
        }
    }
}

/* Saves the game after a step, or scores it. */
static void finish_step(struct game_screen *screen)
{
    const size_t place = autosave_update(screen->autosave, milliseconds(screen));
    buffer_clear(&screen->ending);
    if (session_is_over(screen->session)) {
        tell_ending(screen, place);
    }
    tell_notices(screen);
    tell_problem(screen);
}

/* A game that is continued has its clock running at once, or it could be studied for nothing.
 * One in real time waits for a key. */
static void start_at(struct game_screen *screen, uint64_t time)
{
    screen->is_clock_running = false;
    screen->seconds = (double)time / 1000;
    run_clock(screen, time > 0);
    game_area_begin(&screen->area);
    hold_beat(screen);
    finish_step(screen);
}

static void begin_game(struct game_screen *screen)
{
    start_at(screen, autosave_begin(screen->autosave, screen->session));
    const char *resumed = session_resumed_file(screen->session);
    if (resumed) {
        game_area_recall_text(&screen->area, resumed);
    }
}

/* Plays a line as the player typed it, which may be :undo, :redo or :restart. False if the host has
 * refused it, or failed. */
static bool take_step(struct game_screen *screen, struct span line)
{
    const enum step_outcome outcome = session_play(screen->session, line, screen->error);
    struct span move;
    struct error unused;
    const enum colon_command command = colon_command_parse(line, &move, &unused);
    if (outcome == STEP_REFUSED) {
        reply_with_refusal(&screen->message, screen->error);
    } else if (outcome == STEP_DONE && command == COMMAND_UNDO) {
        reply_to_undo(&screen->message, screen->session);
    }
    screen->is_beat_held |= command != COMMAND_NONE;
    screen->has_failed = outcome == STEP_FAILED;
    if (outcome == STEP_DONE) {
        const bool is_rejected = session_game(screen->session)->reply->result == GAMEHOST_REJECTED;
        free(screen->area.rejected);
        screen->area.rejected = is_rejected ? copy_span(move) : NULL;
    }
    return outcome == STEP_DONE;
}

/* The same, and it shows what came of it. Returns whether the game took the line. */
static bool play_line(struct game_screen *screen, struct span line)
{
    struct game_area *area = &screen->area;
    if (!take_step(screen, line)) {
        return false;
    }
    game_area_add_text(area, line);
    const struct reply *reply = session_game(area->session)->reply;
    const bool is_taken = reply->result != GAMEHOST_REJECTED;
    if (is_taken) {
        run_clock(screen, true);
    } else if (!area->shows_text) {
        struct span reason = span_from(reply->output, span_run_length(reply->output, '\n'));
        buffer_add(&screen->message, span_take(&reason, '\n'));
        buffer_add_byte(&screen->message, '\n');
    }
    area->milliseconds = milliseconds(screen);
    game_area_refresh(area);
    /* Showing it anywhere but on the move would tell where the move was not. */
    const struct gamehost_game *game = session_game(area->session)->vtable;
    if (is_taken && (game_flags(game) & GAMEHOST_KEEPS_SECRET) && !game_is_beat(game, line)) {
        cursor_reset(&area->board);
        area->board.hides_cursor = true;
    }
    finish_step(screen);
    return is_taken;
}

/* Plays a line from the view or from a hint. */
static bool play_move(struct game_screen *screen, const char *move)
{
    SCOPED(buffer) line = {0};
    colon_command_quote(&line, move);
    return play_line(screen, buffer_span(&line));
}

/* Whatever the host has to say of a beat, the player gets time to read it. */
static void keep_beat(struct game_screen *screen)
{
    follow_beat(screen);
    if (beat_take(&screen->beat, window_seconds(screen->window))) {
        const size_t said = screen->message.length;
        const bool is_taken = play_move(screen, session_game(screen->session)->vtable->beat_line);
        screen->is_beat_held = !is_taken || screen->message.length > said;
        follow_beat(screen);
    }
}

static void give_hint(struct game_screen *screen)
{
    struct game_area *area = &screen->area;
    if (!session_hint(area->session, &screen->hint, screen->error)) {
        screen->has_failed = true;
        return;
    }
    reply_with_hint(&screen->message, &screen->hint);
    hold_beat(screen);
    if (screen->hint.move[0]) {
        autosave_stop_counting(screen->autosave);
        cursor_go_to_move(&area->board, screen->hint.move);
    }
    scene_add_hint(&area->scene, &screen->hint);
    tell_problem(screen);
}

static void forget_message(struct game_screen *screen)
{
    if (screen->hint.cell_count != 0 || screen->area.rejected) {
        free(screen->area.rejected);
        screen->area.rejected = NULL;
        game_area_refresh(&screen->area);
    }
    screen->hint = (struct gamehost_hint){0};
    screen->is_message_faint = false;
    buffer_clear(&screen->message);
}

static void start_new_game(struct game_screen *screen, uint64_t seed)
{
    autosave_end(screen->autosave, milliseconds(screen));
    screen->has_failed = session_new_game(screen->session, seed, screen->error) != STEP_DONE;
    if (!screen->has_failed) {
        begin_game(screen);
    }
}

/* The same board, from its opening if the view names one. */
static void restart(struct game_screen *screen)
{
    struct game_area *area = &screen->area;
    SCOPED_FREE char *opening = area->scene.opening ? copy_string(area->scene.opening) : NULL;
    if (session_is_over(area->session) && game_has_undo(session_game(area->session)->vtable)) {
        /* From its seed, so that the finished game's recording stays finished. */
        start_new_game(screen, session_game(area->session)->launch.setup.seed);
    } else if (take_step(screen, span_of(":restart"))) {
        start_at(screen, 0);
    } else {
        return;
    }
    if (screen->has_failed) {
        return;
    }
    autosave_stop_counting(screen->autosave);
    if (opening && !session_is_over(area->session)) {
        cursor_go_to_move(&area->board, opening);
        play_move(screen, opening);
    }
}

/* Telling the player which keys apply: in the footer, and at length on a page of its own */

enum need {
    NEEDS_PLAY = 1,
    NEEDS_UNDO = 2,
    NEEDS_HINT = 4
};

static const struct host_command {
    enum host_key key;
    unsigned needs;
    const char *label, *meaning;
} commands[] = {
    {HOST_KEY_PAUSE, NEEDS_PLAY, "pause", "stop the clock, and hide the game"},
    {HOST_KEY_UNDO, NEEDS_UNDO, "undo", "take back a move, even the last of the game"},
    {HOST_KEY_REDO, NEEDS_UNDO | NEEDS_PLAY, "redo", "play a move that was taken back"},
    {HOST_KEY_HINT, NEEDS_HINT | NEEDS_PLAY, "hint", "suggest a move, and say why"},
    {HOST_KEY_RESTART, NEEDS_UNDO, "restart", "start this game again"},
    {HOST_KEY_NEW, 0, "new game", "start a new game"},
    {HOST_KEY_SAVE, 0, "save", "save; gamehost --tui --resume=FILE goes on"},
    {HOST_KEY_HELP, 0, "help", "show this"},
    {HOST_KEY_QUIT, 0, NULL, "leave"},
};

static bool applies(const struct host_command *command, const struct session *session)
{
    const unsigned offered = (session_is_over(session) ? 0 : NEEDS_PLAY) |
                             (game_has_undo(session_game(session)->vtable) ? NEEDS_UNDO : 0) |
                             (session_game(session)->vtable->hint ? NEEDS_HINT : 0);
    return (command->needs & ~offered) == 0;
}

/* The first half of a move may show something, so a game that has no undo keeps it. */
static bool can_drop_move(const struct session *session)
{
    return history_is_mid_move(&session_game(session)->play.history) &&
           game_has_undo(session_game(session)->vtable);
}

static bool works_as(const struct bindings *bindings, int key, enum key_use use)
{
    return bindings_use(bindings, (struct event){.key = key}) == use;
}

/* A key that the game has taken is left out, and Esc stands for it. */
static void offer(struct game_screen *screen, struct key_row *row, int key, enum key_use use,
                  const char *meaning)
{
    if (works_as(&screen->bindings, key, use)) {
        key_row_add(row, key, meaning);
    } else if (meaning) {
        screen->offers_escape = true;
    }
}

static void add_game_keys(struct game_screen *screen, struct key_row *row)
{
    static const int page_keys[] = {INPUT_PAGE_UP, INPUT_PAGE_DOWN};
    const struct bindings *bindings = &screen->bindings;
    const struct gamehost_game *game = session_game(screen->session)->vtable;
    const struct game_area *area = &screen->area;
    const struct scene *scene = &area->scene;
    if (area->has_cursor && works_as(bindings, INPUT_LEFT, USE_HOST)) {
        key_row_add_arrows(row, "move");
    }
    if (screen->hint.move[0]) {
        key_row_add(row, INPUT_ENTER, "play the hint");
    } else if (works_as(bindings, INPUT_ENTER, USE_TYPING)) {
        key_row_add(row, INPUT_ENTER, "send the line");
    } else {
        offer(screen, row, INPUT_ENTER, USE_HOST, area->has_cursor ? scene->left_verb : NULL);
    }
    offer(screen, row, HOST_KEY_SECOND, USE_HOST, area->has_cursor ? scene->right_verb : NULL);
    for (size_t i = 0; i < scene->panel_count; i++) {
        offer(screen, row, INPUT_LEFT_CLICK, USE_HOST, scene->panels[i]->left_verb);
    }
    key_row_add(row, INPUT_ESCAPE, can_drop_move(area->session) ? "drop the move" : NULL);
    if (!bindings->is_after_escape) {
        add_owned_keys(row, scene);
    }
    for (size_t i = 0; i < scene->action_count; i++) {
        offer(screen, row, bindings->action_keys[i], USE_ACTION, scene->actions[i].name);
    }
    offer(screen, row, HOST_KEY_NOTES, USE_HOST, game->notes ? game->notes_name : NULL);
    if (area->shows_text && area->text.has_more) {
        key_row_add_group(row, page_keys, COUNT_OF(page_keys), "scroll");
    }
}

/* Lists the keys that work as the next key. */
static void fill_footer(struct game_screen *screen, struct frame *frame)
{
    screen->offers_escape = false;
    if (!session_is_over(screen->session)) {
        add_game_keys(screen, &frame->game_keys);
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *label = commands[i].label ? commands[i].label : screen->quit_label;
        if (applies(&commands[i], screen->session)) {
            offer(screen, &frame->host_keys, commands[i].key, USE_HOST, label);
        }
    }
    offer(screen, &frame->fewest_keys, HOST_KEY_HELP, USE_HOST, "help");
    offer(screen, &frame->fewest_keys, HOST_KEY_QUIT, USE_HOST, screen->quit_label);
    if (screen->offers_escape && !screen->bindings.is_after_escape &&
        !can_drop_move(screen->session)) {
        const bool has_others = frame->host_keys.count > 1;
        key_row_add(&frame->host_keys, INPUT_ESCAPE, has_others ? "more" : "commands");
        key_row_add(&frame->fewest_keys, INPUT_ESCAPE, "commands");
    }
}

#define PAGE_WIDTH 100

struct help_page {
    const char *title;
    struct buffer text;
    int first_line;
    int height; /* As last drawn. */
};

static void explain(struct buffer *out, const char *keys, const char *meaning)
{
    if (meaning) {
        buffer_print(out, "  %-26s%s\n", keys, meaning);
    }
}

static void explain_key(struct buffer *out, const struct bindings *bindings, int key,
                        enum key_use use, const char *meaning)
{
    SCOPED_FREE char *keys =
        format_string(works_as(bindings, key, use) ? "%c" : "Esc, then %c", key);
    explain(out, keys, meaning);
}

static void explain_game_keys(struct buffer *out, const struct game_area *area,
                              const struct bindings *bindings)
{
    const struct scene *scene = &area->scene;
    if (area->has_cursor) {
        explain(out, works_as(bindings, 'h', USE_HOST) ? "Arrows, h j k l, wheel" : "Arrows, wheel",
                "move");
        explain(out, "PgUp PgDn Home End", "move far");
    }
    explain(out, area->has_cursor ? "Enter, space, left click" : "Left click", scene->left_verb);
    explain(out, area->has_cursor ? "f, right click" : "Right click", scene->right_verb);
    for (size_t i = 0; i < scene->panel_count; i++) {
        explain(out, "Left click in a panel", scene->panels[i]->left_verb);
        explain(out, "Right click in a panel", scene->panels[i]->right_verb);
    }
    struct key_row owned = {0};
    const char *middle_click = add_owned_keys(&owned, scene);
    explain(out, "Middle click", middle_click);
    for (size_t i = 0; i < owned.count; i++) {
        explain(out, owned.labels[i].keys, owned.labels[i].meaning);
    }
    for (size_t i = 0; i < scene->action_count; i++) {
        explain_key(out, bindings, bindings->action_keys[i], USE_ACTION, scene->actions[i].name);
    }
    explain(out, works_as(bindings, INPUT_UP, USE_TYPING) ? "Up, Ctrl-P" : "Ctrl-P",
            bindings->asks_for_line ? "bring back a line that was typed" : NULL);
    explain(out, "PgUp PgDn", area->shows_text ? "scroll the text" : NULL);
}

static void draw_help(struct canvas *canvas, void *context)
{
    struct help_page *page = context;
    const struct rect area = centred_column(canvas, 2, canvas->height - 3, PAGE_WIDTH);
    struct span text = buffer_span(&page->text);
    const int hidden_lines = text_height(text, area.width) - area.height;
    page->height = area.height;
    page->first_line = clamp(page->first_line, 0, hidden_lines);
    for (int i = 0; i < page->first_line; i++) {
        text_take_line(&text, area.width);
    }
    const int left = draw_title_bar(canvas, ROLE_BAR, page->title) + 1;
    canvas_write(canvas, 0, left, ROLE_BAR, "Help");
    draw_paragraph(canvas, area, ROLE_TEXT, ALIGN_LEFT, text);
    struct key_row keys = {0};
    if (hidden_lines > 0) {
        key_row_add_arrows(&keys, page->first_line < hidden_lines ? "read on" : "read back");
    }
    key_row_add(&keys, INPUT_ESCAPE, "back to the game");
    draw_key_row(canvas, canvas->height - 1, &keys);
}

/* Returns when the player closes the page. */
static void show_help(struct game_screen *screen)
{
    const struct gamehost_game *game = session_game(screen->session)->vtable;
    struct bindings *bindings = &screen->bindings;
    struct help_page page = {.title = session_game(screen->session)->name};
    bindings->is_after_escape = false;
    buffer_print(&page.text, "%s\n\nKeys:\n", game->summary);
    explain_game_keys(&page.text, &screen->area, bindings);
    explain_key(&page.text, bindings, HOST_KEY_NOTES, USE_HOST,
                game->notes ? game->notes_name : NULL);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *meaning = applies(&commands[i], screen->session) ? commands[i].meaning : NULL;
        explain_key(&page.text, bindings, commands[i].key, USE_HOST, meaning);
    }
    buffer_add_text(&page.text, "\nTo get this game again:\n  ");
    session_add_command_line(screen->session, &page.text);
    add_game_help(&page.text, "\nThe moves, as hints and saved games spell them", game->moves);

    set_paused(screen, true);
    int lines = 0;
    do {
        const int key = usual_key(window_next_event(screen->window, draw_help, &page).key);
        lines = lines_to_go(key, page.height);
        page.first_line += lines;
    } while (lines != 0);
    set_paused(screen, false);
    buffer_free(&page.text);
}

/* The screen, and what each key does on it */

#define PAUSED "Paused. Press a key to go on."
#define AT_ONCE 1e-6 /* A frame with a lifetime of 0 would last for ever. */

/* Only drawing tells whether the whole board is in sight. */
static void draw_beat(struct canvas *canvas, struct frame *frame, struct game_screen *screen)
{
    const struct scene *scene = &screen->area.scene;
    const struct layout *layout = &screen->area.board.grid.layout;
    screen->is_too_small =
        layout->rows.count < scene->rows || layout->columns.count < scene->columns;
    if (screen->is_too_small || canvas->follows_suspension) {
        hold_beat(screen);
    }
    if (screen->is_too_small) {
        frame->message = span_of("Paused: the window is too small for the board.");
    } else if (screen->is_beat_held && frame->message.length == 0) {
        const bool is_new = session_game(screen->session)->play.history.done == 0;
        frame->message = span_of(is_new ? "Press a key to start." : PAUSED);
    }
    /* The clock is drawn with each beat, but a slow beat must not keep it waiting. */
    const double wait = screen->beat.due - window_seconds(screen->window);
    if (!screen->is_beat_held && wait < canvas->lifetime) {
        canvas->lifetime = wait > AT_ONCE ? wait : AT_ONCE;
    }
}

static void draw(struct canvas *canvas, void *context)
{
    struct game_screen *screen = context;
    struct frame frame = {.file_name = screen->asks_for_file ? &screen->file_name : NULL};
    game_area_describe(&screen->area, &frame);
    frame.message = buffer_span(&screen->message);
    frame.is_message_faint = screen->is_message_faint;
    frame.banner = buffer_span(&screen->ending);
    snprintf(frame.counters, sizeof frame.counters, "Moves: %zu  Time: %s ",
             session_game(screen->session)->play.history.done,
             format_time(milliseconds(screen)).text);
    if (screen->is_paused) {
        frame.status = "";
        struct rect middle = frame_draw_top(canvas, &frame);
        middle.top += middle.height / 2;
        draw_paragraph(canvas, middle, ROLE_STRONG, ALIGN_CENTRE, span_of(PAUSED));
        return;
    }
    const double seconds = seconds_played(screen);
    canvas->lifetime = screen->is_clock_running ? (double)((long)seconds + 1) - seconds : 0;
    fill_footer(screen, &frame);
    const struct rect place = frame_draw_top(canvas, &frame);
    const int end = game_area_draw(canvas, place, &screen->area, screen->bindings.asks_for_line);
    if (is_real_time(screen)) {
        draw_beat(canvas, &frame, screen);
    }
    frame_draw_bottom(canvas, &frame, end);
}

/* Asks for the file, and suggests the last one, or else a name that is free. */
static void save(struct game_screen *screen)
{
    const char *game = session_game(screen->session)->name;
    for (unsigned number = 1; screen->file_name.text.length == 0; number++) {
        SCOPED_FREE char *name = number == 1 ? format_string("%s.transcript", game)
                                             : format_string("%s-%u.transcript", game, number);
        field_set(&screen->file_name, access(name, F_OK) == 0 ? "" : name);
    }
    screen->asks_for_file = true;
    hold_beat(screen);
    int key = INPUT_NONE;
    while (key != INPUT_ENTER && key != INPUT_ESCAPE && key != INPUT_CLOSED) {
        key = window_next_event(screen->window, draw, screen).key;
        field_take_key(&screen->file_name, key);
    }
    screen->asks_for_file = false;
    const struct span file = span_trim(buffer_span(&screen->file_name.text));
    if (key == INPUT_ENTER && file.length > 0) {
        reply_to_save(&screen->message, screen->session, file);
    }
}

/* A slip of the finger must not cost a game: with moves at stake, the key is pressed twice. */
static bool may_give_up(struct game_screen *screen, int key, int key_before, const char *purpose)
{
    if (session_is_over(screen->session) || session_game(screen->session)->play.history.done == 0 ||
        key == key_before) {
        return true;
    }
    screen->key_to_confirm = key;
    hold_beat(screen);
    buffer_print(&screen->message, "Press %c again to give up this game and %s.", key, purpose);
    return false;
}

/* The keys that also serve once the game is over. False if it is none of them. */
static bool take_session_key(struct game_screen *screen, int key, int key_before)
{
    if (key == HOST_KEY_NEW) {
        if (may_give_up(screen, key, key_before, "start a new one")) {
            /* Or saving this game would offer to replace the last one. */
            field_set(&screen->file_name, "");
            start_new_game(screen, random_fresh_seed());
        }
    } else if (key == HOST_KEY_RESTART) {
        if (!game_has_undo(session_game(screen->session)->vtable) ||
            may_give_up(screen, key, key_before, "start it again")) {
            restart(screen);
        }
    } else if (key == HOST_KEY_UNDO) {
        play_line(screen, span_of(":undo"));
    } else if (key == HOST_KEY_SAVE) {
        save(screen);
    } else if (key == HOST_KEY_HELP) {
        show_help(screen);
    } else if (key == HOST_KEY_QUIT || key == INPUT_CLOSED) {
        screen->has_quit = key == INPUT_CLOSED || autosave_is_saved(screen->autosave) ||
                           session_is_recorded(screen->session) ||
                           may_give_up(screen, key, key_before, "leave");
    } else {
        return game_area_take_key(&screen->area, key);
    }
    return true;
}

/* Brings the cursor to a click. False if that missed, or if a key has only revealed the cursor. */
static bool reach_cell(struct game_area *area, struct event event)
{
    if (is_click(event)) {
        return cursor_go_to_click(&area->board, event);
    }
    const bool was_shown = area->has_cursor && !area->board.hides_cursor;
    area->board.hides_cursor = false;
    return was_shown;
}

static void take_playing_key(struct game_screen *screen, struct event event)
{
    struct game_area *area = &screen->area;
    const bool is_second = event.key == HOST_KEY_SECOND || event.key == INPUT_RIGHT_CLICK;
    const bool is_first = event.key == INPUT_ENTER || event.key == INPUT_LEFT_CLICK;
    const char *panel_move = panel_line(&area->board, event);
    if (panel_move) {
        play_move(screen, panel_move);
    } else if ((is_first || is_second) && reach_cell(area, event)) {
        const struct cell_index place = area->board.viewpoint.cursor;
        const struct scene_cell *cell = scene_cell(&area->scene, place.row, place.column);
        const char *line = is_second ? cell->right_line : cell->left_line;
        const char *verb = is_second ? area->scene.right_verb : area->scene.left_verb;
        if (line) {
            play_move(screen, line);
        } else if (verb) {
            buffer_print(&screen->message, "Nothing to %s here.", verb);
        }
    } else if (event.key == HOST_KEY_REDO) {
        play_line(screen, span_of(":redo"));
    } else if (event.key == HOST_KEY_HINT) {
        give_hint(screen);
    } else if (event.key == HOST_KEY_NOTES && session_game(screen->session)->vtable->notes) {
        autosave_stop_counting(screen->autosave);
        area->shows_notes = !area->shows_notes;
        game_area_refresh(area);
        tell_problem(screen);
    } else if (event.key == HOST_KEY_PAUSE) {
        set_paused(screen, true);
        window_next_event(screen->window, draw, screen);
        set_paused(screen, false);
        screen->is_beat_held = false;
    }
}

/* A key that does nothing now, as an arrow against a wall, is no mistake to shout about. */
static void take_owned_key(struct game_screen *screen, struct event event)
{
    struct game_area *area = &screen->area;
    const bool is_on_cell = reach_cell(area, event);
    const char *line = owned_key_line(&area->scene, event.key,
                                      is_on_cell ? area->board.viewpoint.cursor : NO_CELL);
    screen->is_message_faint = line && !play_move(screen, line);
}

/* Line mode's commands serve here too. */
static void send_line(struct game_screen *screen, struct span line)
{
    struct span rest;
    struct error error;
    const enum colon_command command = colon_command_parse(line, &rest, &error);
    if (colon_command_is_recorded(command)) {
        play_line(screen, line);
    } else if (command == COMMAND_HINT) {
        give_hint(screen);
    } else if (command == COMMAND_HELP) {
        show_help(screen);
    } else if (command == COMMAND_SEED) {
        session_add_command_line(screen->session, &screen->message);
    } else if (command == COMMAND_SAVE) {
        reply_to_save(&screen->message, screen->session, rest);
    } else if (command == COMMAND_QUIT) {
        screen->has_quit = true;
    } else {
        reply_with_refusal(&screen->message, &error);
    }
}

static void take_event(struct game_screen *screen, struct event event)
{
    const struct gamehost_hint hint = screen->hint;
    const int key_before = screen->key_to_confirm;
    const enum key_use use = bindings_use(&screen->bindings, event);
    const bool was_held = screen->is_beat_held && is_real_time(screen);
    screen->key_to_confirm = INPUT_NONE;
    screen->is_beat_held = false;
    forget_message(screen);
    if (was_held && use == USE_HOST && event.key == HOST_KEY_PAUSE) {
        return;
    }
    if (screen->is_too_small && is_real_time(screen)) {
        /* A move would be played unseen, and with no beat to hurry it. */
        take_session_key(screen, use == USE_HOST ? event.key : INPUT_NONE, key_before);
    } else if (hint.move[0] &&
               (use == USE_HOST ? usual_key(event.key) : event.key) == INPUT_ENTER) {
        play_move(screen, hint.move);
    } else if (use == USE_OWNED) {
        take_owned_key(screen, event);
    } else if (use == USE_TYPING && event.key == INPUT_ENTER) {
        send_line(screen, span_of(field_send(&screen->area.line)));
    } else if (use == USE_TYPING) {
        field_take_key(&screen->area.line, event.key);
    } else if (use == USE_ACTION) {
        play_move(screen, action_line(&screen->bindings, &screen->area.scene, event.key));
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
    return session_game(screen->session)->reply->result == GAMEHOST_LEFT &&
           !screen->area.shows_text;
}

static void play(struct game_screen *screen)
{
    struct bindings *bindings = &screen->bindings;
    while (!screen->has_failed && !screen->has_quit && !has_left(screen)) {
        bindings_update(bindings, &screen->area.scene, !session_is_over(screen->session));
        bindings->is_typing = screen->area.line.text.length > 0;
        bindings->has_cursor = screen->area.has_cursor;
        const struct event event = window_next_event(screen->window, draw, screen);
        if (event.key == INPUT_TIME) {
            autosave_update(screen->autosave, milliseconds(screen));
            tell_notices(screen);
        } else if (event.key == INPUT_ESCAPE && screen->key_to_confirm == INPUT_NONE) {
            hold_beat(screen);
            forget_message(screen);
            if (can_drop_move(screen->session)) {
                play_line(screen, span_of(":undo"));
            } else {
                bindings->is_after_escape = !bindings->is_after_escape && screen->offers_escape;
            }
        } else {
            take_event(screen, event);
            bindings->is_after_escape &= screen->key_to_confirm != INPUT_NONE;
        }
        if (!screen->has_failed && !screen->has_quit) {
            keep_beat(screen);
        }
    }
}

bool game_screen_play(struct player *player, struct session *session, struct error *error)
{
    struct game_screen screen = {.window = player->window,
                                 .autosave = &player->autosave,
                                 .session = session,
                                 .area = {.session = session},
                                 .quit_label = player->has_menu ? "menu" : "quit",
                                 .key_to_confirm = INPUT_NONE,
                                 .error = error};
    session_set_full_screen(session);
    begin_game(&screen);
    const char *resumed = session_resumed_file(session);
    if (resumed && !autosave_is_saved(screen.autosave)) {
        field_set(&screen.file_name, resumed);
    } else if (!resumed && player->is_seed_known) {
        autosave_stop_counting(screen.autosave);
    }
    player->is_seed_known = false;
    play(&screen);
    if (!screen.has_failed && has_left(&screen)) {
        struct span words = session_game(session)->reply->output;
        words = span_from(words, span_run_length(words, '\n'));
        add_visible_lines(&player->message, words);
        buffer_add_text(&player->message, span_last_line(words).length > 0 ? "\n" : "");
    } else if (autosave_is_saved(screen.autosave) && !player->has_menu) {
        buffer_add_text(&player->message,
                        "The game is saved. To go on, run gamehost and choose Continue.\n");
    }
    /* After a failure, what was saved stays as it is. */
    if (!screen.has_failed) {
        autosave_end(screen.autosave, milliseconds(&screen));
    }
    autosave_free(screen.autosave);
    game_area_free(&screen.area);
    buffer_free(&screen.message);
    buffer_free(&screen.ending);
    field_free(&screen.file_name);
    return !screen.has_failed;
}

enum status tui_play(struct session *session, struct tui_options options)
{
    struct error error;
    struct player player = {.window = window_open(options.color, &error),
                            .is_seed_known = options.is_seed_given};
    if (!player.window) {
        complain("%s; using line mode", error.message);
        return line_mode_play(session, options.color);
    }
    const bool is_played = game_screen_play(&player, session, &error);
    window_close(player.window);
    fputs(buffer_string(&player.message), stdout);
    buffer_free(&player.message);
    if (!is_played) {
        complain("%s", error.message);
    }
    return is_played ? STATUS_OK : STATUS_FAILED;
}

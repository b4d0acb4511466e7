#include "play/tui/current_game.h"

#include "host/colon_command.h"
#include "host/plugin.h"
#include "host/random.h"
#include "play/replies.h"
#include "play/tui/times.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

double game_seconds(const struct current_game *game)
{
    return game->seconds +
           (game->is_clock_running ? window_seconds(game->window) - game->clock_start : 0);
}

static uint64_t milliseconds(const struct current_game *game)
{
    return (uint64_t)(game_seconds(game) * 1000);
}

static void run_clock(struct current_game *game, bool is_running)
{
    game->seconds = game_seconds(game);
    game->clock_start = window_seconds(game->window);
    game->is_clock_running = is_running && !session_is_over(game->area.session);
}

void game_set_paused(struct current_game *game, bool is_paused)
{
    run_clock(game, !is_paused && game->seconds > 0);
    autosave_update(game->autosave, milliseconds(game));
}

static void tell_problem(struct current_game *game)
{
    if (game->area.scene.problem) {
        buffer_print(&game->message, "The game's view is faulty: %s.\n", game->area.scene.problem);
    }
}

static const char *ending_of(enum gamehost_result result)
{
    switch (result) {
    case GAMEHOST_WON:
        return "You won!";
    case GAMEHOST_LOST:
        return "You lost.";
    case GAMEHOST_DRAWN:
        return "It is a draw.";
    default:
        return "The game has ended.";
    }
}

static void tell_ending(struct current_game *game, size_t place)
{
    const enum gamehost_result result = session_reply(game->area.session)->result;
    const struct time_text time = format_exact_time(milliseconds(game));
    buffer_add_text(&game->ending, ending_of(result));
    if (place == 1) {
        buffer_print(&game->ending, " %s is your best time.", time.text);
    } else if (place > 1) {
        buffer_print(&game->ending, " %s is number %zu of your best times.", time.text, place);
    } else if (result == GAMEHOST_WON && !autosave_counts(game->autosave)) {
        buffer_add_text(&game->ending, " This game does not count for the scores.");
    }
}

static void tell_notices(struct current_game *game)
{
    const char *notices[] = {session_take_notice(game->area.session),
                             autosave_take_notice(game->autosave)};
    for (size_t i = 0; i < COUNT_OF(notices); i++) {
        if (notices[i]) {
            struct error notice;
            set_error(&notice, "%s", notices[i]);
            reply_with_refusal(&game->message, &notice);
        }
    }
}

/* Saves the game after a step, or scores it. */
static void finish_step(struct current_game *game)
{
    const size_t place = autosave_update(game->autosave, milliseconds(game));
    buffer_clear(&game->ending);
    if (session_is_over(game->area.session)) {
        tell_ending(game, place);
    }
    tell_notices(game);
    tell_problem(game);
}

void game_note_time(struct current_game *game)
{
    autosave_update(game->autosave, milliseconds(game));
    tell_notices(game);
}

/* A game that is continued has its clock running at once, or it could be studied for nothing. */
static void start_at(struct current_game *game, uint64_t time)
{
    game->is_clock_running = false;
    game->seconds = (double)time / 1000;
    run_clock(game, time > 0);
    game_area_begin(&game->area);
    finish_step(game);
}

void game_begin(struct current_game *game)
{
    start_at(game, autosave_begin(game->autosave, game->area.session));
    const char *resumed = session_resumed_file(game->area.session);
    if (resumed) {
        game_area_recall_text(&game->area, resumed);
    }
}

void game_end(struct current_game *game)
{
    /* After a failure, what was saved stays as it is. */
    if (!game->has_failed) {
        autosave_end(game->autosave, milliseconds(game));
    }
    game_area_free(&game->area);
    buffer_free(&game->message);
    buffer_free(&game->ending);
}

void game_describe(const struct current_game *game, struct frame *frame)
{
    game_area_describe(&game->area, frame);
    frame->message = buffer_span(&game->message);
    frame->is_message_faint = game->is_message_faint;
    frame->banner = buffer_span(&game->ending);
    snprintf(frame->counters, sizeof frame->counters, "Moves: %zu  Time: %s ",
             session_step_count(game->area.session), format_time(milliseconds(game)).text);
}

static void tell_rejection(struct current_game *game, struct span output)
{
    output = span_from(output, span_run_length(output, '\n'));
    buffer_add(&game->message, span_take(&output, '\n'));
    buffer_add_byte(&game->message, '\n');
}

static bool take_step(struct current_game *game, struct span line)
{
    const enum step_outcome outcome = session_play(game->area.session, line, &game->error);
    if (outcome == STEP_REFUSED) {
        reply_with_refusal(&game->message, &game->error);
    }
    game->has_failed = outcome == STEP_FAILED;
    return outcome == STEP_DONE;
}

bool game_play_line(struct current_game *game, struct span line)
{
    struct game_area *area = &game->area;
    if (!take_step(game, line)) {
        return false;
    }
    game_area_add_text(area, line);
    game_area_refresh(area);
    const struct reply *reply = session_reply(area->session);
    const bool is_taken = reply->result != GAMEHOST_REJECTED;
    if (is_taken) {
        run_clock(game, true);
    } else if (!game_area_shows_text(area)) {
        tell_rejection(game, reply->output);
    }
    /* Showing it anywhere but on the move would tell where the move was not. */
    if (is_taken && (game_flags(session_game(area->session)) & GAMEHOST_KEEPS_SECRET)) {
        cursor_reset(&area->cursor, &area->scene);
        area->cursor.is_hidden = true;
    }
    finish_step(game);
    return is_taken;
}

bool game_play_move(struct current_game *game, const char *move)
{
    struct buffer line = {0};
    colon_command_quote(&line, move);
    const bool is_taken = game_play_line(game, buffer_span(&line));
    buffer_free(&line);
    return is_taken;
}

void game_give_hint(struct current_game *game)
{
    struct game_area *area = &game->area;
    if (!session_hint(area->session, &game->hint, &game->error)) {
        game->has_failed = true;
        return;
    }
    reply_with_hint(&game->message, &game->hint);
    if (game->hint.move[0]) {
        autosave_stop_counting(game->autosave);
        cursor_go_to_move(&area->cursor, &area->scene, game->hint.move);
    }
    scene_add_hint(&area->scene, &game->hint);
    tell_problem(game);
}

void game_toggle_notes(struct current_game *game)
{
    autosave_stop_counting(game->autosave);
    game->area.shows_notes = !game->area.shows_notes;
    game_area_refresh(&game->area);
    tell_problem(game);
}

void game_forget_message(struct current_game *game)
{
    if (game->hint.cell_count != 0) {
        game_area_refresh(&game->area);
    }
    game->hint = (struct gamehost_hint){0};
    game->is_message_faint = false;
    buffer_clear(&game->message);
}

static bool deal(struct current_game *game, uint64_t seed)
{
    autosave_end(game->autosave, milliseconds(game));
    game->has_failed = session_new_game(game->area.session, seed, &game->error) != STEP_DONE;
    if (!game->has_failed) {
        game_begin(game);
    }
    return !game->has_failed;
}

void game_deal_new(struct current_game *game)
{
    deal(game, random_fresh_seed());
}

/* A finished game is dealt again from its seed, so that its recording stays finished. */
static bool start_again(struct current_game *game)
{
    const struct session *session = game->area.session;
    if (session_is_over(session) && game_has_undo(session_game(session))) {
        return deal(game, session_seed(session));
    }
    const bool is_done = take_step(game, span_of(":restart"));
    if (is_done) {
        start_at(game, 0);
    }
    return is_done;
}

void game_restart(struct current_game *game)
{
    struct game_area *area = &game->area;
    char *opening = area->scene.opening ? copy_string(area->scene.opening) : NULL;
    if (start_again(game)) {
        autosave_stop_counting(game->autosave);
        if (opening && !session_is_over(area->session)) {
            cursor_go_to_move(&area->cursor, &area->scene, opening);
            game_play_move(game, opening);
        }
    }
    free(opening);
}

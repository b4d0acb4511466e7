#include "host/undo.h"

#include "host/colon_command.h"
#include "host/plugin.h"

/* The history */

struct span history_step_lines(const struct history *history)
{
    const size_t end = history->done > 0 ? history->steps[history->done - 1].end : 0;
    return span_slice(buffer_span(&history->text), 0, end);
}

bool history_is_mid_move(const struct history *history)
{
    return history->half_start < history->loose.length;
}

static void set_loose(struct history *history, struct span lines)
{
    buffer_set(&history->loose, lines);
    history->half_start = lines.length;
}

static void close_step(struct history *history)
{
    const size_t start = history_step_lines(history).length;
    history->text.length = start;
    buffer_add(&history->text, buffer_span(&history->loose));
    APPEND(history->steps, history->done, history->step_capacity,
           (struct history_step){start + history->half_start, history->text.length});
    history->step_count = history->done;
    set_loose(history, span_of(""));
}

bool is_mid_move_after(bool was_mid_move, struct span line, enum gamehost_result result)
{
    return result == GAMEHOST_INCOMPLETE && (was_mid_move || span_trim(line).length > 0);
}

void history_add(struct history *history, struct span line, enum gamehost_result result)
{
    const bool is_mid_move = is_mid_move_after(history_is_mid_move(history), line, result);
    buffer_add(&history->loose, line);
    buffer_add_byte(&history->loose, '\n');
    if (result != GAMEHOST_REJECTED && result != GAMEHOST_INCOMPLETE) {
        close_step(history);
    } else if (!is_mid_move) {
        history->half_start = history->loose.length;
    }
}

/* A beat joins the step before it, so that undo goes back to before the player's last move. */
static void add_beat(struct history *history, struct span line, enum gamehost_result result)
{
    const size_t before = history->done;
    const bool ends_a_move = history_is_mid_move(history);
    history_add(history, line, result);
    if (history->done > before && before > 0 && !ends_a_move) {
        history->steps[before - 1].end = history->steps[before].end;
        history->done = history->step_count = before;
    }
}

struct span history_next_move(const struct history *history)
{
    const struct history_step step = history->steps[history->done];
    return span_slice(buffer_span(&history->text), step.move_start, step.end - 1);
}

bool history_undo(struct history *history)
{
    if (history_is_mid_move(history)) {
        history->loose.length = history->half_start;
        return true;
    }
    if (history->done == 0) {
        return false;
    }
    const size_t move_start = history->steps[--history->done].move_start;
    const size_t step_start = history_step_lines(history).length;
    set_loose(history, span_slice(buffer_span(&history->text), step_start, move_start));
    return true;
}

bool history_redo(struct history *history)
{
    if (history->done == history->step_count) {
        return false;
    }
    history->done++;
    set_loose(history, span_of(""));
    return true;
}

void history_free(struct history *history)
{
    buffer_free(&history->text);
    buffer_free(&history->loose);
    free(history->steps);
    *history = (struct history){0};
}

/* The commands */

/* The output limit of a test is for its whole play, restarts included. */
static const struct reply *count_output(struct undoable *play, const struct reply *reply)
{
    if (!play->launch.is_live && reply->output.length <= play->launch.output_limit) {
        play->launch.output_limit -= reply->output.length;
    }
    return reply;
}

const struct reply *undoable_start(struct undoable *play, struct subject *subject,
                                   const struct launch *launch)
{
    undoable_stop(play);
    play->subject = subject;
    play->launch = *launch;
    play->has_undone = false;
    play->history.done = play->history.step_count = 0;
    set_loose(&play->history, span_of(""));
    return count_output(play, subject->start(subject, &play->launch));
}

bool undoable_takes(unsigned format, const struct reply *last, struct span line)
{
    if (last->kind != REPLY_EXITED || last->result == GAMEHOST_REJECTED) {
        return last->kind == REPLY_WAITING;
    }
    struct error unused;
    const enum colon_command command = colon_command_parse(line, &line, &unused);
    return (command == COMMAND_UNDO || command == COMMAND_RESTART) &&
           format >= FORMAT_OF_UNDO_AFTER_END;
}

static const struct reply *refuse(struct undoable *play, enum verdict verdict)
{
    play->refusal = reply_of_refusal(verdict, &play->cause);
    return &play->refusal;
}

static const char *const verbs[] = {
    [COMMAND_UNDO] = "undo", [COMMAND_REDO] = "redo", [COMMAND_RESTART] = "restart"};

static bool history_go(struct history *history, bool is_back)
{
    return is_back ? history_undo(history) : history_redo(history);
}

static const struct reply *go_one_step(struct undoable *play, enum colon_command command)
{
    struct history *history = &play->history;
    const bool is_back = command == COMMAND_UNDO;
    const bool drops_half = is_back && history_is_mid_move(history);
    if (!history_go(history, is_back)) {
        set_error(&play->cause, "there is nothing to %s", verbs[command]);
        return refuse(play, VERDICT_WRONG_OUTPUT);
    }
    const struct reply *reply = play->subject->game->go_to(play->subject, history);
    if (reply->is_refusal) {
        history_go(history, !is_back);
        set_error(&play->cause, "cannot %s: %s", verbs[command], reply->cause);
        return refuse(play, reply->fault);
    }
    play->has_undone = play->has_undone || !drops_half;
    return count_output(play, reply);
}

const struct reply *undoable_line(struct undoable *play, struct span line)
{
    struct subject *subject = play->subject;
    const struct gamehost_game *game = subject->game->vtable;
    struct span move;
    const enum colon_command command = colon_command_parse(line, &move, &play->cause);
    if (command == COMMAND_NONE) {
        const struct reply *reply = subject->send(subject, move);
        if (game_is_beat(game, move)) {
            add_beat(&play->history, move, reply->result);
        } else {
            history_add(&play->history, move, reply->result);
        }
        return count_output(play, reply);
    }
    if (!colon_command_is_recorded(command)) {
        set_error(&play->cause, "of the host's commands, a transcript may hold only :undo, :redo "
                                "and :restart; write :: to send the game a colon");
        return refuse(play, VERDICT_UNUSABLE);
    }
    if (!game_has_undo(game)) {
        set_error(&play->cause, "this game has no %s%s", verbs[command],
                  game->flags & GAMEHOST_KEEPS_SECRET ? ", since that would show the answer" : "");
        return refuse(play, VERDICT_WRONG_OUTPUT);
    }
    if (command != COMMAND_RESTART) {
        return go_one_step(play, command);
    }
    const struct reply *reply = undoable_start(play, subject, &play->launch);
    play->has_undone = true;
    return reply;
}

void undoable_hint(struct undoable *play, struct gamehost_hint *hint)
{
    struct instance *instance = play->subject->game->instance(play->subject);
    if (!instance) {
        *hint = (struct gamehost_hint){.reason = "a program gives no hints"};
    } else if (instance_is_over(instance)) {
        *hint = (struct gamehost_hint){.reason = "the game is over"};
    } else if (history_is_mid_move(&play->history)) {
        *hint = (struct gamehost_hint){.reason = "finish the move"};
    } else {
        instance_hint(instance, hint);
    }
}

void undoable_stop(struct undoable *play)
{
    if (play->subject) {
        play->subject->stop(play->subject);
        play->subject = NULL;
    }
}

void undoable_free(struct undoable *play)
{
    undoable_stop(play);
    history_free(&play->history);
}

#include "host/undoable.h"

#include "host/colon_command.h"
#include "host/plugin.h"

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
    history_clear(&play->history);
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

static const struct reply *go_one_step(struct undoable *play, bool is_back)
{
    const char *verb = is_back ? "undo" : "redo";
    if (!(is_back ? history_undo : history_redo)(&play->history)) {
        set_error(&play->cause, "there is nothing to %s", verb);
        return refuse(play, VERDICT_WRONG_OUTPUT);
    }
    const struct reply *reply = play->subject->go_to(play->subject, &play->history);
    if (!reply->is_refusal) {
        return count_output(play, reply);
    }
    (is_back ? history_redo : history_undo)(&play->history);
    set_error(&play->cause, "cannot %s: %s", verb, reply->cause);
    return refuse(play, reply->fault);
}

static const struct reply *carry_out(struct undoable *play, enum colon_command command)
{
    const struct gamehost_game *game = play->subject->game;
    if (!game_has_undo(game)) {
        set_error(&play->cause, "this game has no %s%s", colon_command_name(command) + 1,
                  game->flags & GAMEHOST_KEEPS_SECRET ? ", since that would show the answer" : "");
        return refuse(play, VERDICT_WRONG_OUTPUT);
    }
    const struct reply *reply = command == COMMAND_RESTART
                                    ? undoable_start(play, play->subject, &play->launch)
                                    : go_one_step(play, command == COMMAND_UNDO);
    play->has_undone = play->has_undone || !reply->is_refusal;
    return reply;
}

const struct reply *undoable_line(struct undoable *play, struct span line)
{
    struct subject *subject = play->subject;
    if (!subject->game) {
        return subject->send(subject, line);
    }
    struct span move;
    const enum colon_command command = colon_command_parse(line, &move, &play->cause);
    if (command == COMMAND_NONE) {
        const struct reply *reply = subject->send(subject, move);
        history_add(&play->history, move, reply->result);
        return count_output(play, reply);
    }
    if (!colon_command_is_recorded(command)) {
        set_error(&play->cause, "of the host's commands, a transcript may hold only :undo, :redo "
                                "and :restart; write :: to send the game a colon");
        return refuse(play, VERDICT_UNUSABLE);
    }
    return carry_out(play, command);
}

void undoable_hint(struct undoable *play, struct gamehost_hint *hint)
{
    struct instance *instance = play->subject->instance(play->subject);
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

#include "subject/undoable.h"

#include "host/colon_command.h"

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
    history_clear(&play->history);
    return count_output(play, subject->start(subject, &play->launch));
}

static const struct reply *refuse(struct undoable *play, enum verdict verdict)
{
    play->refusal = reply_of_fault(verdict, &play->cause);
    play->refusal.is_refusal = true;
    return &play->refusal;
}

static bool move_in_history(struct undoable *play, enum colon_command command)
{
    const char *verb = command == COMMAND_UNDO   ? "undo"
                       : command == COMMAND_REDO ? "redo"
                                                 : "restart";
    if (play->subject->game->flags & GAMEHOST_KEEPS_SECRET) {
        return FAIL(&play->cause, "this game has no %s, since that would show the answer", verb);
    }
    const bool has_moved = command == COMMAND_RESTART ||
                           (command == COMMAND_UNDO ? history_undo : history_redo)(&play->history);
    return has_moved || FAIL(&play->cause, "there is nothing to %s", verb);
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
    if (!move_in_history(play, command)) {
        return refuse(play, VERDICT_WRONG_OUTPUT);
    }
    return command == COMMAND_RESTART ? undoable_start(play, subject, &play->launch)
                                      : count_output(play, subject->go_to(subject, &play->history));
}

void undoable_hint(struct undoable *play, struct gamehost_hint *hint)
{
    struct instance *instance = play->subject->instance(play->subject);
    if (instance_is_over(instance)) {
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

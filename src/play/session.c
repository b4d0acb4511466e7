/* The steps of a session that is open. */
#include "play/state.h"

#include "util/file.h"

#include <stdlib.h>
#include <unistd.h>

/* What cannot be written is left for the caller, who will meet the same error and report it. */
bool session_echo(void *context, struct span output)
{
    struct session *session = context;
    if (session->echoes && write_all(STDOUT_FILENO, span_from(output, session->echoed))) {
        session->echoed = output.length;
    }
    return false;
}

static bool check_instance(const struct session *session, struct error *error)
{
    const enum answer_fault fault = instance_answer(session_instance(session))->fault;
    return fault == FAULT_NONE ||
           FAIL(error, "the game '%s' %s", session->game_as_given, answer_fault_text(fault));
}

bool session_check_reply(const struct session *session, struct error *error)
{
    const struct reply *reply = session->reply;
    if (reply_is_played(reply)) {
        return true;
    }
    if (session->game.plugin) {
        return check_instance(session, error);
    }
    return FAIL(error, "%s%s", reply->cause,
                session_is_recorded(session) ? "; this turn is not recorded" : "");
}

static bool take_reply(struct session *session, const struct reply *reply, struct error *error)
{
    session->reply = reply;
    session->moves_by_itself = session->moves_by_itself || reply->moves_by_itself;
    return session_check_reply(session, error);
}

/* A plugin's recording stays in format 1 until it needs something of format 2. */
static const struct reply *start_plugin(struct session *session)
{
    struct data_files *files = instance_files(session->subject->instance(session->subject));
    undoable_stop(&session->play);
    data_files_allow_reading(files, plugin_path(session->game.plugin));
    const struct reply *reply = undoable_start(&session->play, session->subject, &session->launch);
    session->launch.setup.conditions.format = files->copies.count > 0 ? 2 : 1;
    return reply;
}

enum status session_start(struct session *session, uint64_t seed, struct error *error)
{
    session->launch.setup.seed = seed;
    session->echoed = 0;
    const struct reply *reply =
        session->game.plugin ? start_plugin(session)
                             : undoable_start(&session->play, session->subject, &session->launch);
    const bool is_played = take_reply(session, reply, error);
    if (reply->result == GAMEHOST_REJECTED) {
        instance_describe_rejection(reply->errors, session_game_name(session), error);
        return STATUS_USAGE;
    }
    if (reply->kind == REPLY_FAULT && reply->fault == VERDICT_UNUSABLE) {
        set_error(error, "%s", reply->cause);
        return STATUS_USAGE;
    }
    return is_played ? STATUS_OK : STATUS_FAILED;
}

static bool check_after_end(const struct session *session, struct span line, struct error *error)
{
    return (undoable_takes(FORMAT_OF_UNDO_AFTER_END, session->reply, line) ||
            FAIL(error, "the game is over")) &&
           recording_can_reopen(session, error);
}

enum step_outcome session_play(struct session *session, struct span line, struct error *error)
{
    const bool was_over = session_is_over(session);
    if (was_over && !check_after_end(session, line, error)) {
        return STEP_REFUSED;
    }
    session->echoed = 0;
    const struct reply *reply = undoable_line(&session->play, line);
    if (reply->is_refusal) {
        set_error(error, "%s", reply->cause);
        return STEP_REFUSED;
    }
    return take_reply(session, reply, error) && (!was_over || recording_reopen(session, error)) &&
                   recording_add_line(session, line, error)
               ? STEP_DONE
               : STEP_FAILED;
}

enum step_outcome session_send_key(struct session *session, struct key key, struct error *error)
{
    session->echoed = 0;
    return take_reply(session, session->subject->send_key(session->subject, key), error) &&
                   recording_add_key(session, key, error)
               ? STEP_DONE
               : STEP_FAILED;
}

enum step_outcome session_end_input(struct session *session, struct error *error)
{
    /* Many programs print for ever from here on, so this turn is held back until it is over. */
    session->echoes = false;
    session->echoed = 0;
    const struct reply *reply = session->subject->end_input(session->subject);
    const bool is_played = take_reply(session, reply, error);
    if (reply->kind == REPLY_FAULT && reply->fault != VERDICT_CRASHED) {
        set_error(error, "after the end of input, %s; so the recording ends with '! waiting'",
                  reply->cause);
        return STEP_REFUSED;
    }
    return is_played && recording_add_end_of_input(session, error) ? STEP_DONE : STEP_FAILED;
}

bool session_records_end(const struct session *session)
{
    return session->records_end;
}

/* --resume takes a file's last transcript, so another one there would bury the saved game. */
static bool end_recordings(struct session *session, struct error *error)
{
    if (!recording_close(session, RECORDING_AUTOSAVE, &session->notice)) {
        session->has_notice = true;
    }
    if (session->resumed) {
        free(session->resumed);
        session->resumed = NULL;
        return recording_close(session, RECORDING_NAMED, error);
    }
    struct recorder *recorder = session->recorders[RECORDING_NAMED];
    return !recorder || recorder_end_waiting(recorder, error);
}

enum step_outcome session_new_game(struct session *session, uint64_t seed, struct error *error)
{
    free(session->title);
    session->title = NULL;
    return end_recordings(session, error) && session_start(session, seed, error) == STATUS_OK &&
                   recording_add_start(session, true, error)
               ? STEP_DONE
               : STEP_FAILED;
}

bool session_hint(struct session *session, struct gamehost_hint *hint, struct error *error)
{
    undoable_hint(&session->play, hint);
    return !session->game.plugin || check_instance(session, error);
}

const struct reply *session_reply(const struct session *session)
{
    return session->reply;
}

size_t session_echoed(const struct session *session)
{
    return session->echoed;
}

const char *session_take_notice(struct session *session)
{
    const bool has_notice = session->has_notice;
    session->has_notice = false;
    return has_notice ? session->notice.message : NULL;
}

bool session_has_game(const struct session *session)
{
    return session->game.name != NULL;
}

const char *session_game_name(const struct session *session)
{
    return session->game.name;
}

const char *session_game_file(const struct session *session)
{
    return session->game.file;
}

const struct gamehost_game *session_game(const struct session *session)
{
    return session->subject->game;
}

const struct instance *session_instance(const struct session *session)
{
    return session->subject->instance(session->subject);
}

const struct words *session_arguments(const struct session *session)
{
    return &session->arguments;
}

uint64_t session_seed(const struct session *session)
{
    return session->launch.setup.seed;
}

const char *session_resumed_file(const struct session *session)
{
    return session->resumed;
}

size_t session_step_count(const struct session *session)
{
    return session->play.history.done;
}

bool session_has_undone(const struct session *session)
{
    return session->play.has_undone;
}

bool session_moves_by_itself(const struct session *session)
{
    return session->moves_by_itself;
}

bool session_is_recorded(const struct session *session)
{
    return session->recorders[RECORDING_NAMED] != NULL;
}

bool session_is_over(const struct session *session)
{
    return session->reply->kind != REPLY_WAITING;
}

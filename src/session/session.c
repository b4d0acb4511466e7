#include "session/state.h"

#include "transcript/writer.h"
#include "util/guard.h"
#include "util/memory.h"

#include <stdlib.h>

bool session_load(struct session *session, const char *game, struct error *error)
{
    guard_blame(game);
    session->game = copy_string(game);
    session->plugin = plugin_load(session->folders, game, error);
    if (!session->plugin) {
        return false;
    }
    session->play = undoable_create(plugin_game(session->plugin));
    instance_keep_styles(undoable_instance(session->play));
    instance_set_output_limit(undoable_instance(session->play), TRANSCRIPT_SIZE_LIMIT);
    return true;
}

struct deal session_deal(const struct session *session)
{
    return (struct deal){session_game_name(session), &session->arguments, session->seed};
}

bool add_answer(struct buffer *out, const struct answer *answer)
{
    const bool is_over = answer->result >= GAMEHOST_WON;
    write_output(out, answer->output);
    if (is_over) {
        write_ending(out, (struct ending){ENDING_EXIT, STATUS_OK});
    }
    return is_over;
}

static bool check_answer(const struct session *session, struct error *error)
{
    return session->answer->fault == FAULT_NONE || FAIL(error, "the game '%s' %s", session->game,
                                                        answer_fault_text(session->answer->fault));
}

/* The turn's first lines are in `session->turn`. */
static bool record_answer(struct session *session, struct error *error)
{
    const bool is_over = add_answer(&session->turn, session->answer);
    const enum record_outcome outcome =
        recorder_add(session->recorder, buffer_span(&session->turn), is_over, error);
    if (outcome == RECORD_DONE) {
        return true;
    }
    session->notice = *error;
    session->has_notice = outcome == RECORD_TOO_LONG;
    session->recording_has_stopped = true;
    struct error later;
    recorder_close(session->recorder, &later);
    session->recorder = NULL;
    return outcome == RECORD_TOO_LONG;
}

static bool record_start(struct session *session, struct error *error)
{
    const struct deal deal = session_deal(session);
    write_heading(&session->turn, NULL, &deal);
    return record_answer(session, error);
}

static enum status start_game(struct session *session, uint64_t seed, struct error *error)
{
    session->seed = seed;
    buffer_clear(&session->log);
    session->answer = undoable_start(session->play, seed, &session->arguments);
    if (session->answer->result == GAMEHOST_REJECTED) {
        instance_describe_rejection(session->answer, session_game_name(session), error);
        return STATUS_USAGE;
    }
    return check_answer(session, error) ? STATUS_OK : STATUS_FAILED;
}

static enum status start_recording(struct session *session, const struct session_settings *settings,
                                   struct error *error)
{
    if (!check_game_name(span_of(session_game_name(session)), error)) {
        return STATUS_USAGE;
    }
    const enum record_outcome outcome = recorder_open(
        &session->recorder, settings->record, settings->force ? RECORD_REPLACE : RECORD_NEW, error);
    if (outcome == RECORD_REFUSED) {
        return STATUS_USAGE;
    }
    return outcome == RECORD_DONE && record_start(session, error) ? STATUS_OK : STATUS_FAILED;
}

/* The game starts first, so that a mistyped argument leaves no file behind, and replaces none. */
static enum status begin(struct session *session, const struct session_settings *settings,
                         struct error *error)
{
    if (!session_load(session, settings->game, error)) {
        return STATUS_USAGE;
    }
    words_add_all(&session->arguments, settings->arguments);
    session->needs_dashes = settings->had_dashes;
    const enum status status = start_game(session, settings->seed, error);
    return status == STATUS_OK && settings->record ? start_recording(session, settings, error)
                                                   : status;
}

enum status session_open(struct session **session, const struct session_settings *settings,
                         struct error *error)
{
    struct session *fresh = allocate(1, sizeof *fresh);
    fresh->folders = settings->folders;
    fresh->named_folders = settings->named_folders;
    const enum status status =
        settings->resume ? session_resume(fresh, settings, error) : begin(fresh, settings, error);
    if (status == STATUS_OK) {
        *session = fresh;
    } else {
        session_close(fresh);
    }
    return status;
}

enum status session_close(struct session *session)
{
    struct error error;
    const bool is_closed = recorder_close(session->recorder, &error);
    const bool is_whole = is_closed && !session->recording_has_stopped;
    if (!is_closed) {
        complain("%s", error.message);
    }
    undoable_destroy(session->play);
    plugin_unload(session->plugin);
    guard_blame(NULL);
    words_free(&session->arguments);
    buffer_free(&session->log);
    buffer_free(&session->turn);
    free(session->saves);
    free(session->title);
    free(session->game);
    free(session);
    return is_whole ? STATUS_OK : STATUS_FAILED;
}

enum step_outcome session_play(struct session *session, struct span line, struct error *error)
{
    const struct answer *answer = undoable_line(session->play, line, error);
    if (!answer) {
        return STEP_REFUSED;
    }
    session->answer = answer;
    if (!check_answer(session, error)) {
        return STEP_FAILED;
    }
    buffer_add(&session->log, line);
    buffer_add_byte(&session->log, '\n');
    if (!session->recorder) {
        return STEP_DONE;
    }
    buffer_clear(&session->turn);
    write_input(&session->turn, line);
    return record_answer(session, error) ? STEP_DONE : STEP_FAILED;
}

enum step_outcome session_new_game(struct session *session, uint64_t seed, struct error *error)
{
    if ((session->recorder && !recorder_end_waiting(session->recorder, error)) ||
        start_game(session, seed, error) != STATUS_OK) {
        return STEP_FAILED;
    }
    free(session->title);
    session->title = NULL;
    buffer_set(&session->turn, span_of("\n"));
    return !session->recorder || record_start(session, error) ? STEP_DONE : STEP_FAILED;
}

const struct answer *session_answer(const struct session *session)
{
    return session->answer;
}

const char *session_take_notice(struct session *session)
{
    const bool has_notice = session->has_notice;
    session->has_notice = false;
    return has_notice ? session->notice.message : NULL;
}

void session_hint(struct session *session, struct gamehost_hint *hint)
{
    undoable_hint(session->play, hint);
}

const char *session_game_name(const struct session *session)
{
    return plugin_name(session->plugin);
}

const struct gamehost_game *session_game(const struct session *session)
{
    return plugin_game(session->plugin);
}

const struct instance *session_instance(const struct session *session)
{
    return undoable_instance(session->play);
}

uint64_t session_seed(const struct session *session)
{
    return session->seed;
}

size_t session_step_count(const struct session *session)
{
    return undoable_step_count(session->play);
}

bool session_is_over(const struct session *session)
{
    return instance_is_over(session_instance(session));
}

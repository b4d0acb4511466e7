#include "session/state.h"

#include "session/saved_game.h"
#include "subject/plugin_subject.h"
#include "subject/transcribe.h"
#include "transcript/reader.h"
#include "transcript/writer.h"
#include "util/guard.h"
#include "util/memory.h"
#include "util/terminal.h"

#include <stdlib.h>
#include <unistd.h>

/* What cannot be written is left for the caller, who will meet the same error and report it. */
static bool echo(void *context, struct span output)
{
    struct session *session = context;
    if (session->echoes && write_all(STDOUT_FILENO, span_from(output, session->echoed))) {
        session->echoed = output.length;
    }
    return false;
}

static bool load_game(struct session *session, const char *game, struct error *error)
{
    guard_blame(game);
    session->game = copy_string(game);
    session->plugin = plugin_load(session->folders, game, error);
    if (!session->plugin) {
        return false;
    }
    session->subject = plugin_subject_create(plugin_game(session->plugin));
    session->launch.deal.game = plugin_name(session->plugin);
    session->launch.output_limit = TRANSCRIPT_SIZE_LIMIT;
    return true;
}

static bool check_instance(const struct session *session, struct error *error)
{
    const enum answer_fault fault = instance_answer(session_instance(session))->fault;
    return fault == FAULT_NONE ||
           FAIL(error, "the game '%s' %s", session->game, answer_fault_text(fault));
}

static bool check_reply(const struct session *session, struct error *error)
{
    const struct reply *reply = session->reply;
    if (reply->kind <= REPLY_EXITED) {
        return true;
    }
    return session->plugin ? check_instance(session, error)
                           : FAIL(error, "%s; this turn is not recorded", reply->cause);
}

/* The turn's first lines are in `session->turn`. */
static bool record_reply(struct session *session, struct error *error)
{
    transcribe_reply(&session->turn, session->reply);
    const enum record_outcome outcome = recorder_add(session->recorder, buffer_span(&session->turn),
                                                     session_is_over(session), error);
    buffer_clear(&session->turn);
    if (outcome == RECORD_DONE) {
        return true;
    }
    /* A game is worth playing on for its own sake. */
    session->has_notice = outcome == RECORD_TOO_LONG && session_has_game(session);
    session->notice = *error;
    session->has_failed = true;
    struct error later;
    recorder_close(session->recorder, &later);
    session->recorder = NULL;
    return session->has_notice;
}

static enum status start(struct session *session, uint64_t seed, struct error *error)
{
    session->launch.deal.seed = seed;
    buffer_clear(&session->log);
    session->echoed = 0;
    const struct reply *reply = undoable_start(&session->play, session->subject, &session->launch);
    session->reply = reply;
    if (reply->result == GAMEHOST_REJECTED) {
        instance_describe_rejection(reply->errors, session_game_name(session), error);
        return STATUS_USAGE;
    }
    if (reply->kind == REPLY_FAULT && reply->fault == VERDICT_UNUSABLE) {
        set_error(error, "%s", reply->cause);
        return STATUS_USAGE;
    }
    return check_reply(session, error) ? STATUS_OK : STATUS_FAILED;
}

static bool record_start(struct session *session, struct error *error)
{
    if (!session->recorder) {
        return true;
    }
    write_heading(&session->turn, NULL, &session->launch.deal);
    return record_reply(session, error);
}

static enum status open_recorder(struct session *session, const struct session_settings *settings,
                                 struct error *error)
{
    if (!settings->record) {
        return STATUS_OK;
    }
    if (session_has_game(session) && !check_game_name(span_of(session_game_name(session)), error)) {
        return STATUS_USAGE;
    }
    const enum record_outcome outcome = recorder_open(
        &session->recorder, settings->record, settings->force ? RECORD_REPLACE : RECORD_NEW, error);
    return outcome == RECORD_DONE      ? STATUS_OK
           : outcome == RECORD_REFUSED ? STATUS_USAGE
                                       : STATUS_FAILED;
}

/* A program that fails at once, with nothing to show, has most often not been started at all: its
 * interpreter found no script. That replaces only a recording of the same failure. */
static bool check_may_replace(const struct session *session, const char *path, struct error *error)
{
    const struct reply *reply = session->reply;
    if (!path || reply->kind != REPLY_EXITED || reply->status == 0 || reply->output.length > 0) {
        return true;
    }
    struct contents old = {0};
    struct transcript transcript = {0};
    bool may_replace =
        !contents_load(&old, path, TRANSCRIPT_SIZE_LIMIT, error) || old.bytes.length == 0;
    if (!may_replace) {
        struct reader reader = reader_of(old.bytes);
        may_replace = reader_last(&reader, &transcript, error) && transcript.turn_count == 1 &&
                      transcript.ending.status != 0;
    }
    transcript_free(&transcript);
    contents_free(&old);
    return may_replace ||
           FAIL(error,
                "the program ended with status %d before it read any input, so %s is left as it "
                "was; if that is the test, remove the file first",
                reply->status, path);
}

static enum status begin(struct session *session, const struct session_settings *settings,
                         struct error *error)
{
    session->subject = settings->program;
    if (!session->subject && !load_game(session, settings->game, error)) {
        return STATUS_USAGE;
    }
    words_add_all(&session->arguments, settings->arguments);
    session->needs_dashes = settings->had_dashes;
    enum status status = open_recorder(session, settings, error);
    if (status == STATUS_OK) {
        status = start(session, settings->seed, error);
    }
    if (status != STATUS_OK) {
        return status;
    }
    return check_may_replace(session, settings->record, error) && record_start(session, error)
               ? STATUS_OK
               : STATUS_FAILED;
}

static enum status resume(struct session *session, const char *game, struct saved_game *saved,
                          struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    if (recorder_open(&session->recorder, saved->path, RECORD_RESUME, error) != RECORD_DONE ||
        !saved_game_load(saved, recorder_descriptor(session->recorder), game, error) ||
        !load_game(session, game ? game : transcript_deal(transcript).game, error)) {
        return STATUS_USAGE;
    }
    session->title = copy_span(transcript->title);
    session->launch.deal.seed = transcript->seed;
    words_add_all(&session->arguments, &transcript->arguments);
    session->needs_dashes = session->arguments.count > 0;
    const enum status status =
        saved_game_catch_up(saved, &session->play, session->subject, &session->launch, error);
    if (status != STATUS_OK) {
        return status;
    }
    buffer_set(&session->log, saved_game_lines(saved));
    if (!saved_game_reopen(saved, session->recorder, error)) {
        return STATUS_FAILED;
    }
    session->reply = session->subject->show(session->subject);
    return check_reply(session, error) ? STATUS_OK : STATUS_FAILED;
}

enum status session_open(struct session **session, const struct session_settings *settings,
                         struct error *error)
{
    struct session *fresh = allocate(1, sizeof *fresh);
    fresh->folders = settings->folders;
    fresh->named_folders = settings->named_folders;
    fresh->echoes = settings->echoes_programs;
    fresh->launch = (struct launch){.deal = {.arguments = &fresh->arguments},
                                    .output_limit = DEFAULT_MAX_OUTPUT,
                                    .timeout = DEFAULT_TIMEOUT,
                                    .is_live = true,
                                    .watch = echo,
                                    .context = fresh};
    struct saved_game saved = {.path = settings->resume};
    const enum status status =
        saved.path ? resume(fresh, settings->game, &saved, error) : begin(fresh, settings, error);
    saved_game_free(&saved);
    if (status == STATUS_OK) {
        *session = fresh;
        return status;
    }
    if (fresh->reply && fresh->echoes && !fresh->plugin) {
        echo(fresh, fresh->reply->output);
        terminal_end_line(STDOUT_FILENO, fresh->reply->output);
    }
    session_close(fresh);
    return status;
}

enum status session_close(struct session *session)
{
    struct error error;
    const bool is_closed = recorder_close(session->recorder, &error);
    const bool is_whole = is_closed && !session->has_failed;
    if (!is_closed) {
        complain("%s", error.message);
    }
    undoable_free(&session->play);
    if (session->plugin) {
        session->subject->destroy(session->subject);
    }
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
    session->echoed = 0;
    const struct reply *reply = undoable_line(&session->play, line);
    if (reply->is_refusal) {
        set_error(error, "%s", reply->cause);
        return STEP_REFUSED;
    }
    session->reply = reply;
    if (!check_reply(session, error)) {
        return STEP_FAILED;
    }
    buffer_add(&session->log, line);
    buffer_add_byte(&session->log, '\n');
    if (!session->recorder) {
        return STEP_DONE;
    }
    write_input(&session->turn, line);
    return record_reply(session, error) ? STEP_DONE : STEP_FAILED;
}

enum step_outcome session_end_input(struct session *session, struct error *error)
{
    /* Many programs print for ever from here on, so this turn is held back until it is over. */
    session->echoes = false;
    session->echoed = 0;
    const struct reply *reply = session->subject->end_input(session->subject);
    session->reply = reply;
    if (reply->kind == REPLY_FAULT && reply->fault != VERDICT_CRASHED) {
        set_error(error, "after the end of input, %s; so the recording ends with '! waiting'",
                  reply->cause);
        return STEP_REFUSED;
    }
    write_end_of_input(&session->turn);
    return check_reply(session, error) && record_reply(session, error) ? STEP_DONE : STEP_FAILED;
}

enum step_outcome session_new_game(struct session *session, uint64_t seed, struct error *error)
{
    if ((session->recorder && !recorder_end_waiting(session->recorder, error)) ||
        start(session, seed, error) != STATUS_OK) {
        return STEP_FAILED;
    }
    free(session->title);
    session->title = NULL;
    buffer_set(&session->turn, span_of("\n"));
    return record_start(session, error) ? STEP_DONE : STEP_FAILED;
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

bool session_hint(struct session *session, struct gamehost_hint *hint, struct error *error)
{
    undoable_hint(&session->play, hint);
    return check_instance(session, error);
}

bool session_has_game(const struct session *session)
{
    return session->game != NULL;
}

const char *session_game_name(const struct session *session)
{
    return session->launch.deal.game;
}

const struct gamehost_game *session_game(const struct session *session)
{
    return session->subject->game;
}

const struct instance *session_instance(const struct session *session)
{
    return session->subject->instance(session->subject);
}

uint64_t session_seed(const struct session *session)
{
    return session->launch.deal.seed;
}

size_t session_step_count(const struct session *session)
{
    return session->play.history.done;
}

bool session_is_over(const struct session *session)
{
    return session->reply->kind != REPLY_WAITING;
}

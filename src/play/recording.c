/* Writes a session's turns down, in its log and in each file that it is recorded into. */
#include "play/state.h"

#include "host/plugin_subject.h"
#include "host/transcribe.h"
#include "transcript/writer.h"

static enum status open_recorder(struct session *session, enum recording which, const char *path,
                                 bool force, struct error *error)
{
    if (session_has_game(session) && !check_game_name(span_of(session_game_name(session)), error)) {
        return STATUS_USAGE;
    }
    const enum record_outcome outcome =
        recorder_open(&session->recorders[which], path, force ? RECORD_REPLACE : RECORD_NEW, error);
    return outcome == RECORD_DONE      ? STATUS_OK
           : outcome == RECORD_REFUSED ? STATUS_USAGE
                                       : STATUS_FAILED;
}

enum status recording_open(struct session *session, const char *path, bool force,
                           struct error *error)
{
    return open_recorder(session, RECORDING_NAMED, path, force, error);
}

bool recording_close(struct session *session, enum recording which, struct error *error)
{
    struct recorder *recorder = session->recorders[which];
    session->recorders[which] = NULL;
    return recorder_close(recorder, error);
}

/* Gives up a file that could not be written, and returns whether play goes on. A game is worth
 * playing on for its own sake, unless the player asked for the file and the disk has failed. */
static bool check_outcome(struct session *session, enum recording which,
                          enum record_outcome outcome, const struct error *error)
{
    if (outcome == RECORD_DONE) {
        return true;
    }
    struct error later;
    recording_close(session, which, &later);
    session->has_failed = session->has_failed || which == RECORDING_NAMED;
    session->notice = *error;
    session->has_notice =
        which == RECORDING_AUTOSAVE || (outcome == RECORD_TOO_LONG && session_has_game(session));
    return session->has_notice;
}

static bool has_recorder(const struct session *session)
{
    return session->recorders[RECORDING_NAMED] || session->recorders[RECORDING_AUTOSAVE];
}

static bool add_reply(struct session *session, struct error *error)
{
    if (!session->game.plugin) {
        write_output(&session->log, session->reply->output);
    }
    if (!has_recorder(session)) {
        return true;
    }
    transcribe_reply(&session->turn, session->reply);
    for (enum recording which = 0; which < RECORDING_COUNT; which++) {
        struct recorder *recorder = session->recorders[which];
        if (recorder && !check_outcome(session, which,
                                       recorder_add(recorder, buffer_span(&session->turn),
                                                    session_is_over(session), error),
                                       error)) {
            return false;
        }
    }
    return true;
}

static void add_heading(const struct session *session, struct buffer *out)
{
    write_heading(out, &(struct heading){session->title, session->points}, &session->launch.setup);
}

bool recording_add_start(struct session *session, bool follows_another, struct error *error)
{
    buffer_clear(&session->log);
    buffer_set(&session->turn, span_of(follows_another ? "\n" : ""));
    if (has_recorder(session)) {
        add_heading(session, &session->turn);
    }
    return add_reply(session, error);
}

bool recording_add_line(struct session *session, struct span line, struct error *error)
{
    buffer_clear(&session->turn);
    if (!session->game.plugin || has_recorder(session)) {
        write_input(&session->turn, line);
    }
    if (session->game.plugin) {
        buffer_add(&session->log, line);
        buffer_add_byte(&session->log, '\n');
    } else {
        buffer_add(&session->log, buffer_span(&session->turn));
    }
    return add_reply(session, error);
}

bool recording_add_key(struct session *session, struct key key, struct error *error)
{
    buffer_clear(&session->turn);
    write_key(&session->turn, key);
    buffer_add(&session->log, buffer_span(&session->turn));
    return add_reply(session, error);
}

bool recording_add_end_of_input(struct session *session, struct error *error)
{
    buffer_clear(&session->turn);
    write_end_of_input(&session->turn);
    buffer_add(&session->log, buffer_span(&session->turn));
    return add_reply(session, error);
}

bool recording_can_reopen(const struct session *session, struct error *error)
{
    const struct recorder *recorder = session->recorders[RECORDING_NAMED];
    return !recorder || recorder_can_reopen(recorder) ||
           FAIL(error, "the game's end has gone down a pipe, and cannot be taken back");
}

bool recording_reopen(struct session *session, struct error *error)
{
    session->launch.setup.conditions.format = FORMAT_OF_UNDO_AFTER_END;
    for (enum recording which = 0; which < RECORDING_COUNT; which++) {
        struct recorder *recorder = session->recorders[which];
        if (recorder &&
            !check_outcome(session, which,
                           recorder_reopen(recorder, FORMAT_OF_UNDO_AFTER_END, error), error)) {
            return false;
        }
    }
    return true;
}

static bool play_again(struct session *session, struct buffer *out, struct error *error)
{
    const struct transcription transcription = {
        .out = out, .title = session->title, .lines = buffer_span(&session->log)};
    struct subject *second = plugin_subject_create(session_game(session));
    const enum transcription_end end =
        transcribe_play(&transcription, second, &session->launch, error);
    second->destroy(second);
    if (end == TRANSCRIBED_FAULT) {
        session->has_failed = true;
        return false;
    }
    return end == TRANSCRIBED_TOO_LONG ||
           end == (session_is_over(session) ? TRANSCRIBED_EXITED : TRANSCRIBED_WAITING) ||
           FAIL(error, "the game does not play the same way twice; see 'gamehost validate'");
}

bool recording_write_all(struct session *session, struct buffer *out, bool with_ending,
                         struct error *error)
{
    if (!session->game.plugin) {
        add_heading(session, out);
        buffer_add(out, buffer_span(&session->log));
        write_ending(out, reply_ending(session->reply));
    } else if (!play_again(session, out, error)) {
        return false;
    }
    if (out->length > TRANSCRIPT_SIZE_LIMIT) {
        return FAIL(error, "the transcript would pass the limit of %s",
                    format_size(TRANSCRIPT_SIZE_LIMIT).text);
    }
    if (!with_ending && session->reply->kind != REPLY_EXITED) {
        out->length -= strlen(WAITING_LINE);
    }
    return true;
}

static enum status record_from_now(struct session *session, enum recording which, const char *path,
                                   bool force, struct error *error)
{
    enum status status = open_recorder(session, which, path, force, error);
    struct buffer text = {0};
    if (status == STATUS_OK &&
        !(recording_write_all(session, &text, false, error) &&
          recorder_add(session->recorders[which], buffer_span(&text),
                       session->reply->kind == REPLY_EXITED, error) == RECORD_DONE)) {
        struct error later;
        recording_close(session, which, &later);
        status = STATUS_FAILED;
    }
    buffer_free(&text);
    return status;
}

enum status session_record(struct session *session, const char *path, bool force,
                           struct error *error)
{
    return record_from_now(session, RECORDING_NAMED, path, force, error);
}

bool session_autosave(struct session *session, const char *path, struct error *error)
{
    return recording_close(session, RECORDING_AUTOSAVE, error) &&
           (!path || record_from_now(session, RECORDING_AUTOSAVE, path, false, error) == STATUS_OK);
}

bool session_is_autosaved(const struct session *session)
{
    return session->recorders[RECORDING_AUTOSAVE] != NULL;
}

void session_adopt_autosave(struct session *session)
{
    session->recorders[RECORDING_AUTOSAVE] = session->recorders[RECORDING_NAMED];
    session->recorders[RECORDING_NAMED] = NULL;
}

bool session_record_written_file(struct session *session, const char *name, struct error *error)
{
    struct recorder *recorder = session->recorders[RECORDING_NAMED];
    struct buffer bytes = {0};
    bool ok = recorder_end_waiting(recorder, error) &&
              session->subject->read_file(session->subject, name, &bytes, error);
    if (ok) {
        buffer_clear(&session->turn);
        write_written_file(&session->turn, name, buffer_span(&bytes));
        ok = recorder_add(recorder, buffer_span(&session->turn), true, error) == RECORD_DONE;
    }
    buffer_free(&bytes);
    return ok;
}

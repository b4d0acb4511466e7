/* Opens a session, on a new play or a saved one, and closes it. */
#include "play/state.h"

#include "play/saved_game.h"
#include "transcript/reader.h"
#include "util/guard.h"
#include "util/memory.h"
#include "util/terminal.h"

#include <stdlib.h>
#include <unistd.h>

static struct file_set *given_files(struct session *session)
{
    return session->game.plugin
               ? &instance_files(session->subject->instance(session->subject))->copies
               : &session->given;
}

static bool load_game(struct session *session, const char *name, struct error *error)
{
    guard_blame(name);
    session->game_as_given = copy_string(name);
    if (!game_open(&session->game, session->folders, name, error)) {
        return false;
    }
    session->subject = session->game.subject;
    session->launch.setup.game = session->game.name;
    session->launch.setup.given = given_files(session);
    if (session->game.plugin) {
        session->launch.output_limit = TRANSCRIPT_SIZE_LIMIT;
    } else {
        guard_blame(NULL);
        session->launch.setup.conditions.format = 2;
    }
    return true;
}

static void take_program(struct session *session, const struct program_settings *program)
{
    session->subject = program->subject;
    session->title = program->heading.title ? copy_string(program->heading.title) : NULL;
    session->records_end = program->records_end;
    session->points = program->heading.points;
    session->launch.setup.conditions = program->conditions;
    session->launch.setup.given = &session->given;
    session->launch.setup.written = program->written;
    session->launch.notes = program->notes;
    if (program->watch) {
        session->launch.watch = program->watch;
        session->launch.has_next_key = program->has_next_key;
        session->launch.context = program->context;
    }
}

static bool holds_no_better_test(const char *path)
{
    struct contents old = {0};
    struct transcript transcript = {0};
    struct error unused;
    bool is_expendable =
        !contents_load(&old, path, TRANSCRIPT_SIZE_LIMIT, &unused) || old.bytes.length == 0;
    if (!is_expendable) {
        struct reader reader = reader_of(old.bytes);
        is_expendable = reader_last(&reader, &transcript, &unused) && transcript.turn_count == 1 &&
                        transcript.ending.status != 0;
    }
    transcript_free(&transcript);
    contents_free(&old);
    return is_expendable;
}

/* A program that fails at once, with nothing but errors to show, has most often not been started at
 * all: its interpreter found no script. That replaces only a recording of such a failure. In
 * format 2 the errors are in the output, where they cannot be told from the rest. */
static bool check_may_replace(const struct session *session, const char *path, struct error *error)
{
    const struct reply *reply = session->reply;
    const bool has_failed =
        reply->kind == REPLY_EXITED && reply->status != 0 &&
        (reply->output.length == 0 || session->launch.setup.conditions.format > 1);
    return !path || !has_failed || holds_no_better_test(path) ||
           FAIL(error,
                "the program ended with status %d before it read any input, so %s is left as it "
                "was; if that is the test, remove the file first",
                reply->status, path);
}

static enum status begin(struct session *session, const struct session_settings *settings,
                         struct error *error)
{
    if (settings->program) {
        take_program(session, settings->program);
    } else if (!load_game(session, settings->game, error)) {
        return STATUS_USAGE;
    }
    if (settings->given) {
        file_set_copy(given_files(session), settings->given);
    }
    words_add_all(&session->arguments, settings->arguments);
    session->needs_dashes = settings->had_dashes;
    session->echoes = settings->echoes_programs;
    enum status status = settings->record
                             ? recording_open(session, settings->record, settings->force, error)
                             : STATUS_OK;
    if (status == STATUS_OK) {
        status = session_start(session, settings->seed, error);
    }
    if (status != STATUS_OK) {
        return status;
    }
    return check_may_replace(session, settings->record, error) &&
                   recording_add_start(session, false, error)
               ? STATUS_OK
               : STATUS_FAILED;
}

static void take_headers(struct session *session, const struct transcript *transcript)
{
    session->title = copy_span(transcript->title);
    session->launch.setup.seed = transcript->seed;
    session->launch.setup.conditions = transcript->conditions;
    file_set_copy(given_files(session), &transcript->given);
    words_add_all(&session->arguments, &transcript->arguments);
    session->needs_dashes = session->arguments.count > 0;
}

static enum status resume(struct session *session, const struct session_settings *settings,
                          struct saved_game *saved, struct error *error)
{
    const char *game = settings->game;
    struct recorder **recorder = &session->recorders[RECORDING_NAMED];
    if (recorder_open(recorder, saved->path, RECORD_RESUME, error) != RECORD_DONE ||
        !saved_game_load(saved, recorder_descriptor(*recorder), game, error) ||
        !load_game(session, game ? game : transcript_setup(&saved->transcript).game, error)) {
        return STATUS_USAGE;
    }
    take_headers(session, &saved->transcript);
    saved->turns = session->game.plugin ? NULL : &session->log;
    const enum status status =
        saved_game_catch_up(saved, &session->play, session->subject, &session->launch, error);
    if (status != STATUS_OK) {
        return status;
    }
    if (!saved->turns) {
        buffer_set(&session->log, saved_game_lines(saved));
    }
    if (!saved_game_reopen(saved, *recorder, error)) {
        return STATUS_FAILED;
    }
    session->resumed = copy_string(saved->path);
    session->echoes = settings->echoes_programs;
    session->reply = session->subject->show(session->subject);
    return session_check_reply(session, error) ? STATUS_OK : STATUS_FAILED;
}

enum status session_open(struct session **session, const struct session_settings *settings,
                         struct error *error)
{
    struct session *fresh = allocate(1, sizeof *fresh);
    fresh->folders = settings->folders;
    fresh->named_folders = settings->named_folders;
    fresh->launch = (struct launch){.setup = {.arguments = &fresh->arguments},
                                    .output_limit = DEFAULT_MAX_OUTPUT,
                                    .timeout = DEFAULT_TIMEOUT,
                                    .is_live = true,
                                    .watch = session_echo,
                                    .context = fresh};
    struct saved_game saved = {.path = settings->resume};
    const enum status status =
        saved.path ? resume(fresh, settings, &saved, error) : begin(fresh, settings, error);
    saved_game_free(&saved);
    if (status == STATUS_OK) {
        *session = fresh;
        return status;
    }
    /* What a program printed before it failed may be the only explanation. */
    if (fresh->reply && fresh->echoes && !fresh->game.plugin) {
        session_echo(fresh, fresh->reply->output);
        terminal_end_line(STDOUT_FILENO, fresh->reply->output);
    }
    session_close(fresh);
    return status;
}

enum status session_close(struct session *session)
{
    struct error error;
    recording_close(session, RECORDING_AUTOSAVE, &error);
    const bool is_closed = recording_close(session, RECORDING_NAMED, &error);
    const bool is_whole = is_closed && !session->has_failed;
    if (!is_closed) {
        complain("%s", error.message);
    }
    undoable_free(&session->play);
    game_close(&session->game);
    guard_blame(NULL);
    words_free(&session->arguments);
    file_set_free(&session->given);
    buffer_free(&session->log);
    buffer_free(&session->turn);
    free(session->saves);
    free(session->resumed);
    free(session->title);
    free(session->game_as_given);
    free(session);
    return is_whole ? STATUS_OK : STATUS_FAILED;
}

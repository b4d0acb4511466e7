#include "play/session.h"

#include "host/plugin_subject.h"
#include "play/game.h"
#include "transcript/writer.h"
#include "util/file.h"
#include "util/guard.h"
#include "util/terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The files that a session is recorded into. */
enum recording_kind {
    NAMED, /* By the player: --record or --resume. */
    AUTOSAVE,
    RECORDING_KINDS
};

struct recordings {
    struct recording *files[RECORDING_KINDS]; /* Each may be NULL. */
    char *resumed;                            /* The path that was resumed, or NULL. */
    struct buffer turn;                       /* The text that is being added to them. */
    bool has_notice;
    struct error notice;
};

/* How the player asked for the game, for the commands that come back to it. */
struct request {
    const struct words *folders;
    size_t named_folders;
    char *game;
    struct words arguments;
    bool needs_dashes; /* Without a "--" before them, the host might take some for its own. */
    bool is_on_full_screen;
};

/* See `echoes_programs` in the settings. */
struct echo {
    bool is_on;
    size_t length; /* What has been written of this turn's output. */
};

/* The files that :save wrote, as it left them. */
struct own_saves {
    struct stat *files;
    size_t count, capacity;
};

struct session {
    struct request request;
    struct game game;
    struct launch launch;
    struct undoable play;
    const struct reply *reply;
    struct echo echo;

    char *title;
    struct play_log log;
    struct recordings recordings;
    struct own_saves saves;
    bool has_failed; /* The recording stopped, or the game faulted in a save. Play went on. */
};

/* What there is to know */

const struct reply *session_reply(const struct session *session)
{
    return session->reply;
}

size_t session_echoed(const struct session *session)
{
    return session->echo.length;
}

const char *session_take_notice(struct session *session)
{
    const bool has_notice = session->recordings.has_notice;
    session->recordings.has_notice = false;
    return has_notice ? session->recordings.notice.message : NULL;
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
    return session->game.vtable;
}

const struct instance *session_instance(const struct session *session)
{
    return session->game.subject->game->instance(session->game.subject);
}

const struct words *session_arguments(const struct session *session)
{
    return &session->request.arguments;
}

uint64_t session_seed(const struct session *session)
{
    return session->launch.setup.seed;
}

const char *session_resumed_file(const struct session *session)
{
    return session->recordings.resumed;
}

size_t session_step_count(const struct session *session)
{
    return session->play.history.done;
}

struct span session_undone_move(const struct session *session)
{
    return history_next_move(&session->play.history);
}

bool session_has_undone(const struct session *session)
{
    return session->play.has_undone;
}

bool session_is_mid_move(const struct session *session)
{
    return history_is_mid_move(&session->play.history);
}

bool session_is_recorded(const struct session *session)
{
    return session->recordings.files[NAMED] != NULL;
}

bool session_is_autosaved(const struct session *session)
{
    return session->recordings.files[AUTOSAVE] != NULL;
}

bool session_is_over(const struct session *session)
{
    return session->reply->kind != REPLY_WAITING;
}

static void add_option(struct buffer *out, const char *name, const char *value)
{
    buffer_print(out, " %s=", name);
    add_quoted(out, value);
}

static void add_program(const struct session *session, struct buffer *out)
{
    buffer_add_text(out, "gamehost");
    for (size_t i = 0; i < session->request.named_folders; i++) {
        add_option(out, "--plugin-dir", session->request.folders->items[i]);
    }
}

void session_add_command_line(const struct session *session, struct buffer *out)
{
    add_program(session, out);
    add_option(out, "--game", session->request.game);
    buffer_print(out, " --seed=%" PRIu64 "%s", session_seed(session),
                 session->request.needs_dashes ? " --" : "");
    add_quoted_words(out, &session->request.arguments);
}

void session_add_resume_line(const struct session *session, const char *path, struct buffer *out)
{
    add_program(session, out);
    /* A transcript holds only the game's name. */
    if (strchr(session->request.game, '/')) {
        add_option(out, "--game", session->request.game);
    }
    add_option(out, "--resume", path);
    buffer_add_text(out, session->request.is_on_full_screen ? " --tui" : "");
}

void session_set_full_screen(struct session *session)
{
    session->request.is_on_full_screen = true;
}

/* Recording */

static enum status open_recording(struct session *session, enum recording_kind kind,
                                  const char *path, enum record_mode mode, struct error *error)
{
    if (!check_game_name(span_of(session->game.name), error)) {
        return STATUS_USAGE;
    }
    return recording_open(&session->recordings.files[kind], path, mode, error);
}

/* Gives up a file that could not be written, and returns whether play goes on. A game is worth
 * playing on for its own sake, unless the player asked for the file and the disk has failed. */
static bool give_up(struct session *session, enum recording_kind kind, enum record_outcome outcome,
                    const struct error *error)
{
    struct recordings *recordings = &session->recordings;
    struct error later;
    recording_close(&recordings->files[kind], &later);
    session->has_failed = session->has_failed || kind == NAMED;
    recordings->notice = *error;
    recordings->has_notice = kind == AUTOSAVE || outcome == RECORD_TOO_LONG;
    return recordings->has_notice;
}

static bool has_recording(const struct session *session)
{
    return session_is_recorded(session) || session_is_autosaved(session);
}

/* Ends the text of the turn with the last reply, and adds it to each file. */
static bool record_turn(struct session *session, struct error *error)
{
    struct recordings *recordings = &session->recordings;
    record_reply(&recordings->turn, session->reply);
    for (enum recording_kind kind = 0; kind < RECORDING_KINDS; kind++) {
        if (!recordings->files[kind]) {
            continue;
        }
        const enum record_outcome outcome =
            recording_add(recordings->files[kind], buffer_span(&recordings->turn),
                          session_is_over(session), error);
        if (outcome != RECORD_DONE && !give_up(session, kind, outcome, error)) {
            return false;
        }
    }
    return true;
}

static void add_heading(const struct session *session, struct buffer *out)
{
    write_heading(out, &(struct heading){.title = session->title}, &session->launch.setup);
}

/* `gap` goes between this transcript and the one before it. */
static bool record_start(struct session *session, const char *gap, struct error *error)
{
    play_log_start(&session->log, session->reply);
    if (!has_recording(session)) {
        return true;
    }
    buffer_set(&session->recordings.turn, span_of(gap));
    add_heading(session, &session->recordings.turn);
    return record_turn(session, error);
}

static bool record_line(struct session *session, struct span line, struct error *error)
{
    play_log_add(&session->log, line, session->reply);
    if (!has_recording(session)) {
        return true;
    }
    buffer_clear(&session->recordings.turn);
    write_input(&session->recordings.turn, line);
    return record_turn(session, error);
}

/* Takes the ending off each file, for an undo of the move that ended the game. */
static bool reopen_recordings(struct session *session, struct error *error)
{
    session->launch.setup.conditions.format = FORMAT_OF_UNDO_AFTER_END;
    for (enum recording_kind kind = 0; kind < RECORDING_KINDS; kind++) {
        struct recording *file = session->recordings.files[kind];
        if (file && !recording_reopen(file, FORMAT_OF_UNDO_AFTER_END, error) &&
            !give_up(session, kind, RECORD_FAILED, error)) {
            return false;
        }
    }
    return true;
}

/* --resume takes a file's last transcript, so another one there would bury the saved game. */
static bool end_recordings(struct session *session, struct error *error)
{
    struct recordings *recordings = &session->recordings;
    if (!recording_close(&recordings->files[AUTOSAVE], &recordings->notice)) {
        recordings->has_notice = true;
    }
    if (recordings->resumed) {
        free(recordings->resumed);
        recordings->resumed = NULL;
        return recording_close(&recordings->files[NAMED], error);
    }
    return !recordings->files[NAMED] || recording_end_waiting(recordings->files[NAMED], error);
}

/* Playing */

/* What cannot be written is left for the caller, who will meet the same error and report it. */
static bool echo_output(void *context, struct span output)
{
    struct echo *echo = context;
    if (echo->is_on && write_all(STDOUT_FILENO, span_from(output, echo->length))) {
        echo->length = output.length;
    }
    return false;
}

static bool check_instance(const struct session *session, struct error *error)
{
    const struct instance *instance = session_instance(session);
    const enum answer_fault fault = instance ? instance_answer(instance)->fault : FAULT_NONE;
    if (fault != FAULT_NONE) {
        return FAIL(error, "the game '%s' %s", session->request.game, answer_fault_text(fault));
    }
    return true;
}

/* False, with the cause, if the reply is a fault. */
static bool take_reply(struct session *session, const struct reply *reply, struct error *error)
{
    session->reply = reply;
    if (reply_is_played(reply)) {
        return true;
    }
    if (!check_instance(session, error)) {
        return false;
    }
    return FAIL(error, "%s%s", reply->cause,
                session_is_recorded(session) ? "; this turn is not recorded" : "");
}

static enum status start_game(struct session *session, uint64_t seed, struct error *error)
{
    struct setup *setup = &session->launch.setup;
    setup->seed = seed;
    setup->conditions.format = session->game.format;
    session->launch.plugin_file = session->game.file;
    session->echo.length = 0;
    const struct reply *reply =
        undoable_start(&session->play, session->game.subject, &session->launch);
    /* Only a start tells whether the game reads files, which format 1 cannot hold. */
    if (setup->given->count > 0) {
        setup->conditions.format = 2;
    }
    const bool is_played = take_reply(session, reply, error);
    if (reply->result == GAMEHOST_REJECTED) {
        instance_describe_rejection(reply->errors, session->game.name, error);
        return STATUS_USAGE;
    }
    if (reply->kind == REPLY_FAULT && reply->fault == VERDICT_UNUSABLE) {
        set_error(error, "%s", reply->cause);
        return STATUS_USAGE;
    }
    return is_played ? STATUS_OK : STATUS_FAILED;
}

static bool may_follow_end(const struct session *session, struct span line, struct error *error)
{
    if (!undoable_takes(FORMAT_OF_UNDO_AFTER_END, session->reply, line)) {
        return FAIL(error, "the game is over");
    }
    if (session_is_recorded(session) && !recording_can_reopen(session->recordings.files[NAMED])) {
        return FAIL(error, "the game's end has gone down a pipe, and cannot be taken back");
    }
    return true;
}

enum step_outcome session_play(struct session *session, struct span line, struct error *error)
{
    const bool was_over = session_is_over(session);
    if (was_over && !may_follow_end(session, line, error)) {
        return STEP_REFUSED;
    }
    session->echo.length = 0;
    const struct reply *reply = undoable_line(&session->play, line);
    if (reply->is_refusal) {
        set_error(error, "%s", reply->cause);
        return STEP_REFUSED;
    }
    if (!take_reply(session, reply, error)) {
        return STEP_FAILED;
    }
    if (was_over && !reopen_recordings(session, error)) {
        return STEP_FAILED;
    }
    return record_line(session, line, error) ? STEP_DONE : STEP_FAILED;
}

enum step_outcome session_new_game(struct session *session, uint64_t seed, struct error *error)
{
    free(session->title);
    session->title = NULL;
    if (!end_recordings(session, error)) {
        return STEP_FAILED;
    }
    if (start_game(session, seed, error) != STATUS_OK) {
        return STEP_FAILED;
    }
    return record_start(session, "\n", error) ? STEP_DONE : STEP_FAILED;
}

bool session_hint(struct session *session, struct gamehost_hint *hint, struct error *error)
{
    undoable_hint(&session->play, hint);
    return check_instance(session, error);
}

/* Saving */

/* A second instance plays the logged lines, with only the files that the first has read. */
static bool play_again(struct session *session, struct buffer *out, struct error *error)
{
    const struct lines_to_record request = {
        .out = out, .title = session->title, .lines = buffer_span(&session->log.lines)};
    struct launch launch = session->launch;
    launch.plugin_file = NULL;
    struct subject *second = plugin_subject_create(session->game.vtable);
    const enum recorded_end end = record_lines(&request, second, &launch, error);
    second->destroy(second);
    if (end == RECORDED_FAULT) {
        session->has_failed = true;
        return false;
    }
    const enum recorded_end expected =
        session_is_over(session) ? RECORDED_EXITED : RECORDED_WAITING;
    if (end != expected && end != RECORDED_TOO_LONG) {
        return FAIL(error, "the game does not play the same way twice; see 'gamehost validate'");
    }
    return true;
}

/* Adds this game's whole transcript, with an ending. */
static bool write_transcript(struct session *session, struct buffer *out, struct error *error)
{
    if (session->log.keeps_turns) {
        add_heading(session, out);
        buffer_add(out, buffer_span(&session->log.turns));
        write_ending(out, reply_ending(session->reply));
    } else if (!play_again(session, out, error)) {
        return false;
    }
    if (out->length > TRANSCRIPT_SIZE_LIMIT) {
        return FAIL(error, "the transcript would pass the limit of %s",
                    format_size(TRANSCRIPT_SIZE_LIMIT).text);
    }
    return true;
}

bool session_autosave(struct session *session, const char *path, struct error *error)
{
    struct recording **file = &session->recordings.files[AUTOSAVE];
    const bool is_closed = recording_close(file, error);
    if (!is_closed || !path) {
        return is_closed;
    }
    if (open_recording(session, AUTOSAVE, path, RECORD_NEW, error) != STATUS_OK) {
        return false;
    }
    SCOPED(buffer) text = {0};
    bool ok = write_transcript(session, &text, error);
    if (ok) {
        const bool has_ended = session->reply->kind == REPLY_EXITED;
        text.length -= has_ended ? 0 : strlen(WAITING_LINE);
        ok = recording_add(*file, buffer_span(&text), has_ended, error) == RECORD_DONE;
    }
    if (!ok) {
        struct error later;
        recording_close(file, &later);
    }
    return ok;
}

void session_adopt_autosave(struct session *session)
{
    session->recordings.files[AUTOSAVE] = session->recordings.files[NAMED];
    session->recordings.files[NAMED] = NULL;
}

static bool is_recorded_in(const struct session *session, const char *path)
{
    const struct recording *recording = session->recordings.files[NAMED];
    return recording && recording_is_file(recording, path);
}

static bool is_own_save(const struct own_saves *saves, const struct stat *file)
{
    for (size_t i = 0; i < saves->count; i++) {
        const struct stat *own = &saves->files[i];
        if (is_same_file(own, file) && own->st_size == file->st_size &&
            own->st_mtim.tv_sec == file->st_mtim.tv_sec &&
            own->st_mtim.tv_nsec == file->st_mtim.tv_nsec) {
            return true;
        }
    }
    return false;
}

static void remember_save(struct own_saves *saves, const char *path)
{
    saves->files = grow(saves->files, &saves->capacity, saves->count + 1, sizeof *saves->files);
    if (stat(path, &saves->files[saves->count]) == 0) {
        saves->count++;
    }
}

static enum save_outcome check_target(const struct session *session, const char *path,
                                      bool may_replace, struct error *error)
{
    struct stat file;
    if (lstat(path, &file) != 0) {
        return SAVE_DONE;
    }
    if (is_recorded_in(session, path)) {
        set_error(error, "this game is being recorded there already, move by move");
        return SAVE_FAILED;
    }
    if (may_replace || (stat(path, &file) == 0 && is_own_save(&session->saves, &file))) {
        return SAVE_DONE;
    }
    set_error(error, "the file exists");
    return SAVE_WOULD_REPLACE;
}

/* A file that will not resume is no save. A plugin is put to that test as its file is written. */
static bool check_repeats(struct session *session, struct error *error)
{
    if (!session->log.keeps_turns) {
        return true;
    }
    struct subject *subject = session->game.subject;
    const struct reply *reply = subject->game->go_to(subject, &session->play.history);
    if (reply->is_refusal) {
        return FAIL(error, "it would not resume: %s", reply->cause);
    }
    session->reply = reply;
    return true;
}

static bool write_save(struct session *session, const char *path, struct error *error)
{
    if (!check_game_name(span_of(session->game.name), error) || !check_repeats(session, error)) {
        return false;
    }
    SCOPED(buffer) text = {0};
    bool ok = write_transcript(session, &text, error);
    if (ok) {
        ok = replace_file(path, buffer_span(&text), error);
    }
    return ok;
}

enum save_outcome session_save(struct session *session, const char *path, bool may_replace,
                               struct error *error)
{
    /* The file that was resumed has every move already. */
    if (session->recordings.resumed && is_recorded_in(session, path)) {
        return SAVE_DONE;
    }
    enum save_outcome outcome = check_target(session, path, may_replace, error);
    if (outcome == SAVE_DONE && !write_save(session, path, error)) {
        outcome = SAVE_FAILED;
    }
    if (outcome == SAVE_DONE) {
        remember_save(&session->saves, path);
    } else {
        set_error(error, "%s: %s", path, error->message);
    }
    return outcome;
}

/* Opening and closing */

/* `given` may be NULL. */
static bool load_game(struct session *session, const char *name, const struct file_set *given,
                      struct error *error)
{
    guard_blame(name);
    session->request.game = copy_string(name);
    if (!game_open(&session->game, session->request.folders, name, error)) {
        return false;
    }
    struct subject *subject = session->game.subject;
    struct file_set *files = subject->game->files(subject);
    if (given) {
        file_set_copy(files, given);
    }
    session->launch.setup.game = session->game.name;
    session->launch.setup.given = files;
    session->launch.output_limit = session->game.turn_limit;
    /* A process of its own cannot crash the host, and may not print the same thing twice. */
    session->log.keeps_turns = subject->is_isolated;
    if (subject->is_isolated) {
        guard_blame(NULL);
    }
    return true;
}

static enum status begin(struct session *session, const struct session_settings *settings,
                         struct error *error)
{
    if (!load_game(session, settings->game, settings->given, error)) {
        return STATUS_USAGE;
    }
    words_add_all(&session->request.arguments, settings->arguments);
    session->request.needs_dashes = settings->had_dashes;
    session->echo.is_on = settings->echoes_programs && session->game.subject->is_isolated;
    enum status status = STATUS_OK;
    if (settings->record) {
        status = open_recording(session, NAMED, settings->record,
                                settings->force ? RECORD_REPLACE : RECORD_NEW, error);
    }
    if (status == STATUS_OK) {
        status = start_game(session, settings->seed, error);
    }
    if (status != STATUS_OK) {
        return status;
    }
    const struct recording *file = session->recordings.files[NAMED];
    if (file && !recording_may_replace(file, session->reply, session->game.format, error)) {
        return STATUS_FAILED;
    }
    return record_start(session, "", error) ? STATUS_OK : STATUS_FAILED;
}

/* A transcript holds only its game's name, and a program is seldom on the search path. */
static bool check_is_found(const struct words *folders, const char *name, const char *path,
                           struct error *error)
{
    char *file = search_find(folders, name, error);
    if (!file) {
        return FAIL(error, "%s: unknown game '%s'; --resume needs its file too, as in --game=./%s",
                    path, name, name);
    }
    free(file);
    return true;
}

static enum status resume(struct session *session, const struct session_settings *settings,
                          struct saved_game *saved, struct error *error)
{
    struct recording **file = &session->recordings.files[NAMED];
    if (recording_open(file, settings->resume, RECORD_RESUME, error) != STATUS_OK ||
        !recording_read(*file, saved, settings->game, error)) {
        return STATUS_USAGE;
    }
    const struct setup setup = transcript_setup(&saved->transcript);
    if (!settings->game && !check_is_found(settings->folders, setup.game, saved->path, error)) {
        return STATUS_USAGE;
    }
    if (!load_game(session, settings->game ? settings->game : setup.game, setup.given, error)) {
        return STATUS_USAGE;
    }
    session->title = copy_span(saved->transcript.title);
    session->launch.setup.seed = setup.seed;
    session->launch.setup.conditions = setup.conditions;
    words_add_all(&session->request.arguments, setup.arguments);
    session->request.needs_dashes = setup.arguments->count > 0;

    struct subject *subject = session->game.subject;
    const enum status status = recording_resume(*file, saved, &session->play, subject,
                                                &session->launch, &session->log, error);
    if (status != STATUS_OK) {
        return status;
    }
    session->recordings.resumed = copy_string(settings->resume);
    session->echo.is_on = settings->echoes_programs && subject->is_isolated;
    return take_reply(session, subject->game->show(subject), error) ? STATUS_OK : STATUS_FAILED;
}

enum status session_open(struct session **session, const struct session_settings *settings,
                         struct error *error)
{
    struct session *fresh = allocate(1, sizeof *fresh);
    fresh->request.folders = settings->folders;
    fresh->request.named_folders = settings->named_folders;
    fresh->launch = (struct launch){.setup = {.arguments = &fresh->request.arguments},
                                    .timeout = DEFAULT_TIMEOUT,
                                    .is_live = true,
                                    .watch = echo_output,
                                    .context = &fresh->echo};
    struct saved_game saved = {0};
    const enum status status =
        settings->resume ? resume(fresh, settings, &saved, error) : begin(fresh, settings, error);
    saved_game_free(&saved);
    if (status == STATUS_OK) {
        *session = fresh;
        return status;
    }
    /* What a program printed before it failed may be the only explanation. */
    if (fresh->reply && fresh->echo.is_on) {
        echo_output(&fresh->echo, fresh->reply->output);
        terminal_end_line(STDOUT_FILENO, fresh->reply->output);
    }
    session_close(fresh);
    return status;
}

enum status session_close(struct session *session)
{
    struct error error;
    recording_close(&session->recordings.files[AUTOSAVE], &error);
    const bool is_closed = recording_close(&session->recordings.files[NAMED], &error);
    const bool is_whole = is_closed && !session->has_failed;
    if (!is_closed) {
        complain("%s", error.message);
    }
    undoable_free(&session->play);
    game_close(&session->game);
    guard_blame(NULL);
    words_free(&session->request.arguments);
    free(session->request.game);
    free(session->title);
    play_log_free(&session->log);
    buffer_free(&session->recordings.turn);
    free(session->recordings.resumed);
    free(session->saves.files);
    free(session);
    return is_whole ? STATUS_OK : STATUS_FAILED;
}

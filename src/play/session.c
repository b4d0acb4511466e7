#include "play/session.h"

#include "play/recording.h"
#include "transcript/match.h"
#include "transcript/reader.h"
#include "transcript/writer.h"
#include "util/guard.h"
#include "util/terminal.h"

#include <inttypes.h>
#include <unistd.h>

/* The files that a session is recorded into. */
enum recording_kind {
    NAMED, /* By the player: --record or --resume. */
    AUTOSAVE,
    RECORDING_KINDS
};

struct session {
    /* How the player asked for the game, for the commands that come back to it. */
    const struct words *folders;
    size_t named_folders;
    char *asked_for;
    bool needs_dashes; /* Without a "--" before them, the host might take some for its own. */
    bool is_on_full_screen;

    struct game game;

    struct recording *files[RECORDING_KINDS]; /* Each may be NULL. */
    char *resumed;                            /* The path that was resumed, or NULL. */
    struct buffer turn;                       /* The text that is being added to the files. */
    struct error notice;
    bool has_notice;
    bool has_failed; /* The recording stopped, and play went on. */

    struct stat *saves; /* The files that :save wrote, as it left them. */
    size_t save_count, save_capacity;
};

/* What there is to know */

const struct game *session_game(const struct session *session)
{
    return &session->game;
}

const char *session_take_notice(struct session *session)
{
    const bool has_notice = session->has_notice;
    session->has_notice = false;
    return has_notice ? session->notice.message : NULL;
}

const struct instance *session_instance(const struct session *session)
{
    return session->game.subject->game->instance(session->game.subject);
}

const char *session_resumed_file(const struct session *session)
{
    return session->resumed;
}

bool session_is_recorded(const struct session *session)
{
    return session->files[NAMED] != NULL;
}

bool session_is_autosaved(const struct session *session)
{
    return session->files[AUTOSAVE] != NULL;
}

bool session_is_over(const struct session *session)
{
    return session->game.reply->kind != REPLY_WAITING;
}

static void add_option(struct buffer *out, const char *name, const char *value)
{
    buffer_print(out, " %s=", name);
    add_quoted(out, value);
}

static void add_program(const struct session *session, struct buffer *out)
{
    buffer_add_text(out, "gamehost");
    for (size_t i = 0; i < session->named_folders; i++) {
        add_option(out, "--plugin-dir", session->folders->items[i]);
    }
}

void session_add_command_line(const struct session *session, struct buffer *out)
{
    add_program(session, out);
    add_option(out, "--game", session->asked_for);
    buffer_print(out, " --seed=%" PRIu64 "%s", session->game.launch.setup.seed,
                 session->needs_dashes ? " --" : "");
    add_quoted_words(out, &session->game.arguments);
    buffer_add_byte(out, '\n');
}

void session_add_resume_line(const struct session *session, const char *path, struct buffer *out)
{
    add_program(session, out);
    /* A transcript holds only the game's name. */
    if (strchr(session->asked_for, '/')) {
        add_option(out, "--game", session->asked_for);
    }
    add_option(out, "--resume", path);
    buffer_add_text(out, session->is_on_full_screen ? " --tui\n" : "\n");
}

void session_set_full_screen(struct session *session)
{
    session->is_on_full_screen = true;
}

/* Recording */

/* Gives up a file that could not be written, and returns whether play goes on. A game is worth
 * playing on for its own sake, unless the player asked for the file and the disk has failed. */
static bool give_up(struct session *session, enum recording_kind kind, enum step_outcome outcome,
                    const struct error *error)
{
    recording_give_up(&session->files[kind]);
    session->has_failed = session->has_failed || kind == NAMED;
    session->notice = *error;
    session->has_notice = kind == AUTOSAVE || outcome == STEP_REFUSED;
    return session->has_notice;
}

/* Ends the text of the turn with the last reply, and adds it to each file. */
static bool record_turn(struct session *session, struct error *error)
{
    write_reply(&session->turn, session->game.reply);
    for (enum recording_kind kind = 0; kind < RECORDING_KINDS; kind++) {
        if (!session->files[kind]) {
            continue;
        }
        const enum step_outcome outcome = recording_add(
            session->files[kind], buffer_span(&session->turn), session_is_over(session), error);
        if (outcome != STEP_DONE && !give_up(session, kind, outcome, error)) {
            return false;
        }
    }
    return true;
}

/* `gap` goes between this transcript and the one before it. */
static bool record_start(struct session *session, const char *gap, struct error *error)
{
    if (!session_is_recorded(session)) {
        return true;
    }
    buffer_set(&session->turn, span_of(gap));
    write_heading(&session->turn, NULL, &session->game.launch.setup);
    return record_turn(session, error);
}

/* Takes the ending off each file, for an undo of the move that ended the game. */
static bool reopen_recordings(struct session *session, struct error *error)
{
    session->game.launch.setup.conditions.format = FORMAT_OF_UNDO_AFTER_END;
    for (enum recording_kind kind = 0; kind < RECORDING_KINDS; kind++) {
        struct recording *file = session->files[kind];
        if (file && !recording_reopen(file, FORMAT_OF_UNDO_AFTER_END, error) &&
            !give_up(session, kind, STEP_FAILED, error)) {
            return false;
        }
    }
    return true;
}

/* --resume takes a file's last transcript, so another one there would bury the saved game. */
static bool end_recordings(struct session *session, struct error *error)
{
    if (!recording_close(&session->files[AUTOSAVE], &session->notice)) {
        session->has_notice = true;
    }
    if (session->resumed) {
        free(session->resumed);
        session->resumed = NULL;
        return recording_close(&session->files[NAMED], error);
    }
    return recording_end_waiting(session->files[NAMED], error);
}

/* Playing */

static bool check_instance(const struct session *session, struct error *error)
{
    const struct instance *instance = session_instance(session);
    const enum answer_fault fault = instance ? instance_answer(instance)->fault : FAULT_NONE;
    if (fault != FAULT_NONE) {
        return FAIL(error, "the game '%s' %s", session->asked_for, answer_fault_text(fault));
    }
    return true;
}

/* False, with the cause, if the last reply is a fault. */
static bool check_reply(const struct session *session, struct error *error)
{
    if (reply_is_played(session->game.reply)) {
        return true;
    }
    if (!check_instance(session, error)) {
        return false;
    }
    return FAIL(error, "%s%s", session->game.reply->cause,
                session_is_recorded(session) ? "; this turn is not recorded" : "");
}

static enum status start_game(struct session *session, uint64_t seed, const char *gap,
                              struct error *error)
{
    struct setup *setup = &session->game.launch.setup;
    setup->seed = seed;
    setup->conditions.format = session->game.format;
    session->game.launch.plugin_file = session->game.file;
    const struct reply *reply = game_start(&session->game);
    /* Only a start tells whether the game reads files, which format 1 cannot hold. */
    if (setup->given->count > 0) {
        setup->conditions.format = 2;
    }
    if (reply->result == GAMEHOST_REJECTED) {
        instance_describe_rejection(reply->errors, session->game.name, error);
        return STATUS_USAGE;
    }
    const enum status status =
        recording_check_start(session->files[NAMED], reply, session->game.format, error);
    if (status != STATUS_OK) {
        return status;
    }
    if (!check_reply(session, error)) {
        return STATUS_FAILED;
    }
    return record_start(session, gap, error) ? STATUS_OK : STATUS_FAILED;
}

enum step_outcome session_play(struct session *session, struct span line, struct error *error)
{
    const bool was_over = session_is_over(session);
    if (was_over && !undoable_takes(FORMAT_OF_UNDO_AFTER_END, session->game.reply, line)) {
        set_error(error, "the game is over");
        return STEP_REFUSED;
    }
    if (was_over && session_is_recorded(session) && !recording_can_reopen(session->files[NAMED])) {
        set_error(error, "the game's end has gone down a pipe, and cannot be taken back");
        return STEP_REFUSED;
    }
    const struct reply *reply = game_play(&session->game, line);
    if (reply->is_refusal) {
        set_error(error, "%s", reply->cause);
        return STEP_REFUSED;
    }
    if (!check_reply(session, error)) {
        return STEP_FAILED;
    }
    if (was_over && !reopen_recordings(session, error)) {
        return STEP_FAILED;
    }
    if (!session_is_recorded(session) && !session_is_autosaved(session)) {
        return STEP_DONE;
    }
    buffer_clear(&session->turn);
    write_input(&session->turn, line);
    return record_turn(session, error) ? STEP_DONE : STEP_FAILED;
}

enum step_outcome session_new_game(struct session *session, uint64_t seed, struct error *error)
{
    free(session->game.title);
    session->game.title = NULL;
    if (!end_recordings(session, error)) {
        return STEP_FAILED;
    }
    return start_game(session, seed, "\n", error) == STATUS_OK ? STEP_DONE : STEP_FAILED;
}

bool session_hint(struct session *session, struct gamehost_hint *hint, struct error *error)
{
    undoable_hint(&session->game.play, hint);
    return check_instance(session, error);
}

/* Saving */

bool session_autosave(struct session *session, const char *path, struct error *error)
{
    struct recording **file = &session->files[AUTOSAVE];
    const bool is_closed = recording_close(file, error);
    if (!is_closed || !path) {
        return is_closed;
    }
    SCOPED(buffer) text = {0};
    if (!game_write(&session->game, &text, error)) {
        return false;
    }
    if (recording_open(file, path, RECORD_NEW, error) != STATUS_OK) {
        return false;
    }
    const bool has_ended = session->game.reply->kind == REPLY_EXITED;
    text.length -= has_ended ? 0 : strlen(WAITING_LINE);
    if (recording_add(*file, buffer_span(&text), has_ended, error) != STEP_DONE) {
        recording_give_up(file);
        return false;
    }
    return true;
}

void session_adopt_autosave(struct session *session)
{
    session->files[AUTOSAVE] = session->files[NAMED];
    session->files[NAMED] = NULL;
}

static bool is_own_save(const struct session *session, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        return false;
    }
    for (size_t i = 0; i < session->save_count; i++) {
        const struct stat *own = &session->saves[i];
        if (is_same_file(own, &file) && own->st_size == file.st_size &&
            own->st_mtim.tv_sec == file.st_mtim.tv_sec &&
            own->st_mtim.tv_nsec == file.st_mtim.tv_nsec) {
            return true;
        }
    }
    return false;
}

static bool write_save(struct game *game, const char *path, struct error *error)
{
    SCOPED(buffer) text = {0};
    if (!game_check_repeats(game, error)) {
        return false;
    }
    if (!game_write(game, &text, error)) {
        return false;
    }
    return replace_file(path, buffer_span(&text), error);
}

enum step_outcome session_save(struct session *session, const char *path, bool may_replace,
                               struct error *error)
{
    struct stat file;
    if (session_is_recorded(session) && is_same_path(path, recording_path(session->files[NAMED]))) {
        /* The file that was resumed has every move already. */
        if (session->resumed) {
            return STEP_DONE;
        }
        set_error(error, "%s: this game is being recorded there already, move by move", path);
        return STEP_FAILED;
    }
    if (!may_replace && lstat(path, &file) == 0 && !is_own_save(session, path)) {
        set_error(error, "%s: the file exists", path);
        return STEP_REFUSED;
    }
    if (!write_save(&session->game, path, error)) {
        set_error(error, "%s: %s", path, error->message);
        return STEP_FAILED;
    }
    if (stat(path, &file) == 0) {
        APPEND(session->saves, session->save_count, session->save_capacity, file);
    }
    return STEP_DONE;
}

/* Resuming */

struct saved_game {
    const char *path;
    struct contents contents;
    struct span bytes;            /* The file, less a torn last line. */
    struct transcript transcript; /* Its last. */
    size_t whole_turns;           /* All but a torn last one. */
};

static void saved_game_free(struct saved_game *saved)
{
    transcript_free(&saved->transcript);
    contents_free(&saved->contents);
}

static bool refuse_saved(const struct saved_game *saved, size_t line, const char *cause,
                         struct error *error)
{
    return FAIL(error, "%s:%zu: %s", saved->path, line, cause);
}

static bool refuse_finished(const struct saved_game *saved, struct error *error)
{
    return refuse_saved(saved, saved->transcript.ending_line,
                        "this game is finished, so there is nothing to resume", error);
}

static bool parse_saved(struct saved_game *saved, struct error *error)
{
    struct reader reader = reader_of(saved->bytes);
    if (!reader_last(&reader, &saved->transcript, error)) {
        return refuse_saved(saved, reader.line, error->message, error);
    }
    return true;
}

static bool load_saved(struct saved_game *saved, struct error *error)
{
    if (!contents_load(&saved->contents, saved->path, TRANSCRIPT_SIZE_LIMIT, error)) {
        return FAIL(error, "%s: %s", saved->path, error->message);
    }
    saved->bytes = saved->contents.bytes;
    const bool is_parsed = parse_saved(saved, error);
    const size_t torn = span_last_line(saved->bytes).length;
    if (torn == 0 || torn == saved->bytes.length ||
        (is_parsed && saved->transcript.ending.kind != ENDING_NONE)) {
        return is_parsed;
    }
    saved->bytes.length -= torn;
    return parse_saved(saved, error);
}

static bool check_resumable(const struct saved_game *saved, struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    if (transcript->ending.kind == ENDING_EXIT ||
        transcript->turns[transcript->turn_count - 1].cause == TURN_END_OF_INPUT) {
        return refuse_finished(saved, error);
    }
    if (transcript->written.count > 0 || transcript->conditions.has_keys ||
        transcript->conditions.screen.columns > 0) {
        return refuse_saved(saved, transcript->line,
                            "a test of keys, screens or written files cannot be resumed", error);
    }
    /* Its headers may then be incomplete too. */
    if (transcript->ending.kind == ENDING_NONE && transcript->turn_count == 1 &&
        transcript->turns[0].source.length == 0) {
        return refuse_saved(saved, transcript->ending_line,
                            "the transcript was cut short before its first screen", error);
    }
    return true;
}

/* A transcript holds only its game's name, and a program is seldom on the search path. One in
 * format 1 is a plugin's. */
static bool check_is_found(const struct saved_game *saved, const struct words *folders,
                           struct error *error)
{
    const struct setup setup = transcript_setup(&saved->transcript);
    if (!setup.game) {
        return refuse_saved(saved, saved->transcript.line,
                            "the transcript names no game; give --game", error);
    }
    SCOPED_FREE char *found = search_find(folders, setup.game, error);
    if (found) {
        return true;
    }
    SCOPED_FREE char *file =
        format_string("./%s%s", setup.game, setup.conditions.format == 1 ? PLUGIN_SUFFIX : "");
    SCOPED(buffer) option = {0};
    add_option(&option, "--game", file);
    return FAIL(error, "%s: unknown game '%s'; --resume needs its file too, as in%s", saved->path,
                setup.game, buffer_string(&option));
}

static bool play_saved_turn(struct session *session, const struct saved_game *saved, size_t turn,
                            struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    const struct reply *reply = turn == 0
                                    ? game_start(&session->game)
                                    : game_play(&session->game, transcript_input(transcript, turn));
    return reply_is_played(reply) ||
           refuse_saved(saved, transcript->turns[turn].line, reply->cause, error);
}

/* Whether the game still prints what the file says. Notes a last turn whose output stops short. */
static bool check_saved_turn(struct saved_game *saved, size_t turn, const struct reply *reply,
                             struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    const struct expectation expected = transcript_expectation(transcript, turn);
    const bool is_last = turn + 1 == transcript->turn_count;
    const bool may_be_torn = is_last && transcript->ending.kind == ENDING_NONE;
    const bool matches = output_matches(&expected, reply->output, transcript->rules, MATCH_ALL);
    if (!matches && may_be_torn &&
        output_matches(&expected, reply->output, transcript->rules, MATCH_START)) {
        saved->whole_turns = turn;
        return true;
    }
    if (matches && may_be_torn && reply->kind == REPLY_EXITED) {
        return refuse_finished(saved, error);
    }
    const bool goes_on = is_last ? reply->kind != REPLY_EXITED
                                 : undoable_takes(transcript->conditions.format, reply,
                                                  transcript_input(transcript, turn + 1));
    return (matches && goes_on) ||
           FAIL(error,
                "%s:%zu: the game no longer plays turn %zu as the file says; 'gamehost replay' "
                "shows the difference",
                saved->path, transcript->turns[turn].line, turn + 1);
}

static bool play_saved(struct session *session, struct saved_game *saved, struct error *error)
{
    const size_t count = saved->transcript.turn_count;
    saved->whole_turns = count;
    for (size_t turn = 0; turn < count; turn++) {
        if (!play_saved_turn(session, saved, turn, error) ||
            !check_saved_turn(saved, turn, session->game.reply, error)) {
            return false;
        }
    }
    /* The only way back from the torn turn is from the start. */
    for (size_t turn = 0; saved->whole_turns < count && turn < saved->whole_turns; turn++) {
        if (!play_saved_turn(session, saved, turn, error)) {
            return false;
        }
    }
    return !session_is_over(session) || refuse_finished(saved, error);
}

/* Takes the ending or the torn turn off the file, so that the next turn can follow. */
static bool cut_after_whole_turns(struct session *session, const struct saved_game *saved,
                                  struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    const char *start = saved->bytes.bytes;
    const char *cut = start + saved->bytes.length;
    SCOPED(buffer) tail = {0};
    if (saved->whole_turns == 0) {
        cut = transcript->turns[0].source.bytes;
        write_output(&tail, session->game.reply->output);
    } else if (saved->whole_turns < transcript->turn_count) {
        cut = transcript->turns[saved->whole_turns].input_source;
    } else if (transcript->ending.kind != ENDING_NONE) {
        /* Comments below the ending are kept. */
        cut = transcript->ending_source.bytes;
        buffer_set(&tail, span_from(saved->bytes,
                                    (size_t)(cut - start) + transcript->ending_source.length));
        buffer_add_text(&tail, span_last_line(buffer_span(&tail)).length > 0 ? "\n" : "");
    }
    return recording_go_on(session->files[NAMED], (struct span){start, (size_t)(cut - start)},
                           (size_t)(transcript->source.bytes - start), buffer_span(&tail), error);
}

/* Opening and closing */

/* `given` may be NULL. */
static bool load_game(struct session *session, const char *name, const struct words *arguments,
                      const struct file_set *given, struct error *error)
{
    session->asked_for = copy_string(name);
    if (!game_open_guarded(&session->game, session->folders, name, error)) {
        return false;
    }
    words_add_all(&session->game.arguments, arguments);
    if (given) {
        file_set_copy(session->game.subject->game->files, given);
    }
    return true;
}

static enum status begin(struct session *session, const struct session_settings *settings,
                         struct error *error)
{
    if (!load_game(session, settings->game, settings->arguments, settings->given, error)) {
        return STATUS_USAGE;
    }
    session->needs_dashes = settings->had_dashes;
    session->game.echo.is_on = settings->echoes_programs;
    if (settings->record) {
        if (!check_game_name(span_of(session->game.name), error)) {
            return STATUS_USAGE;
        }
        const enum status status =
            recording_open(&session->files[NAMED], settings->record,
                           settings->force ? RECORD_REPLACE : RECORD_NEW, error);
        if (status != STATUS_OK) {
            return status;
        }
    }
    return start_game(session, settings->seed, "", error);
}

/* The file is changed only once all of the output has matched. */
static enum status resume(struct session *session, const struct session_settings *settings,
                          struct error *error)
{
    SCOPED(saved_game) saved = {.path = settings->resume};
    struct game *game = &session->game;
    if (recording_open(&session->files[NAMED], saved.path, RECORD_RESUME, error) != STATUS_OK) {
        return STATUS_USAGE;
    }
    if (!load_saved(&saved, error) || !check_resumable(&saved, error)) {
        return STATUS_USAGE;
    }
    if (!settings->game && !check_is_found(&saved, session->folders, error)) {
        return STATUS_USAGE;
    }
    const struct setup setup = transcript_setup(&saved.transcript);
    const char *name = settings->game ? settings->game : setup.game;
    if (!load_game(session, name, setup.arguments, setup.given, error)) {
        return STATUS_USAGE;
    }
    session->needs_dashes = setup.arguments->count > 0;
    game->title = copy_span(saved.transcript.title);
    game->launch.setup.seed = setup.seed;
    game->launch.setup.conditions = setup.conditions;
    if (!play_saved(session, &saved, error)) {
        return game->reply->kind == REPLY_FAULT ? STATUS_FAILED : STATUS_USAGE;
    }
    if (!cut_after_whole_turns(session, &saved, error)) {
        return STATUS_FAILED;
    }
    session->resumed = copy_string(saved.path);
    game->echo.is_on = settings->echoes_programs;
    game->reply = game->subject->game->show(game->subject);
    return check_reply(session, error) ? STATUS_OK : STATUS_FAILED;
}

enum status session_open(struct session **session, const struct session_settings *settings,
                         struct error *error)
{
    struct session *fresh = allocate(1, sizeof *fresh);
    fresh->folders = settings->folders;
    fresh->named_folders = settings->named_folders;
    const enum status status =
        settings->resume ? resume(fresh, settings, error) : begin(fresh, settings, error);
    if (status == STATUS_OK) {
        *session = fresh;
        return status;
    }
    /* A program may have printed half a line before it failed. */
    if (fresh->game.echo.length > 0) {
        terminal_end_line(STDOUT_FILENO, fresh->game.reply->output);
    }
    session_close(fresh);
    return status;
}

enum status session_close(struct session *session)
{
    struct error error;
    recording_give_up(&session->files[AUTOSAVE]);
    const bool is_closed = recording_close(&session->files[NAMED], &error);
    const bool is_whole = is_closed && !session->has_failed && !session->game.has_faulted;
    if (!is_closed) {
        complain("%s", error.message);
    }
    game_close(&session->game);
    guard_blame(NULL);
    buffer_free(&session->turn);
    free(session->asked_for);
    free(session->resumed);
    free(session->saves);
    free(session);
    return is_whole ? STATUS_OK : STATUS_FAILED;
}

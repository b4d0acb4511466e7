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
    struct words arguments;
    bool needs_dashes; /* Without a "--" before them, the host might take some for its own. */
    bool is_on_full_screen;

    struct game game;
    struct launch launch;
    struct echo echo;
    char *title;

    struct recording *files[RECORDING_KINDS]; /* Each may be NULL. */
    char *resumed;                            /* The path that was resumed, or NULL. */
    struct buffer turn;                       /* The text that is being added to the files. */
    struct error notice;
    bool has_notice;
    bool has_failed; /* The recording stopped, or the game faulted in a save. Play went on. */

    struct stat *saves; /* The files that :save wrote, as it left them. */
    size_t save_count, save_capacity;
};

/* What there is to know */

const struct reply *session_reply(const struct session *session)
{
    return session->game.reply;
}

struct span session_unechoed(const struct session *session)
{
    return echo_rest(&session->echo, session->game.reply->output);
}

const char *session_take_notice(struct session *session)
{
    const bool has_notice = session->has_notice;
    session->has_notice = false;
    return has_notice ? session->notice.message : NULL;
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
    return session->game.play.history.done;
}

struct span session_undone_move(const struct session *session)
{
    return history_next_move(&session->game.play.history);
}

bool session_has_undone(const struct session *session)
{
    return session->game.play.has_undone;
}

bool session_is_mid_move(const struct session *session)
{
    return history_is_mid_move(&session->game.play.history);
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
    buffer_print(out, " --seed=%" PRIu64 "%s", session_seed(session),
                 session->needs_dashes ? " --" : "");
    add_quoted_words(out, &session->arguments);
}

void session_add_resume_line(const struct session *session, const char *path, struct buffer *out)
{
    add_program(session, out);
    /* A transcript holds only the game's name. */
    if (strchr(session->asked_for, '/')) {
        add_option(out, "--game", session->asked_for);
    }
    add_option(out, "--resume", path);
    buffer_add_text(out, session->is_on_full_screen ? " --tui" : "");
}

void session_set_full_screen(struct session *session)
{
    session->is_on_full_screen = true;
}

/* Recording */

static enum status open_recording(struct session *session, enum recording_kind kind,
                                  const char *path, enum record_mode mode, struct error *error)
{
    if (!check_game_name(span_of(session->game.name), error)) {
        return STATUS_USAGE;
    }
    return recording_open(&session->files[kind], path, mode, error);
}

/* Gives up a file that could not be written, and returns whether play goes on. A game is worth
 * playing on for its own sake, unless the player asked for the file and the disk has failed. */
static bool give_up(struct session *session, enum recording_kind kind, enum record_outcome outcome,
                    const struct error *error)
{
    recording_give_up(&session->files[kind]);
    session->has_failed = session->has_failed || kind == NAMED;
    session->notice = *error;
    session->has_notice = kind == AUTOSAVE || outcome == RECORD_TOO_LONG;
    return session->has_notice;
}

static bool has_recording(const struct session *session)
{
    return session_is_recorded(session) || session_is_autosaved(session);
}

/* Ends the text of the turn with the last reply, and adds it to each file. */
static bool record_turn(struct session *session, struct error *error)
{
    write_reply(&session->turn, session->game.reply);
    for (enum recording_kind kind = 0; kind < RECORDING_KINDS; kind++) {
        if (!session->files[kind]) {
            continue;
        }
        const enum record_outcome outcome = recording_add(
            session->files[kind], buffer_span(&session->turn), session_is_over(session), error);
        if (outcome != RECORD_DONE && !give_up(session, kind, outcome, error)) {
            return false;
        }
    }
    return true;
}

/* `gap` goes between this transcript and the one before it. */
static bool record_start(struct session *session, const char *gap, struct error *error)
{
    if (!has_recording(session)) {
        return true;
    }
    buffer_set(&session->turn, span_of(gap));
    write_heading(&session->turn, &(struct heading){.title = session->title},
                  &session->launch.setup);
    return record_turn(session, error);
}

static bool record_line(struct session *session, struct span line, struct error *error)
{
    if (!has_recording(session)) {
        return true;
    }
    buffer_clear(&session->turn);
    write_input(&session->turn, line);
    return record_turn(session, error);
}

/* Takes the ending off each file, for an undo of the move that ended the game. */
static bool reopen_recordings(struct session *session, struct error *error)
{
    session->launch.setup.conditions.format = FORMAT_OF_UNDO_AFTER_END;
    for (enum recording_kind kind = 0; kind < RECORDING_KINDS; kind++) {
        struct recording *file = session->files[kind];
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
    if (!recording_close(&session->files[AUTOSAVE], &session->notice)) {
        session->has_notice = true;
    }
    if (session->resumed) {
        free(session->resumed);
        session->resumed = NULL;
        return recording_close(&session->files[NAMED], error);
    }
    return !session->files[NAMED] || recording_end_waiting(session->files[NAMED], error);
}

/* Playing */

/* A turn that ends in a fault may have no output, whatever was echoed. */
struct span echo_rest(const struct echo *echo, struct span output)
{
    return span_from(output, echo->length < output.length ? echo->length : output.length);
}

/* What cannot be written is left for the caller, who will meet the same error and report it. */
bool echo_output(void *context, struct span output)
{
    struct echo *echo = context;
    if (echo->is_on && write_all(STDOUT_FILENO, echo_rest(echo, output))) {
        echo->length = output.length;
    }
    return false;
}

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

static enum status start_game(struct session *session, uint64_t seed, struct error *error)
{
    struct setup *setup = &session->launch.setup;
    setup->seed = seed;
    setup->conditions.format = session->game.format;
    session->launch.plugin_file = session->game.file;
    session->echo.length = 0;
    const struct reply *reply = game_start(&session->game, &session->launch);
    /* Only a start tells whether the game reads files, which format 1 cannot hold. */
    if (setup->given->count > 0) {
        setup->conditions.format = 2;
    }
    if (reply->result == GAMEHOST_REJECTED) {
        instance_describe_rejection(reply->errors, session->game.name, error);
        return STATUS_USAGE;
    }
    if (reply->kind == REPLY_FAULT && reply->fault == VERDICT_UNUSABLE) {
        set_error(error, "%s", reply->cause);
        return STATUS_USAGE;
    }
    return check_reply(session, error) ? STATUS_OK : STATUS_FAILED;
}

static bool may_follow_end(const struct session *session, struct span line, struct error *error)
{
    if (!undoable_takes(FORMAT_OF_UNDO_AFTER_END, session->game.reply, line)) {
        return FAIL(error, "the game is over");
    }
    if (session_is_recorded(session) && !recording_can_reopen(session->files[NAMED])) {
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
    undoable_hint(&session->game.play, hint);
    return check_instance(session, error);
}

/* Saving */

static bool write_transcript(struct session *session, struct buffer *out, struct error *error)
{
    const enum step_outcome outcome =
        game_write(&session->game, &session->launch, session->title, out, error);
    session->has_failed = session->has_failed || outcome == STEP_FAILED;
    return outcome == STEP_DONE;
}

static bool write_autosave(struct session *session, struct error *error)
{
    SCOPED(buffer) text = {0};
    if (!write_transcript(session, &text, error)) {
        return false;
    }
    const bool has_ended = session->game.reply->kind == REPLY_EXITED;
    text.length -= has_ended ? 0 : strlen(WAITING_LINE);
    return recording_add(session->files[AUTOSAVE], buffer_span(&text), has_ended, error) ==
           RECORD_DONE;
}

bool session_autosave(struct session *session, const char *path, struct error *error)
{
    const bool is_closed = recording_close(&session->files[AUTOSAVE], error);
    if (!is_closed || !path) {
        return is_closed;
    }
    if (open_recording(session, AUTOSAVE, path, RECORD_NEW, error) != STATUS_OK ||
        !write_autosave(session, error)) {
        recording_give_up(&session->files[AUTOSAVE]);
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

static bool write_save(struct session *session, const char *path, struct error *error)
{
    SCOPED(buffer) text = {0};
    if (!check_game_name(span_of(session->game.name), error) ||
        !game_check_repeats(&session->game, error)) {
        return false;
    }
    if (!write_transcript(session, &text, error) ||
        !replace_file(path, buffer_span(&text), error)) {
        return false;
    }
    session->saves = grow(session->saves, &session->save_capacity, session->save_count + 1,
                          sizeof *session->saves);
    if (stat(path, &session->saves[session->save_count]) == 0) {
        session->save_count++;
    }
    return true;
}

enum save_outcome session_save(struct session *session, const char *path, bool may_replace,
                               struct error *error)
{
    struct stat file;
    if (session_is_recorded(session) && is_same_path(path, recording_path(session->files[NAMED]))) {
        /* The file that was resumed has every move already. */
        if (session->resumed) {
            return SAVE_DONE;
        }
        set_error(error, "%s: this game is being recorded there already, move by move", path);
        return SAVE_FAILED;
    }
    if (!may_replace && lstat(path, &file) == 0 && !is_own_save(session, path)) {
        set_error(error, "%s: the file exists", path);
        return SAVE_WOULD_REPLACE;
    }
    if (!write_save(session, path, error)) {
        set_error(error, "%s: %s", path, error->message);
        return SAVE_FAILED;
    }
    return SAVE_DONE;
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

static bool load_saved(struct saved_game *saved, const struct recording *file, struct error *error)
{
    if (!recording_load(file, &saved->contents, error)) {
        return false;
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
                                    ? game_start(&session->game, &session->launch)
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
    words_add_all(&session->arguments, arguments);
    if (!game_open_guarded(&session->game, session->folders, name, error)) {
        return false;
    }
    struct file_set *files = session->game.subject->game->files;
    if (given) {
        file_set_copy(files, given);
    }
    session->launch = (struct launch){
        .setup = {.game = session->game.name, .arguments = &session->arguments, .given = files},
        .output_limit = session->game.turn_limit,
        .timeout = DEFAULT_TIMEOUT,
        .is_live = true,
        .watch = echo_output,
        .context = &session->echo,
    };
    return true;
}

static enum status begin(struct session *session, const struct session_settings *settings,
                         struct error *error)
{
    if (!load_game(session, settings->game, settings->arguments, settings->given, error)) {
        return STATUS_USAGE;
    }
    session->needs_dashes = settings->had_dashes;
    session->echo.is_on = settings->echoes_programs;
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
    const struct recording *file = session->files[NAMED];
    if (file && !recording_may_replace(file, session->game.reply, session->game.format, error)) {
        return STATUS_FAILED;
    }
    return record_start(session, "", error) ? STATUS_OK : STATUS_FAILED;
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
    if (!load_saved(&saved, session->files[NAMED], error) || !check_resumable(&saved, error) ||
        (!settings->game && !check_is_found(&saved, session->folders, error))) {
        return STATUS_USAGE;
    }
    const struct setup setup = transcript_setup(&saved.transcript);
    const char *name = settings->game ? settings->game : setup.game;
    if (!load_game(session, name, setup.arguments, setup.given, error)) {
        return STATUS_USAGE;
    }
    session->needs_dashes = setup.arguments->count > 0;
    session->title = copy_span(saved.transcript.title);
    session->launch.setup.seed = setup.seed;
    session->launch.setup.conditions = setup.conditions;
    if (!play_saved(session, &saved, error)) {
        return game->reply->kind == REPLY_FAULT ? STATUS_FAILED : STATUS_USAGE;
    }
    if (!cut_after_whole_turns(session, &saved, error)) {
        return STATUS_FAILED;
    }
    session->resumed = copy_string(saved.path);
    session->echo.is_on = settings->echoes_programs;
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
    /* The message is not to follow what a program printed before it failed on the same line. */
    if (fresh->echo.length > 0) {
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
    const bool is_whole = is_closed && !session->has_failed;
    if (!is_closed) {
        complain("%s", error.message);
    }
    game_close(&session->game);
    guard_blame(NULL);
    words_free(&session->arguments);
    buffer_free(&session->turn);
    free(session->asked_for);
    free(session->title);
    free(session->resumed);
    free(session->saves);
    free(session);
    return is_whole ? STATUS_OK : STATUS_FAILED;
}

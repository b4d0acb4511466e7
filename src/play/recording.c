#include "play/recording.h"

#include "transcript/match.h"
#include "transcript/reader.h"
#include "transcript/writer.h"
#include "util/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NEW_FILE_MODE 0666

struct recording {
    char *path;
    int fd;
    struct stat status;
    bool was_created;
    struct buffer replaced; /* The old file, which is put back if a write fails. */
    bool is_put_back;
    size_t length;               /* Of what is known to be whole. */
    bool is_unfinished;          /* The last transcript has no ending yet. */
    size_t format_at, ending_at; /* Where its version and its ending stand in the file. */
    struct guard_hook hook;
};

static bool is_regular(const struct recording *recording)
{
    return S_ISREG(recording->status.st_mode);
}

static bool cut_to(const struct recording *recording, size_t length)
{
    return !is_regular(recording) || (ftruncate(recording->fd, (off_t)length) == 0 &&
                                      lseek(recording->fd, (off_t)length, SEEK_SET) >= 0);
}

/* `lines` begin a transcript, so their first digit is its version. */
static size_t find_format(struct span lines)
{
    size_t at = 0;
    while (at < lines.length && (lines.bytes[at] < '1' || lines.bytes[at] > '9')) {
        at++;
    }
    return at;
}

/* All or nothing. Sets errno on failure. Safe in a signal handler. */
static bool append(struct recording *recording, struct span lines, bool ends_transcript)
{
    const sigset_t before = signals_hold();
    const bool replaces = recording->length == 0 && is_regular(recording);
    const bool ok = replaces ? write_over(recording->fd, lines) : write_all(recording->fd, lines);
    const int cause = errno;
    if (ok) {
        recording->length += lines.length;
        recording->is_unfinished = !ends_transcript;
    } else if (recording->replaced.length > 0 &&
               write_over(recording->fd, buffer_span(&recording->replaced))) {
        recording->is_put_back = true;
        recording->is_unfinished = false;
    } else {
        cut_to(recording, recording->length);
    }
    if (replaces && recording->replaced.length > recording->length) {
        /* Holds on to the old file's space, if the file system can. */
        fallocate(recording->fd, FALLOC_FL_KEEP_SIZE, 0, (off_t)recording->replaced.length);
    }
    signals_release(&before);
    errno = cause;
    return ok;
}

static bool end_waiting(struct recording *recording)
{
    return !recording->is_unfinished || append(recording, span_of(WAITING_LINE), true);
}

/* An empty file would only make the next try ask for --force. */
static void remove_if_unused(const struct recording *recording)
{
    if (recording->was_created && recording->length == 0) {
        unlink(recording->path);
    }
}

static void on_cut_off(void *recording)
{
    end_waiting(recording);
    remove_if_unused(recording);
}

static bool fail_to_write(const struct recording *recording, struct error *error)
{
    return FAIL(error, "%s: cannot record: %s%s", recording->path, strerror(errno),
                recording->is_put_back ? "; the old file stays" : "");
}

static enum status refuse(const struct recording *recording, const char *cause, struct error *error)
{
    set_error(error, "%s: %s", recording->path, cause);
    return STATUS_USAGE;
}

static enum status open_file(struct recording *recording, enum record_mode mode,
                             struct error *error)
{
    const int flags = O_CLOEXEC | O_NOCTTY;
    if (mode == RECORD_RESUME) {
        recording->fd = open(recording->path, flags | O_RDWR | O_NONBLOCK);
    } else {
        recording->fd = open(recording->path, flags | O_WRONLY | O_CREAT | O_EXCL, NEW_FILE_MODE);
        recording->was_created = recording->fd >= 0;
        /* A device or a pipe has nothing to lose. */
        struct stat old;
        if (recording->fd < 0 && errno == EEXIST) {
            if (mode == RECORD_NEW && stat(recording->path, &old) == 0 && S_ISREG(old.st_mode)) {
                return refuse(recording, "the file exists; --force replaces it", error);
            }
            recording->fd = open(recording->path, flags | O_WRONLY | O_NONBLOCK);
        }
    }
    if (recording->fd < 0 || fstat(recording->fd, &recording->status) != 0) {
        if (mode == RECORD_RESUME) {
            return refuse(recording, strerror(errno), error);
        }
        fail_to_write(recording, error);
        return STATUS_FAILED;
    }
    if (is_regular(recording) && !lock_file(recording->fd, recording->path, error)) {
        return refuse(recording, error->message, error);
    }
    SCOPED(contents) old = {0};
    struct error unused;
    if (mode == RECORD_REPLACE && is_regular(recording) &&
        contents_load(&old, recording->path, TRANSCRIPT_SIZE_LIMIT, &unused)) {
        buffer_add(&recording->replaced, old.bytes);
    }
    return STATUS_OK;
}

enum status recording_open(struct recording **recording, const char *path, enum record_mode mode,
                           struct error *error)
{
    struct recording *fresh = allocate(1, sizeof *fresh);
    fresh->path = copy_string(path);
    fresh->hook = (struct guard_hook){.run = on_cut_off, .context = fresh};
    const enum status status = open_file(fresh, mode, error);
    if (status == STATUS_OK) {
        guard_add(&fresh->hook);
        *recording = fresh;
    } else {
        struct error unused;
        fresh->was_created = false;
        recording_close(&fresh, &unused);
    }
    return status;
}

bool recording_is_file(const struct recording *recording, const char *path)
{
    struct stat other;
    return stat(path, &other) == 0 && is_same_file(&other, &recording->status);
}

static bool holds_no_better_test(const char *path)
{
    SCOPED(contents) old = {0};
    SCOPED(transcript) transcript = {0};
    struct error unused;
    bool is_expendable =
        !contents_load(&old, path, TRANSCRIPT_SIZE_LIMIT, &unused) || old.bytes.length == 0;
    if (!is_expendable) {
        struct reader reader = reader_of(old.bytes);
        is_expendable = reader_last(&reader, &transcript, &unused) && transcript.turn_count == 1 &&
                        transcript.ending.status != 0;
    }
    return is_expendable;
}

/* A program that fails at once, with nothing but errors to show, has most often not been started at
 * all: its interpreter found no script. That replaces only a recording of such a failure. In
 * format 2 the errors are in the output, where they cannot be told from the rest. */
bool recording_may_replace(const struct recording *recording, const struct reply *first,
                           unsigned format, struct error *error)
{
    const bool has_failed = first->kind == REPLY_EXITED && first->status != 0 &&
                            (first->output.length == 0 || format > 1);
    if (!has_failed || holds_no_better_test(recording->path)) {
        return true;
    }
    return FAIL(error,
                "the program ended with status %d before it read any input, so %s is left as it "
                "was; if that is the test, remove the file first",
                first->status, recording->path);
}

enum record_outcome recording_add(struct recording *recording, struct span lines,
                                  bool ends_transcript, struct error *error)
{
    if (recording->length + lines.length + strlen(WAITING_LINE) > TRANSCRIPT_SIZE_LIMIT) {
        set_error(error, "%s: the recording stops here, before it passes the limit of %s",
                  recording->path, format_size(TRANSCRIPT_SIZE_LIMIT).text);
        return RECORD_TOO_LONG;
    }
    if (!recording->is_unfinished) {
        recording->format_at = recording->length + find_format(lines);
    }
    if (ends_transcript) {
        const struct span ending = span_last_line(span_slice(lines, 0, lines.length - 1));
        recording->ending_at = recording->length + (size_t)(ending.bytes - lines.bytes);
    }
    if (!append(recording, lines, ends_transcript)) {
        fail_to_write(recording, error);
        return RECORD_FAILED;
    }
    return RECORD_DONE;
}

bool recording_can_reopen(const struct recording *recording)
{
    return is_regular(recording);
}

bool recording_reopen(struct recording *recording, unsigned format, struct error *error)
{
    const char digit = (char)('0' + format);
    const sigset_t before = signals_hold();
    const bool ok = pwrite(recording->fd, &digit, 1, (off_t)recording->format_at) == 1 &&
                    cut_to(recording, recording->ending_at);
    if (ok) {
        recording->length = recording->ending_at;
        recording->is_unfinished = true;
    }
    signals_release(&before);
    if (!ok) {
        return fail_to_write(recording, error);
    }
    return true;
}

bool recording_end_waiting(struct recording *recording, struct error *error)
{
    if (!end_waiting(recording)) {
        return fail_to_write(recording, error);
    }
    return true;
}

bool recording_close(struct recording **recording, struct error *error)
{
    struct recording *old = *recording;
    if (!old) {
        return true;
    }
    *recording = NULL;
    bool ok = recording_end_waiting(old, error);
    guard_remove(&old->hook);
    remove_if_unused(old);
    if (old->fd >= 0 && close(old->fd) != 0 && ok) {
        ok = fail_to_write(old, error);
    }
    buffer_free(&old->replaced);
    free(old->path);
    free(old);
    return ok;
}

/* The log */

void play_log_start(struct play_log *log, const struct reply *reply)
{
    buffer_clear(&log->lines);
    buffer_clear(&log->turns);
    if (log->keeps_turns) {
        write_output(&log->turns, reply->output);
    }
}

void play_log_add(struct play_log *log, struct span line, const struct reply *reply)
{
    if (log->keeps_turns) {
        write_input(&log->turns, line);
        write_output(&log->turns, reply->output);
    } else {
        buffer_add(&log->lines, line);
        buffer_add_byte(&log->lines, '\n');
    }
}

void play_log_free(struct play_log *log)
{
    buffer_free(&log->lines);
    buffer_free(&log->turns);
}

/* Resuming */

static bool parse(struct saved_game *saved, struct error *error)
{
    struct reader reader = reader_of(saved->bytes);
    if (!reader_last(&reader, &saved->transcript, error)) {
        return FAIL(error, "%s:%zu: %s", saved->path, reader.line, error->message);
    }
    return true;
}

static bool load(struct saved_game *saved, int fd, struct error *error)
{
    if (!contents_load_open(&saved->contents, fd, TRANSCRIPT_SIZE_LIMIT, error)) {
        return FAIL(error, "%s: %s", saved->path, error->message);
    }
    saved->bytes = saved->contents.bytes;
    const bool is_parsed = parse(saved, error);
    const size_t torn = span_last_line(saved->bytes).length;
    if (torn == 0 || torn == saved->bytes.length ||
        (is_parsed && saved->transcript.ending.kind != ENDING_NONE)) {
        return is_parsed;
    }
    saved->bytes.length -= torn;
    return parse(saved, error);
}

static bool refuse_finished(const struct saved_game *saved, struct error *error)
{
    return FAIL(error, "%s:%zu: this game is finished, so there is nothing to resume", saved->path,
                saved->transcript.ending_line);
}

static bool check_resumable(const struct saved_game *saved, const char *game, struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    if (transcript->ending.kind == ENDING_EXIT ||
        transcript->turns[transcript->turn_count - 1].cause == TURN_END_OF_INPUT) {
        return refuse_finished(saved, error);
    }
    if (transcript->written.count > 0 || transcript->conditions.has_keys ||
        transcript->conditions.screen.columns > 0) {
        return FAIL(error, "%s:%zu: a test of keys, screens or written files cannot be resumed",
                    saved->path, transcript->line);
    }
    /* Its headers may then be incomplete too. */
    if (transcript->ending.kind == ENDING_NONE && transcript->turn_count == 1 &&
        transcript->turns[0].source.length == 0) {
        return FAIL(error, "%s:%zu: the transcript was cut short before its first screen",
                    saved->path, transcript->ending_line);
    }
    if (!game) {
        return FAIL(error, "%s:%zu: the transcript names no game; give --game", saved->path,
                    transcript->line);
    }
    return true;
}

bool recording_read(const struct recording *recording, struct saved_game *saved, const char *game,
                    struct error *error)
{
    saved->path = recording->path;
    if (!load(saved, recording->fd, error)) {
        return false;
    }
    return check_resumable(saved, game ? game : transcript_setup(&saved->transcript).game, error);
}

/* What the saved game is played on. */
struct resumption {
    struct undoable *play;
    struct subject *subject;
    const struct launch *launch;
    struct play_log *log;
};

static bool play_turn(struct saved_game *saved, size_t turn, const struct resumption *on,
                      struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    if (turn == 0) {
        saved->reply = undoable_start(on->play, on->subject, on->launch);
        play_log_start(on->log, saved->reply);
    } else {
        saved->reply = undoable_line(on->play, transcript_input(transcript, turn));
        play_log_add(on->log, transcript_input(transcript, turn), saved->reply);
    }
    if (!reply_is_played(saved->reply)) {
        return FAIL(error, "%s:%zu: %s", saved->path, transcript->turns[turn].line,
                    saved->reply->cause);
    }
    return true;
}

/* Whether the game still prints what the file says. Notes a last turn whose output stops short. */
static bool check_turn(struct saved_game *saved, size_t turn, struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    const struct expectation expected = transcript_expectation(transcript, turn);
    const struct span actual = saved->reply->output;
    const bool is_over = saved->reply->kind == REPLY_EXITED;
    const bool may_be_torn =
        turn + 1 == transcript->turn_count && transcript->ending.kind == ENDING_NONE;
    const bool matches = output_matches(&expected, actual, transcript->rules, MATCH_ALL);
    if (!matches && may_be_torn &&
        output_matches(&expected, actual, transcript->rules, MATCH_START)) {
        saved->whole_turns = turn;
        return true;
    }
    if (matches && may_be_torn && is_over) {
        return refuse_finished(saved, error);
    }
    const bool goes_on = turn + 1 < transcript->turn_count
                             ? undoable_takes(transcript->conditions.format, saved->reply,
                                              transcript_input(transcript, turn + 1))
                             : !is_over;
    if (matches && goes_on) {
        return true;
    }
    return FAIL(error,
                "%s:%zu: the game no longer plays turn %zu as the file says; 'gamehost replay' "
                "shows the difference",
                saved->path, transcript->turns[turn].line, turn + 1);
}

static bool catch_up(struct saved_game *saved, const struct resumption *on, struct error *error)
{
    const size_t count = saved->transcript.turn_count;
    saved->whole_turns = count;
    for (size_t turn = 0; turn < count; turn++) {
        if (!play_turn(saved, turn, on, error) || !check_turn(saved, turn, error)) {
            return false;
        }
    }
    /* The only way back from the torn turn is from the start. */
    if (saved->whole_turns > 0 && saved->whole_turns < count) {
        for (size_t turn = 0; turn < saved->whole_turns; turn++) {
            if (!play_turn(saved, turn, on, error)) {
                return false;
            }
        }
    }
    if (saved->reply->kind != REPLY_WAITING) {
        return refuse_finished(saved, error);
    }
    return true;
}

/* Takes the ending or the torn turn off the file. */
static bool cut_after_whole_turns(const struct saved_game *saved, struct recording *recording,
                                  struct error *error)
{
    const struct transcript *transcript = &saved->transcript;
    const char *end = saved->bytes.bytes + saved->bytes.length;
    const char *cut = end;
    SCOPED(buffer) tail = {0};
    if (saved->whole_turns == 0) {
        cut = transcript->turns[0].source.bytes;
        write_output(&tail, saved->reply->output);
    } else if (saved->whole_turns < transcript->turn_count) {
        cut = transcript->turns[saved->whole_turns].input_source;
    } else if (transcript->ending.kind != ENDING_NONE) {
        /* Comments below the ending are kept. */
        cut = transcript->ending_source.bytes;
        buffer_set(&tail, span_from((struct span){cut, (size_t)(end - cut)},
                                    transcript->ending_source.length));
        buffer_add_text(&tail, span_last_line(buffer_span(&tail)).length > 0 ? "\n" : "");
    }
    const struct span kept = span_slice(saved->bytes, 0, (size_t)(cut - saved->bytes.bytes));
    const size_t start = (size_t)(transcript->source.bytes - kept.bytes);
    const sigset_t before = signals_hold();
    recording->format_at = start + find_format(span_from(kept, start));
    recording->length = kept.length;
    const bool ok = cut_to(recording, kept.length) && append(recording, buffer_span(&tail), false);
    signals_release(&before);
    if (!ok) {
        fail_to_write(recording, error);
    }
    return ok;
}

enum status recording_resume(struct recording *recording, struct saved_game *saved,
                             struct undoable *play, struct subject *subject,
                             const struct launch *launch, struct play_log *log, struct error *error)
{
    if (!catch_up(saved, &(struct resumption){play, subject, launch, log}, error)) {
        const bool has_faulted = saved->reply->kind == REPLY_FAULT && !saved->reply->is_refusal;
        return has_faulted ? STATUS_FAILED : STATUS_USAGE;
    }
    return cut_after_whole_turns(saved, recording, error) ? STATUS_OK : STATUS_FAILED;
}

void saved_game_free(struct saved_game *saved)
{
    transcript_free(&saved->transcript);
    contents_free(&saved->contents);
}

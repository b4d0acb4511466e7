#include "play/recording.h"

#include "transcript/reader.h"
#include "transcript/writer.h"
#include "util/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define NEW_FILE_MODE 0666

struct recording {
    char *path;
    int fd;
    struct output_file *draft; /* If not NULL, `fd` is this, and an old file is still at `path`. */
    bool is_regular, was_created, has_failed;
    size_t length;               /* Of what is known to be whole. */
    bool is_unfinished;          /* The last transcript has no ending yet. */
    size_t format_at, ending_at; /* Where its version and its ending stand in the file. */
    struct guard_hook hook;
};

/* Writing. Each function without an `error` sets errno, and is safe in a signal handler. */

static bool cut_to(struct recording *recording, size_t length)
{
    if (recording->is_regular && (ftruncate(recording->fd, (off_t)length) != 0 ||
                                  lseek(recording->fd, (off_t)length, SEEK_SET) < 0)) {
        return false;
    }
    recording->length = length;
    return true;
}

/* All or nothing. */
static bool append(struct recording *recording, struct span lines, bool ends_transcript)
{
    const sigset_t before = signals_hold();
    const bool is_written = write_all(recording->fd, lines);
    const int cause = errno;
    if (is_written) {
        recording->length += lines.length;
        recording->is_unfinished = !ends_transcript;
    } else {
        recording->has_failed = true;
        cut_to(recording, recording->length);
    }
    signals_release(&before);
    errno = cause;
    return is_written;
}

static bool end_waiting(struct recording *recording)
{
    return !recording->is_unfinished || append(recording, span_of(WAITING_LINE), true);
}

static bool fail_to_write(struct recording *recording, struct error *error)
{
    recording->has_failed = true;
    return FAIL(error, "%s: cannot record: %s%s", recording->path, strerror(errno),
                recording->draft ? "; the old file stays" : "");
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

void write_reply(struct buffer *out, const struct reply *reply)
{
    write_output(out, reply->output);
    if (reply->kind == REPLY_EXITED) {
        write_ending(out, reply_ending(reply));
    }
}

enum step_outcome recording_add(struct recording *recording, struct span lines,
                                bool ends_transcript, struct error *error)
{
    if (recording->length + lines.length + strlen(WAITING_LINE) > TRANSCRIPT_SIZE_LIMIT) {
        set_error(error, "%s: the recording stops here, before it passes the limit of %s",
                  recording->path, format_size(TRANSCRIPT_SIZE_LIMIT).text);
        return STEP_REFUSED;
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
        return STEP_FAILED;
    }
    return STEP_DONE;
}

bool recording_end_waiting(struct recording *recording, struct error *error)
{
    if (recording && !end_waiting(recording)) {
        return fail_to_write(recording, error);
    }
    return true;
}

/* Going on with a transcript that has ended */

/* Makes the first `length` bytes, and then `tail`, all of the file. */
static bool go_on_from(struct recording *recording, size_t length, struct span tail,
                       struct error *error)
{
    const sigset_t before = signals_hold();
    bool is_done = cut_to(recording, length);
    if (is_done) {
        is_done = append(recording, tail, false);
    }
    signals_release(&before);
    return is_done || fail_to_write(recording, error);
}

bool recording_can_reopen(const struct recording *recording)
{
    return recording->is_regular;
}

bool recording_reopen(struct recording *recording, unsigned format, struct error *error)
{
    const char digit = (char)('0' + format);
    if (pwrite(recording->fd, &digit, 1, (off_t)recording->format_at) != 1) {
        return fail_to_write(recording, error);
    }
    return go_on_from(recording, recording->ending_at, span_of(""), error);
}

bool recording_go_on(struct recording *recording, struct span kept, size_t transcript_at,
                     struct span tail, struct error *error)
{
    recording->format_at = transcript_at + find_format(span_from(kept, transcript_at));
    return go_on_from(recording, kept.length, tail, error);
}

/* Opening and closing */

static enum status refuse(const struct recording *recording, const char *cause, struct error *error)
{
    set_error(error, "%s: %s", recording->path, cause);
    return STATUS_USAGE;
}

/* The turns go to a draft beside the old file, which is locked and otherwise left alone. */
static enum status open_draft(struct recording *recording, struct error *error)
{
    close(recording->fd);
    recording->draft = output_file_open(recording->path, OUTPUT_REGULAR, error);
    recording->fd = recording->draft ? output_file_descriptor(recording->draft) : -1;
    if (!recording->draft) {
        set_error(error, "%s: cannot record beside it: %s; the old file stays", recording->path,
                  error->message);
        return STATUS_FAILED;
    }
    return STATUS_OK;
}

static enum status open_file(struct recording *recording, enum record_mode mode,
                             struct error *error)
{
    const int flags = O_CLOEXEC | O_NOCTTY | (mode == RECORD_RESUME ? O_RDWR : O_WRONLY);
    struct stat file;
    if (mode != RECORD_RESUME) {
        recording->fd = open(recording->path, flags | O_CREAT | O_EXCL, NEW_FILE_MODE);
        recording->was_created = recording->fd >= 0;
    }
    if (mode == RECORD_RESUME || (recording->fd < 0 && errno == EEXIST)) {
        /* A device or a pipe has nothing to lose. */
        if (mode == RECORD_NEW && stat(recording->path, &file) == 0 && S_ISREG(file.st_mode)) {
            return refuse(recording, "the file exists; --force replaces it", error);
        }
        recording->fd = open(recording->path, flags | O_NONBLOCK);
    }
    if (recording->fd < 0 || fstat(recording->fd, &file) != 0) {
        if (mode == RECORD_RESUME) {
            return refuse(recording, strerror(errno), error);
        }
        fail_to_write(recording, error);
        return STATUS_FAILED;
    }
    recording->is_regular = S_ISREG(file.st_mode);
    if (recording->is_regular && !lock_file(recording->fd, recording->path, error)) {
        return refuse(recording, error->message, error);
    }
    const bool replaces = mode != RECORD_RESUME && recording->is_regular && file.st_size > 0;
    return replaces ? open_draft(recording, error) : STATUS_OK;
}

static bool is_whole(const struct recording *recording)
{
    return recording->length > 0 && !recording->has_failed;
}

/* An empty file would only make the next try ask for --force. */
static void remove_if_unused(const struct recording *recording)
{
    if (recording->was_created && recording->length == 0) {
        unlink(recording->path);
    }
}

static void on_cut_off(void *context)
{
    struct recording *recording = context;
    end_waiting(recording);
    remove_if_unused(recording);
    if (recording->draft) {
        output_file_settle(recording->draft, is_whole(recording));
    }
}

enum status recording_open(struct recording **recording, const char *path, enum record_mode mode,
                           struct error *error)
{
    struct recording *fresh = allocate(1, sizeof *fresh);
    *fresh = (struct recording){
        .path = copy_string(path), .fd = -1, .hook = {.run = on_cut_off, .context = fresh}};
    const enum status status = open_file(fresh, mode, error);
    if (status == STATUS_OK) {
        guard_add(&fresh->hook);
        *recording = fresh;
    } else {
        fresh->was_created = false;
        recording_give_up(&fresh);
    }
    return status;
}

const char *recording_path(const struct recording *recording)
{
    return recording->path;
}

static bool holds_failure_to_start(const char *path)
{
    SCOPED(contents) old = {0};
    SCOPED(transcript) transcript = {0};
    struct error unused;
    if (!contents_load(&old, path, TRANSCRIPT_SIZE_LIMIT, &unused)) {
        return false;
    }
    struct reader reader = reader_of(old.bytes);
    return reader_last(&reader, &transcript, &unused) && transcript.turn_count == 1 &&
           transcript.ending.status != 0;
}

/* A program that fails at once, with nothing but errors to show, has most often not been started at
 * all: its interpreter found no script. That replaces only a recording of such a failure. In
 * format 2 the errors are in the output, where they cannot be told from the rest. */
enum status recording_check_start(const struct recording *recording, const struct reply *first,
                                  unsigned format, struct error *error)
{
    if (first->kind == REPLY_FAULT && first->fault == VERDICT_UNUSABLE) {
        set_error(error, "%s", first->cause);
        return STATUS_USAGE;
    }
    const bool replaces = recording && recording->draft && recording->length == 0;
    const bool has_failed = first->kind == REPLY_EXITED && first->status != 0 &&
                            (first->output.length == 0 || format > 1);
    if (replaces && has_failed && !holds_failure_to_start(recording->path)) {
        set_error(error,
                  "the program ended with status %d before it read any input, so %s is left as it "
                  "was; if that is the test, remove the file first",
                  first->status, recording->path);
        return STATUS_FAILED;
    }
    return STATUS_OK;
}

static bool close_file(struct recording *recording, struct error *error)
{
    if (recording->draft && !output_file_close(recording->draft, is_whole(recording), error)) {
        return FAIL(error, "%s: cannot record: %s", recording->path, error->message);
    }
    if (!recording->draft && recording->fd >= 0 && close(recording->fd) != 0) {
        return fail_to_write(recording, error);
    }
    return true;
}

bool recording_close(struct recording **recording, struct error *error)
{
    SCOPED_FREE struct recording *old = *recording;
    if (!old) {
        return true;
    }
    *recording = NULL;
    const sigset_t before = signals_hold();
    const bool is_ended = recording_end_waiting(old, error);
    guard_remove(&old->hook);
    remove_if_unused(old);
    const bool is_closed = close_file(old, error);
    signals_release(&before);
    free(old->path);
    return is_ended && is_closed;
}

void recording_give_up(struct recording **recording)
{
    struct error unused;
    recording_close(recording, &unused);
}

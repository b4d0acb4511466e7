#include "play/recorder.h"

#include "transcript/writer.h"
#include "util/file.h"
#include "util/guard.h"
#include "util/memory.h"
#include "util/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NEW_FILE_MODE 0666

struct recorder {
    char *path;
    int fd;
    struct stat status;
    bool was_created;
    size_t length;               /* Of what is known to be whole. */
    bool is_unfinished;          /* The last transcript has no ending yet. */
    size_t format_at, ending_at; /* Where its version and its ending stand in the file. */
    struct guard_hook hook;
};

static bool is_regular(const struct recorder *recorder)
{
    return S_ISREG(recorder->status.st_mode);
}

static bool cut_to(const struct recorder *recorder, size_t length)
{
    return !is_regular(recorder) || (ftruncate(recorder->fd, (off_t)length) == 0 &&
                                     lseek(recorder->fd, (off_t)length, SEEK_SET) >= 0);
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
static bool append(struct recorder *recorder, struct span lines, bool ends_transcript)
{
    const sigset_t before = signals_hold();
    /* An old file is emptied only once there is something to put in its place. */
    const bool ok = (recorder->length > 0 || cut_to(recorder, 0)) && write_all(recorder->fd, lines);
    const int cause = errno;
    if (ok) {
        recorder->length += lines.length;
        recorder->is_unfinished = !ends_transcript;
    } else {
        cut_to(recorder, recorder->length);
    }
    signals_release(&before);
    errno = cause;
    return ok;
}

static bool end_waiting(struct recorder *recorder)
{
    return !recorder->is_unfinished || append(recorder, span_of(WAITING_LINE), true);
}

/* An empty file would only make the next try ask for --force. */
static void remove_if_unused(const struct recorder *recorder)
{
    if (recorder->was_created && recorder->length == 0) {
        unlink(recorder->path);
    }
}

static void on_cut_off(void *recorder)
{
    end_waiting(recorder);
    remove_if_unused(recorder);
}

static enum record_outcome fail(const struct recorder *recorder, enum record_outcome outcome,
                                const char *cause, struct error *error)
{
    set_error(error, "%s: %s%s", recorder->path, outcome == RECORD_FAILED ? "cannot record: " : "",
              cause);
    return outcome;
}

static enum record_outcome open_file(struct recorder *recorder, enum record_mode mode,
                                     struct error *error)
{
    const int flags = O_CLOEXEC | O_NOCTTY;
    if (mode == RECORD_RESUME) {
        recorder->fd = open(recorder->path, flags | O_RDWR | O_NONBLOCK);
    } else {
        recorder->fd = open(recorder->path, flags | O_WRONLY | O_CREAT | O_EXCL, NEW_FILE_MODE);
        recorder->was_created = recorder->fd >= 0;
        /* A device or a pipe has nothing to lose. */
        struct stat old;
        if (recorder->fd < 0 && errno == EEXIST) {
            if (mode == RECORD_NEW && stat(recorder->path, &old) == 0 && S_ISREG(old.st_mode)) {
                return fail(recorder, RECORD_REFUSED, "the file exists; --force replaces it",
                            error);
            }
            recorder->fd = open(recorder->path, flags | O_WRONLY | O_NONBLOCK);
        }
    }
    if (recorder->fd < 0 || fstat(recorder->fd, &recorder->status) != 0) {
        return fail(recorder, mode == RECORD_RESUME ? RECORD_REFUSED : RECORD_FAILED,
                    strerror(errno), error);
    }
    return RECORD_DONE;
}

enum record_outcome recorder_open(struct recorder **recorder, const char *path,
                                  enum record_mode mode, struct error *error)
{
    struct recorder *fresh = allocate(1, sizeof *fresh);
    fresh->path = copy_string(path);
    fresh->hook = (struct guard_hook){.run = on_cut_off, .context = fresh};
    enum record_outcome outcome = open_file(fresh, mode, error);
    if (outcome == RECORD_DONE && is_regular(fresh) && !lock_file(fresh->fd, path, error)) {
        outcome = fail(fresh, RECORD_REFUSED, error->message, error);
    }
    if (outcome == RECORD_DONE) {
        guard_add(&fresh->hook);
        *recorder = fresh;
    } else {
        struct error unused;
        fresh->was_created = false;
        recorder_close(fresh, &unused);
    }
    return outcome;
}

int recorder_descriptor(const struct recorder *recorder)
{
    return recorder->fd;
}

bool recorder_is_file(const struct recorder *recorder, const char *path)
{
    struct stat other;
    return stat(path, &other) == 0 && is_same_file(&other, &recorder->status);
}

enum record_outcome recorder_cut(struct recorder *recorder, struct span kept, size_t start,
                                 struct span tail, struct error *error)
{
    const sigset_t before = signals_hold();
    recorder->format_at = start + find_format(span_from(kept, start));
    recorder->length = kept.length;
    const bool ok = cut_to(recorder, kept.length) && append(recorder, tail, false);
    signals_release(&before);
    return ok ? RECORD_DONE : fail(recorder, RECORD_FAILED, strerror(errno), error);
}

bool recorder_can_reopen(const struct recorder *recorder)
{
    return is_regular(recorder);
}

enum record_outcome recorder_reopen(struct recorder *recorder, unsigned format, struct error *error)
{
    const char digit = (char)('0' + format);
    const sigset_t before = signals_hold();
    const bool ok = pwrite(recorder->fd, &digit, 1, (off_t)recorder->format_at) == 1 &&
                    cut_to(recorder, recorder->ending_at);
    if (ok) {
        recorder->length = recorder->ending_at;
        recorder->is_unfinished = true;
    }
    signals_release(&before);
    return ok ? RECORD_DONE : fail(recorder, RECORD_FAILED, strerror(errno), error);
}

enum record_outcome recorder_add(struct recorder *recorder, struct span lines, bool ends_transcript,
                                 struct error *error)
{
    if (recorder->length + lines.length + strlen(WAITING_LINE) > TRANSCRIPT_SIZE_LIMIT) {
        set_error(error, "%s: the recording stops here, before it passes the limit of %s",
                  recorder->path, format_size(TRANSCRIPT_SIZE_LIMIT).text);
        return RECORD_TOO_LONG;
    }
    if (!recorder->is_unfinished) {
        recorder->format_at = recorder->length + find_format(lines);
    }
    if (ends_transcript) {
        const struct span ending = span_last_line(span_slice(lines, 0, lines.length - 1));
        recorder->ending_at = recorder->length + (size_t)(ending.bytes - lines.bytes);
    }
    return append(recorder, lines, ends_transcript)
               ? RECORD_DONE
               : fail(recorder, RECORD_FAILED, strerror(errno), error);
}

bool recorder_end_waiting(struct recorder *recorder, struct error *error)
{
    return end_waiting(recorder) ||
           fail(recorder, RECORD_FAILED, strerror(errno), error) == RECORD_DONE;
}

bool recorder_close(struct recorder *recorder, struct error *error)
{
    if (!recorder) {
        return true;
    }
    bool ok = recorder_end_waiting(recorder, error);
    guard_remove(&recorder->hook);
    remove_if_unused(recorder);
    if (recorder->fd >= 0 && close(recorder->fd) != 0 && ok) {
        ok = fail(recorder, RECORD_FAILED, strerror(errno), error) == RECORD_DONE;
    }
    free(recorder->path);
    free(recorder);
    return ok;
}

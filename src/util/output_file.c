#include "util/output_file.h"

#include "util/file.h"
#include "util/guard.h"
#include "util/memory.h"
#include "util/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define NEW_FILE_MODE 0666

struct output_file {
    int fd;
    char *target, *draft; /* The draft is renamed to the target. NULL if there is no draft. */
    int locked;           /* The old file, or -1. */
    bool has_failed;
    struct error failure; /* The first. */
    struct guard_hook hook;
};

static bool note(struct output_file *file, bool ok)
{
    if (!ok && !file->has_failed) {
        file->has_failed = true;
        set_error(&file->failure, "%s", strerror(errno));
    }
    return !file->has_failed;
}

static struct output_file *create(void)
{
    struct output_file *file = allocate(1, sizeof *file);
    file->fd = file->locked = -1;
    return file;
}

/* Locks the file that has the target's name now, if there is one. */
static bool lock_target(struct output_file *file)
{
    struct stat locked;
    struct stat named;
    if (file->locked >= 0) {
        if (fstat(file->locked, &locked) == 0 && stat(file->target, &named) == 0 &&
            is_same_file(&locked, &named)) {
            return true;
        }
        close(file->locked);
    }
    /* NFS locks only what is open for writing, but a read-only file may be replaced too. */
    const int flags = O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    file->locked = open(file->target, O_RDWR | flags);
    file->locked = file->locked >= 0 ? file->locked : open(file->target, O_RDONLY | flags);
    file->has_failed = file->locked >= 0 && !lock_file(file->locked, file->target, &file->failure);
    return !file->has_failed;
}

static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static void remove_draft(void *context)
{
    unlink(((const struct output_file *)context)->draft);
}

static void open_draft(struct output_file *file)
{
    const int folder_length = (int)(file_name_of(file->target) - file->target);
    char *draft = format_string("%.*s.gamehost-XXXXXX", folder_length, file->target);
    const sigset_t before = signals_hold();
    file->fd = mkostemp(draft, O_CLOEXEC);
    if (note(file, file->fd >= 0)) {
        file->draft = draft;
        file->hook = (struct guard_hook){.run = remove_draft, .context = file};
        guard_add(&file->hook);
    } else {
        free(draft);
    }
    signals_release(&before);
}

static struct output_file *keep_if_open(struct output_file *file, struct error *error)
{
    if (note(file, file->fd >= 0)) {
        return file;
    }
    output_file_close(file, false, error);
    return NULL;
}

struct output_file *output_file_replace(const char *path, struct error *error)
{
    if (is_special(path)) {
        set_error(error, "not a regular file");
        return NULL;
    }
    struct output_file *file = create();
    char *resolved = realpath(path, NULL);
    file->target = resolved ? resolved : copy_string(path);
    if (lock_target(file)) {
        open_draft(file);
    }
    return keep_if_open(file, error);
}

struct output_file *output_file_open(const char *path, struct error *error)
{
    const bool is_output = is_standard_output(path);
    if (!is_output && !is_special(path)) {
        return output_file_replace(path, error);
    }
    struct output_file *file = create();
    file->fd = is_output ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                         : open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    return keep_if_open(file, error);
}

bool output_file_write(struct output_file *file, struct span text)
{
    return !file->has_failed && note(file, write_all(file->fd, text));
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return NEW_FILE_MODE & ~mask;
}

/* Only root may give a file away, and some file systems have no modes. Neither is a reason to lose
 * the text. */
static bool is_done_or_forbidden(int outcome)
{
    return outcome == 0 || errno == EPERM || errno == EINVAL || errno == EOPNOTSUPP;
}

static bool copy_ownership(const char *path, int fd)
{
    struct stat old;
    if (stat(path, &old) != 0) {
        return is_done_or_forbidden(fchmod(fd, new_file_mode()));
    }
    return is_done_or_forbidden(fchown(fd, old.st_uid, old.st_gid)) &&
           is_done_or_forbidden(fchmod(fd, old.st_mode & ALLPERMS));
}

/* A recording may have begun there since the opening, if there was no file to lock then. */
static bool take_place(struct output_file *file)
{
    return renameat2(AT_FDCWD, file->draft, AT_FDCWD, file->target, RENAME_NOREPLACE) == 0 ||
           (lock_target(file) && note(file, rename(file->draft, file->target) == 0));
}

static void close_draft(struct output_file *file, bool is_complete)
{
    const bool is_written =
        is_complete && note(file, copy_ownership(file->target, file->fd) && fsync(file->fd) == 0);
    const bool is_closed = note(file, close(file->fd) == 0);
    if (!is_written || !is_closed || !take_place(file)) {
        remove_draft(file);
    }
    guard_remove(&file->hook);
}

bool output_file_close(struct output_file *file, bool is_complete, struct error *error)
{
    if (file->draft) {
        close_draft(file, is_complete);
    } else if (file->fd >= 0) {
        note(file, close(file->fd) == 0);
    }
    if (file->locked >= 0) {
        close(file->locked);
    }
    const bool ok = !file->has_failed || FAIL(error, "%s", file->failure.message);
    free(file->target);
    free(file->draft);
    free(file);
    return ok;
}

bool replace_file(const char *path, struct span bytes, struct error *error)
{
    struct output_file *file = output_file_replace(path, error);
    return file && output_file_close(file, output_file_write(file, bytes), error);
}

bool is_standard_output(const char *path)
{
    struct stat named;
    struct stat out;
    return strcmp(path, "-") == 0 || (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &out) == 0 &&
                                      is_same_file(&named, &out));
}

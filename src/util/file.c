#include "util/file.h"

#include "util/guard.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reading whole files */

#define MAP_THRESHOLD (256 * KIB)

static void contents_clear(struct contents *contents)
{
    if (contents->mapping) {
        munmap(contents->mapping, contents->bytes.length);
        contents->mapping = NULL;
    }
    buffer_clear(&contents->small);
    contents->bytes = span_of("");
}

static bool map_contents(struct contents *contents, int fd, size_t size)
{
    void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (mapping == MAP_FAILED) {
        return false;
    }
    contents->mapping = mapping;
    contents->bytes = (struct span){mapping, size};
    return true;
}

static bool read_contents(struct contents *contents, int fd, size_t size)
{
    char *bytes = buffer_reserve(&contents->small, size);
    size_t done = 0;
    while (done < size) {
        const ssize_t count = read(fd, bytes + done, size - done);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    contents->bytes = (struct span){bytes, done};
    return true;
}

bool contents_load_open(struct contents *contents, int fd, size_t limit, struct error *error)
{
    contents_clear(contents);
    struct stat status;
    if (fstat(fd, &status) != 0) {
        return FAIL(error, "%s", strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return FAIL(error, "not a regular file");
    }
    if ((uint64_t)status.st_size > limit) {
        return FAIL(error, "the file is larger than the limit of %s", format_size(limit).text);
    }
    const size_t size = (size_t)status.st_size;
    if (size >= MAP_THRESHOLD && map_contents(contents, fd, size)) {
        return true;
    }
    if (!read_contents(contents, fd, size)) {
        return FAIL(error, "%s", strerror(errno));
    }
    return true;
}

bool contents_load(struct contents *contents, const char *path, size_t limit, struct error *error)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        return FAIL(error, "%s", strerror(errno));
    }
    const bool ok = contents_load_open(contents, fd, limit, error);
    close(fd);
    return ok;
}

void contents_free(struct contents *contents)
{
    contents_clear(contents);
    buffer_free(&contents->small);
}

bool file_contains(const char *path, struct span bytes)
{
    SCOPED(contents) contents = {0};
    struct error unused;
    return contents_load(&contents, path, GIB, &unused) &&
           memmem(contents.bytes.bytes, contents.bytes.length, bytes.bytes, bytes.length);
}

bool write_all(int fd, struct span bytes)
{
    while (bytes.length > 0) {
        const ssize_t count = write(fd, bytes.bytes, bytes.length);
        if (count >= 0) {
            bytes = span_from(bytes, (size_t)count);
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool lock_file(int fd, const char *path, struct error *error)
{
    struct stat opened;
    struct stat named;
    const bool is_busy = flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    return (!is_busy && fstat(fd, &opened) == 0 && stat(path, &named) == 0 &&
            is_same_file(&opened, &named)) ||
           FAIL(error, "another gamehost is recording into this file, or replacing it");
}

bool is_same_path(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && is_same_file(&first, &second);
}

const char *file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_lies_in(const char *path, const char *folder)
{
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

char *find_helper_program(const char *name)
{
    char *folder = executable_folder();
    char *path = folder ? format_string("%s/%s", folder, name) : NULL;
    free(folder);
    if (path && access(path, X_OK) == 0) {
        return path;
    }
    free(path);
    return format_string("%s/%s", PKGLIBEXECDIR, name);
}

char *executable_folder(void)
{
    char path[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    const char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    return slash ? copy_span((struct span){path, (size_t)(slash - path)}) : NULL;
}

/* Reading lines */

#define READ_SIZE (16 * KIB)

bool check_input_line(struct span line, struct error *error)
{
    return line.length <= INPUT_LINE_LIMIT ||
           FAIL(error, "an input line is longer than the limit of %s",
                format_size(INPUT_LINE_LIMIT).text);
}

static bool read_more(struct line_reader *reader, struct error *error)
{
    struct buffer *pending = &reader->pending;
    if (reader->taken > 0) {
        pending->length -= reader->taken;
        memmove(pending->bytes, pending->bytes + reader->taken, pending->length);
        reader->taken = 0;
    }
    const ssize_t count = read(reader->fd, buffer_reserve(pending, READ_SIZE), READ_SIZE);
    if (count > 0) {
        pending->length += (size_t)count;
    } else if (count == 0 || errno == EIO) {
        reader->has_ended = true; /* EIO is a terminal that has hung up. */
    } else if (errno == EAGAIN) {
        poll(&(struct pollfd){.fd = reader->fd, .events = POLLIN}, 1, -1);
    } else if (errno != EINTR) {
        return FAIL(error, "cannot read input: %s", strerror(errno));
    }
    return true;
}

enum line_status line_reader_next(struct line_reader *reader, struct span *line,
                                  struct error *error)
{
    for (;;) {
        const struct span unread = span_from(buffer_span(&reader->pending), reader->taken);
        struct span rest = unread;
        *line = span_take(&rest, '\n');
        if (!check_input_line(*line, error)) {
            return LINE_FAILED;
        }
        if (line->length < unread.length || reader->has_ended) {
            reader->taken += unread.length - rest.length;
            return unread.length > 0 ? LINE_READ : LINE_END_OF_INPUT;
        }
        if (!read_more(reader, error)) {
            return LINE_FAILED;
        }
    }
}

void line_reader_free(struct line_reader *reader)
{
    buffer_free(&reader->pending);
}

/* Spools */

#define PIECE_SIZE (64 * KIB)

static bool spool_note(struct spool *spool, bool ok)
{
    if (!ok && spool->failure == 0) {
        spool->failure = errno;
    }
    errno = spool->failure;
    return spool->failure == 0;
}

bool spool_add(struct spool *spool, struct span text)
{
    spool->file = spool->file ? spool->file : tmpfile();
    return spool_note(spool, spool->file &&
                                 fwrite(text.bytes, 1, text.length, spool->file) == text.length);
}

bool spool_drain(struct spool *spool, void (*take)(void *context, struct span text), void *context)
{
    FILE *file = spool->file;
    if (file && take && spool_note(spool, fflush(file) == 0 && fseek(file, 0, SEEK_SET) == 0)) {
        char piece[PIECE_SIZE];
        for (size_t length = 0; (length = fread(piece, 1, sizeof piece, file)) > 0;) {
            take(context, (struct span){piece, length});
        }
        spool_note(spool, !ferror(file));
    }
    const bool ok = spool_note(spool, !file || fclose(file) == 0);
    *spool = (struct spool){0};
    return ok;
}

/* Writing files */

#define NEW_FILE_MODE 0666

struct output_file {
    int fd;
    char *target, *draft; /* The draft is renamed to the target. NULL if there is no draft. */
    int locked;           /* The old file, or -1. */
    int folder;           /* Locked for an update, or -1. */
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
    file->fd = file->locked = file->folder = -1;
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

/* The lock is the folder's, since the file may not be there yet. Where the file system has no such
 * lock, the file's own still keeps two writers apart. */
struct output_file *output_file_update(const char *path, struct error *error)
{
    char *resolved = realpath(path, NULL);
    const char *target = resolved ? resolved : path;
    char *parent = format_string("%.*s.", (int)(file_name_of(target) - target), target);
    const int folder = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(parent);
    free(resolved);
    while (folder >= 0 && flock(folder, LOCK_EX) != 0 && errno == EINTR) {
    }
    struct output_file *file = output_file_open(path, error);
    if (file) {
        file->folder = folder;
    } else if (folder >= 0) {
        close(folder);
    }
    return file;
}

int output_file_descriptor(const struct output_file *file)
{
    return file->fd;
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

/* One that is read-only is most likely linked from a store, which must not change. */
static bool has_other_names(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && status.st_nlink > 1 && (status.st_mode & S_IWUSR) &&
           (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDWR;
}

static bool copy_bytes(int from, int to, off_t size)
{
    for (off_t done = 0; done < size;) {
        if (sendfile(to, from, &done, (size_t)(size - done)) <= 0) {
            return false;
        }
    }
    return ftruncate(to, size) == 0 && fsync(to) == 0;
}

/* A rename would part the file from its hard links, so the draft is copied into it, once there is
 * room. Should that still fail, the draft is the only whole text, and stays. */
static void copy_draft(struct output_file *file)
{
    const off_t size = lseek(file->fd, 0, SEEK_END);
    const sigset_t before = signals_hold();
    if (fallocate(file->locked, FALLOC_FL_KEEP_SIZE, 0, size + 1) != 0 && errno != EOPNOTSUPP) {
        note(file, false);
    } else if (!note(file, copy_bytes(file->fd, file->locked, size))) {
        set_error(&file->failure, "%s; the new text is in %s", file->failure.message, file->draft);
        file->draft[0] = '\0';
    }
    signals_release(&before);
}

/* Returns whether the draft has been renamed. A recording may have begun there since the opening,
 * if there was no file to lock then. */
static bool take_place(struct output_file *file)
{
    if (renameat2(AT_FDCWD, file->draft, AT_FDCWD, file->target, RENAME_NOREPLACE) == 0) {
        return true;
    }
    if (!lock_target(file)) {
        return false;
    }
    if (has_other_names(file->locked)) {
        copy_draft(file);
        return false;
    }
    return note(file, rename(file->draft, file->target) == 0);
}

void output_file_settle(struct output_file *file, bool is_complete)
{
    const bool is_written =
        is_complete && note(file, copy_ownership(file->target, file->fd) && fsync(file->fd) == 0);
    if (!is_written || !take_place(file)) {
        remove_draft(file);
    }
}

bool output_file_close(struct output_file *file, bool is_complete, struct error *error)
{
    if (file->draft) {
        output_file_settle(file, is_complete);
        guard_remove(&file->hook);
    }
    if (file->fd >= 0) {
        note(file, close(file->fd) == 0);
    }
    if (file->locked >= 0) {
        close(file->locked);
    }
    if (file->folder >= 0) {
        close(file->folder);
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

#include "util/file.h"

#include "util/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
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
    void *mapping =
        size >= MAP_THRESHOLD ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    if (mapping != MAP_FAILED) {
        contents->mapping = mapping;
        contents->bytes = (struct span){mapping, size};
        return true;
    }
    char *bytes = buffer_reserve(&contents->small, size);
    size_t done = 0;
    for (ssize_t count = 1; count > 0 && done < size; done += (size_t)count) {
        count = TEMP_FAILURE_RETRY(read(fd, bytes + done, size - done));
        if (count < 0) {
            return FAIL(error, "%s", strerror(errno));
        }
    }
    contents->bytes = (struct span){bytes, done};
    return true;
}

bool contents_load(struct contents *contents, const char *path, size_t limit, struct error *error)
{
    SCOPED_FD const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        return FAIL(error, "%s", strerror(errno));
    }
    return contents_load_open(contents, fd, limit, error);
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

static bool is_open_as(const char *path, int fd)
{
    struct stat opened;
    struct stat named;
    return fstat(fd, &opened) == 0 && stat(path, &named) == 0 && is_same_file(&opened, &named);
}

bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || is_open_as(path, STDOUT_FILENO);
}

bool lock_file(int fd, const char *path, struct error *error)
{
    const bool is_busy = flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    return (!is_busy && is_open_as(path, fd)) ||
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
    SCOPED_FREE char *folder = executable_folder();
    SCOPED_FREE char *beside = folder ? format_string("%s/%s", folder, name) : NULL;
    return format_string("%s/%s", beside && access(beside, X_OK) == 0 ? folder : PKGLIBEXECDIR,
                         name);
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
        return FAIL_SYSTEM(error, "cannot read input");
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

/* Locks the file that has the target's name now, if there is one. */
static bool lock_target(struct output_file *file)
{
    if (is_open_as(file->target, file->locked)) {
        return true;
    }
    close_fd(&file->locked);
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

/* The path of `name` in the folder of `path`. */
static char *path_beside(const char *path, const char *name)
{
    return format_string("%.*s%s", (int)(file_name_of(path) - path), path, name);
}

/* Where a symbolic link leads, even if there is no file yet. */
static char *follow_links(const char *path)
{
    SCOPED(buffer) target = {0};
    buffer_add_text(&target, path);
    for (;;) {
        char link[PATH_MAX] = "";
        const char *name = buffer_string(&target);
        char *resolved = realpath(name, NULL);
        if (resolved || errno != ENOENT || readlink(name, link, sizeof link - 1) < 0) {
            return resolved ? resolved : copy_string(name);
        }
        target.length = link[0] == '/' ? 0 : (size_t)(file_name_of(name) - name);
        buffer_add_text(&target, link);
    }
}

static void remove_draft(void *context)
{
    unlink(((const struct output_file *)context)->draft);
}

static void open_draft(struct output_file *file)
{
    SCOPED_FREE char *draft = path_beside(file->target, ".gamehost-XXXXXX");
    const sigset_t before = signals_hold();
    file->fd = mkostemp(draft, O_CLOEXEC);
    if (note(file, file->fd >= 0)) {
        file->draft = copy_string(draft);
        file->hook = (struct guard_hook){.run = remove_draft, .context = file};
        guard_add(&file->hook);
    }
    signals_release(&before);
}

struct output_file *output_file_open(const char *path, enum output_use use, struct error *error)
{
    if (use == OUTPUT_REGULAR && is_special(path)) {
        set_error(error, "not a regular file");
        return NULL;
    }
    struct output_file *file = allocate(1, sizeof *file);
    file->fd = file->locked = file->folder = -1;
    file->target = follow_links(path);
    if (use == OUTPUT_SHARED) {
        /* The lock is the folder's, since the file may not be there yet. Where the file system has
         * no such lock, the file's own still keeps two writers apart. */
        SCOPED_FREE char *folder = path_beside(file->target, ".");
        file->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        TEMP_FAILURE_RETRY(flock(file->folder, LOCK_EX));
    }
    if (use != OUTPUT_REGULAR && is_standard_output(path)) {
        file->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if (use != OUTPUT_REGULAR && is_special(path)) {
        file->fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    } else if (lock_target(file)) {
        open_draft(file);
    }
    if (!note(file, file->fd >= 0)) {
        output_file_close(file, false, error);
        return NULL;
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
        const mode_t mask = umask(0);
        umask(mask);
        return is_done_or_forbidden(fchmod(fd, NEW_FILE_MODE & ~mask));
    }
    return is_done_or_forbidden(fchown(fd, old.st_uid, old.st_gid)) &&
           is_done_or_forbidden(fchmod(fd, old.st_mode & ALLPERMS));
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
static void copy_draft(struct output_file *file, off_t old_size)
{
    const off_t size = lseek(file->fd, 0, SEEK_END);
    const sigset_t before = signals_hold();
    /* Unlike fallocate(), this works on every file system, but it lengthens the file. */
    errno = size > 0 ? posix_fallocate(file->locked, 0, size) : 0;
    bool is_whole = false;
    if (note(file, errno == 0)) {
        is_whole = note(file, copy_bytes(file->fd, file->locked, size));
    } else {
        is_whole = ftruncate(file->locked, old_size) == 0;
    }
    if (!is_whole) {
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
    /* One that is read-only is most likely linked from a store, which must not change. */
    struct stat old;
    if (fstat(file->locked, &old) == 0 && old.st_nlink > 1 && (old.st_mode & S_IWUSR) &&
        (fcntl(file->locked, F_GETFL) & O_ACCMODE) == O_RDWR) {
        copy_draft(file, old.st_size);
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
    close_fd(&file->locked);
    close_fd(&file->folder);
    const bool ok = !file->has_failed || FAIL(error, "%s", file->failure.message);
    free(file->target);
    free(file->draft);
    free(file);
    return ok;
}

bool replace_file(const char *path, struct span bytes, struct error *error)
{
    struct output_file *file = output_file_open(path, OUTPUT_REGULAR, error);
    return file && output_file_close(file, output_file_write(file, bytes), error);
}

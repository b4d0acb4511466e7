#include "util/folder.h"

#include "util/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define LISTING_SIZE (4 * KIB)
#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

char *temporary_folder_create(struct error *error)
{
    const char *chosen = getenv("TMPDIR");
    const char *parent = chosen && chosen[0] ? chosen : "/tmp";
    char *resolved = realpath(parent, NULL);
    char *path = resolved ? format_string("%s/gamehost-XXXXXX", resolved) : NULL;
    if (!path || !mkdtemp(path)) {
        set_error(error, "cannot make a scratch folder in %s: %s", parent, strerror(errno));
        free(path);
        path = NULL;
    }
    free(resolved);
    return path;
}

static bool copy_bytes(int from, const char *path, const struct stat *status)
{
    if ((uint64_t)status->st_size > FILE_SIZE_LIMIT) {
        errno = EFBIG;
        return false;
    }
    const mode_t mode = (status->st_mode & S_IRWXU) | S_IRUSR | S_IWUSR;
    const int to = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (to < 0) {
        return false;
    }
    ssize_t count = 0;
    while ((count = sendfile(to, from, NULL, GIB)) > 0) {
    }
    /* make goes by the times. */
    const struct timespec times[] = {status->st_atim, status->st_mtim};
    const bool ok = count == 0 && futimens(to, times) == 0;
    return close(to) == 0 && ok;
}

bool file_copy(const char *original, const char *copy, const struct stat *status)
{
    const int from = open(original, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    const bool ok = from >= 0 && copy_bytes(from, copy, status);
    if (from >= 0) {
        close(from);
    }
    return ok;
}

static bool copy_entry(const FTSENT *entry, const char *path)
{
    char target[PATH_MAX] = "";
    switch (entry->fts_info) {
    case FTS_D:
        return mkdir(path, S_IRWXU) == 0;
    case FTS_F:
        return file_copy(entry->fts_path, path, entry->fts_statp);
    case FTS_SL:
    case FTS_SLNONE:
        return readlink(entry->fts_path, target, sizeof target - 1) > 0 &&
               symlink(target, path) == 0;
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        errno = entry->fts_errno;
        return false;
    default:
        return true;
    }
}

bool folder_copy(const char *original, const char *copy, struct error *error)
{
    char *roots[] = {copy_string(original), NULL};
    FTS *walk = must_have(fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL));
    int failure = 0;
    for (const FTSENT *entry; failure == 0 && (errno = 0, entry = fts_read(walk));) {
        const char *below = entry->fts_path + strlen(original);
        char *path = format_string("%s%s", copy, below);
        if (!copy_entry(entry, path)) {
            failure = errno;
            set_error(error, "cannot copy .%s: %s", below, strerror(failure));
        }
        free(path);
    }
    if (failure == 0 && errno != 0) {
        failure = errno;
        set_error(error, "cannot copy the folder: %s", strerror(failure));
    }
    fts_close(walk);
    free(roots[0]);
    errno = failure;
    return failure == 0;
}

enum sweep {
    SWEEP_EMPTY,
    SWEEP_DESCENDED, /* Into a folder that is not empty. */
    SWEEP_FAILED
};

static bool move_to(int *folder, const char *name)
{
    const int next = openat(*folder, name, FOLDER_FLAGS);
    close(*folder);
    *folder = next;
    return next >= 0;
}

static enum sweep remove_entry(int *folder, const char *name)
{
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || unlinkat(*folder, name, 0) == 0 ||
        (errno == EISDIR && unlinkat(*folder, name, AT_REMOVEDIR) == 0)) {
        return SWEEP_EMPTY;
    }
    const bool is_full = errno == ENOTEMPTY || errno == EEXIST;
    return is_full && fchmodat(*folder, name, S_IRWXU, 0) == 0 && move_to(folder, name)
               ? SWEEP_DESCENDED
               : SWEEP_FAILED;
}

/* Not through readdir(), which allocates. */
static enum sweep sweep(int *folder)
{
    _Alignas(struct dirent64) char listing[LISTING_SIZE];
    ssize_t length = 0;
    while ((length = getdents64(*folder, listing, sizeof listing)) > 0) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const void *)(listing + at);
            const enum sweep outcome = remove_entry(folder, entry->d_name);
            if (outcome != SWEEP_EMPTY) {
                return outcome;
            }
            at += entry->d_reclen;
        }
    }
    return length == 0 ? SWEEP_EMPTY : SWEEP_FAILED;
}

/* Only one folder is open at a time, and no path is kept, so no depth is too great. */
bool folder_remove(const char *folder)
{
    int current = open(folder, FOLDER_FLAGS);
    for (size_t depth = 0; current >= 0;) {
        const enum sweep outcome = sweep(&current);
        if (outcome == SWEEP_DESCENDED) {
            depth++;
        } else if (outcome == SWEEP_EMPTY && depth > 0 && move_to(&current, "..")) {
            depth--;
        } else {
            break;
        }
    }
    if (current >= 0) {
        close(current);
    }
    return rmdir(folder) == 0;
}

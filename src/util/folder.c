#include "util/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <unistd.h>

#define LISTING_SIZE (4 * KIB)
#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_list(const char *folder, struct words *names)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        return false;
    }
    for (const struct dirent *entry; (errno = 0, entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            WORDS_ADD(names, entry->d_name);
        }
    }
    const int failure = errno;
    closedir(listing);
    words_sort(names);
    errno = failure;
    return failure == 0;
}

bool folder_make(const char *folder, mode_t mode)
{
    SCOPED_FREE char *path = format_string("%s/", folder);
    bool ok = true;
    for (char *slash = path; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        ok = is_folder(path) || mkdir(path, mode) == 0 || (errno == EEXIST && is_folder(path));
        *slash = '/';
    }
    errno = !ok && errno == EEXIST ? ENOTDIR : errno;
    return ok;
}

char *temporary_folder_create(struct error *error)
{
    const char *chosen = getenv("TMPDIR");
    const char *parent = chosen && chosen[0] ? chosen : "/tmp";
    SCOPED_FREE char *resolved = realpath(parent, NULL);
    char *path = resolved ? format_string("%s/gamehost-XXXXXX", resolved) : NULL;
    if (!path || !mkdtemp(path)) {
        set_system_error(error, "cannot make a scratch folder in %s", parent);
        free(path);
        return NULL;
    }
    return path;
}

bool file_copy(const char *original, const char *copy, const struct stat *status)
{
    const mode_t mode = (status->st_mode & S_IRWXU) | S_IRUSR | S_IWUSR;
    SCOPED_FD const int from = open(original, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const int to = from < 0 ? -1 : open(copy, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (to < 0) {
        return false;
    }
    ssize_t count = 0;
    /* No more than it had: it may be a log that grows as fast as it is copied. */
    for (off_t left = status->st_size;
         left > 0 && (count = sendfile(to, from, NULL, (size_t)left)) > 0;) {
        left -= count;
    }
    /* make goes by the times. */
    const struct timespec times[] = {status->st_atim, status->st_mtim};
    const bool ok = count >= 0 && futimens(to, times) == 0;
    return close(to) == 0 && ok;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool folder_walk(const char *top, folder_visitor *visit, void *context, struct error *error)
{
    char *roots[] = {copy_string(top), NULL};
    FTS *walk =
        must_have(fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names));
    enum walk_step step = WALK_ON;
    for (FTSENT *found; step != WALK_FAILED && (errno = 0, found = fts_read(walk));) {
        const struct folder_entry entry = {found->fts_path, found->fts_path + strlen(top),
                                           found->fts_name, found->fts_statp};
        if (found->fts_info == FTS_DNR || found->fts_info == FTS_ERR || found->fts_info == FTS_NS) {
            errno = found->fts_errno;
            set_system_error(error, "cannot read .%.200s", entry.below);
            step = WALK_FAILED;
        } else if (found->fts_info != FTS_DP &&
                   (step = visit(context, &entry, error)) == WALK_SKIP) {
            fts_set(walk, found, FTS_SKIP);
        }
    }
    const int failure = errno;
    const bool ok =
        step != WALK_FAILED && (failure == 0 || FAIL_SYSTEM(error, "cannot read the folder"));
    fts_close(walk);
    free(roots[0]);
    errno = failure;
    return ok;
}

bool folder_copy_entry(const struct folder_entry *entry, const char *copy, struct error *error)
{
    SCOPED_FREE char *path = format_string("%s%s", copy, entry->below);
    char target[PATH_MAX] = "";
    bool ok = true;
    if (S_ISDIR(entry->status->st_mode)) {
        ok = mkdir(path, S_IRWXU) == 0;
    } else if (S_ISREG(entry->status->st_mode)) {
        ok = file_copy(entry->path, path, entry->status);
    } else if (S_ISLNK(entry->status->st_mode)) {
        ok = readlink(entry->path, target, sizeof target - 1) > 0 && symlink(target, path) == 0;
    }
    return ok || FAIL_SYSTEM(error, "cannot copy .%.200s", entry->below);
}

static enum walk_step copy_visited(void *copy, const struct folder_entry *entry,
                                   struct error *error)
{
    return folder_copy_entry(entry, *(const char **)copy, error) ? WALK_ON : WALK_FAILED;
}

bool folder_copy(const char *original, const char *copy, struct error *error)
{
    return folder_walk(original, copy_visited, &copy, error);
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

/* Not through readdir(), which allocates. */
static enum sweep sweep(int *folder)
{
    _Alignas(struct dirent64) char listing[LISTING_SIZE];
    ssize_t length = 0;
    while ((length = getdents64(*folder, listing, sizeof listing)) > 0) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const void *)(listing + at);
            const char *name = entry->d_name;
            at += entry->d_reclen;
            if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
                unlinkat(*folder, name, 0) == 0 ||
                (errno == EISDIR && unlinkat(*folder, name, AT_REMOVEDIR) == 0)) {
                continue;
            }
            if ((errno != ENOTEMPTY && errno != EEXIST) ||
                fchmodat(*folder, name, S_IRWXU, 0) != 0) {
                return SWEEP_FAILED;
            }
            return move_to(folder, name) ? SWEEP_DESCENDED : SWEEP_FAILED;
        }
    }
    return length == 0 ? SWEEP_EMPTY : SWEEP_FAILED;
}

/* Only one folder is open at a time, and no path is kept, so no depth is too great. */
bool folder_remove(const char *folder)
{
    struct stat top;
    if (lstat(folder, &top) == 0 && S_ISDIR(top.st_mode)) {
        chmod(folder, S_IRWXU);
    }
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
    close_fd(&current);
    return rmdir(folder) == 0;
}

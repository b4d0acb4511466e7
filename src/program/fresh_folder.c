#include "program/fresh_folder.h"

#include "program/mirror.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/guard.h"
#include "util/hash.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define NEW_FILE_MODE (S_IRUSR | S_IWUSR)

/* The store holds the folders play-1, play-2, ... Beside each is a file that is locked while the
 * folder is in use, and that holds the state that the folder had when it was fresh. */
struct fresh_folder {
    const struct command *command;
    char *store; /* NULL if it could not be made. */
    struct error failure;
    struct guard_hook hook;

    int lock; /* Or -1. */
    char *top, *path;
};

struct folder_state {
    uint64_t count, hash;
    uint64_t limit; /* A walk stops beyond this count. */
};

static void remove_store(void *store)
{
    folder_remove(store);
}

struct fresh_folder *fresh_folder_create(const struct command *command)
{
    struct fresh_folder *folder = allocate(1, sizeof *folder);
    const struct workspace *workspace = command->workspace;
    folder->command = command;
    folder->lock = -1;
    folder->store =
        workspace ? copy_string(workspace->temporary) : temporary_folder_create(&folder->failure);
    if (!workspace && folder->store) {
        folder->hook = (struct guard_hook){.run = remove_store, .context = folder->store};
        guard_add(&folder->hook);
    }
    return folder;
}

void fresh_folder_destroy(struct fresh_folder *folder)
{
    fresh_folder_leave(folder);
    if (folder->hook.run) {
        remove_store(folder->store);
        guard_remove(&folder->hook);
    }
    free(folder->store);
    free(folder);
}

void fresh_folder_leave(struct fresh_folder *folder)
{
    if (folder->lock >= 0) {
        close(folder->lock);
    }
    free(folder->top);
    free(folder->path);
    folder->lock = -1;
    folder->top = folder->path = NULL;
}

static bool take_unused(struct fresh_folder *folder)
{
    for (unsigned number = 1;; number++) {
        fresh_folder_leave(folder);
        folder->top = format_string("%s/play-%u", folder->store, number);
        char *name = format_string("%s.lock", folder->top);
        folder->lock = open(name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, NEW_FILE_MODE);
        free(name);
        if (folder->lock >= 0 && flock(folder->lock, LOCK_EX | LOCK_NB) == 0) {
            return true;
        }
        if (errno != EWOULDBLOCK) {
            return false;
        }
    }
}

static uint64_t hash_time(uint64_t hash, struct timespec time)
{
    return hash_number(hash_number(hash, (uint64_t)time.tv_sec), (uint64_t)time.tv_nsec);
}

/* A copy has its original's time, so any write to it shows. A folder's own times are left out: they
 * change also for a file that has come and gone. */
static enum walk_step add_to_state(void *context, const struct folder_entry *entry,
                                   struct error *error)
{
    struct folder_state *state = context;
    const struct stat *file = entry->status;
    state->hash = hash_text(state->hash, span_of(entry->below));
    state->hash = hash_number(hash_number(state->hash, file->st_ino), file->st_mode);
    if (!S_ISDIR(file->st_mode)) {
        state->hash = hash_time(hash_time(state->hash, file->st_mtim), file->st_ctim);
    }
    return ++state->count <= state->limit || FAIL(error, "it has grown") ? WALK_ON : WALK_FAILED;
}

static bool refill(const struct fresh_folder *folder, size_t levels, struct error *error)
{
    const struct workspace *workspace = folder->command->workspace;
    if (!folder_remove(folder->top) && errno != ENOENT) {
        return FAIL(error, "%s", strerror(errno));
    }
    if (workspace) {
        return folder_copy(workspace->built ? workspace->built : workspace->folder, folder->top,
                           error);
    }
    return mirror_create(folder->top, levels) || FAIL(error, "%s", strerror(errno));
}

static bool refresh(const struct fresh_folder *folder, size_t levels, struct error *error)
{
    struct folder_state fresh;
    if (pread(folder->lock, &fresh, sizeof fresh, 0) == sizeof fresh) {
        struct folder_state now = {.hash = levels, .limit = fresh.count};
        if (folder_walk(folder->top, add_to_state, &now, error) && now.hash == fresh.hash) {
            return true;
        }
    }
    fresh = (struct folder_state){.hash = levels, .limit = UINT64_MAX};
    return refill(folder, levels, error) && folder_walk(folder->top, add_to_state, &fresh, error) &&
           (pwrite(folder->lock, &fresh, sizeof fresh, 0) == sizeof fresh ||
            FAIL(error, "%s", strerror(errno)));
}

/* How far up a word such as ../main leads. */
static size_t levels_up(const struct words *words, size_t most)
{
    for (size_t i = 0; words && i < words->count; i++) {
        size_t levels = 0;
        for (const char *up = words->items[i]; (up = strstr(up, "..")); up += 2) {
            levels++;
        }
        most = levels > most ? levels : most;
    }
    return most;
}

/* Leaves nothing at `path`, and real folders on the way to it from `start` on, as far as they are
 * there or `makes_folders`. So nothing is written or removed through a link. */
static bool clear_way(const struct fresh_folder *folder, char *path, size_t start,
                      bool makes_folders)
{
    struct stat file;
    bool ok = true;
    for (char *slash = path + start; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        const bool is_there = lstat(path, &file) == 0;
        if (is_there && S_ISLNK(file.st_mode) && !folder->command->workspace) {
            ok = mirror_open_link(path);
        } else if (is_there ? !S_ISDIR(file.st_mode) : makes_folders) {
            ok = (!is_there || unlink(path) == 0) && mkdir(path, S_IRWXU) == 0;
        }
        *slash = '/';
    }
    return ok && (unlink(path) == 0 || errno == ENOENT || (errno == EISDIR && folder_remove(path)));
}

static bool write_new(const char *path, struct span bytes)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
    if (fd < 0) {
        return false;
    }
    const bool ok = write_all(fd, bytes);
    return close(fd) == 0 && ok;
}

static bool place_files(const struct fresh_folder *folder, const struct file_set *set,
                        bool are_given, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && set && i < set->count; i++) {
        const struct named_file *file = &set->files[i];
        char *path = format_string("%s/%s", folder->path, file->name);
        ok = (clear_way(folder, path, strlen(folder->path), are_given) &&
              (!are_given || write_new(path, buffer_span(&file->bytes)))) ||
             FAIL(error, "%s: %s", file->name, strerror(errno));
        free(path);
    }
    return ok;
}

const char *fresh_folder_enter(struct fresh_folder *folder, const struct setup *setup,
                               struct error *error)
{
    if (!folder->store) {
        *error = folder->failure;
        return NULL;
    }
    const struct command *command = folder->command;
    const size_t levels = levels_up(setup->arguments, levels_up(&command->words, 0));
    if (take_unused(folder)) {
        folder->path =
            command->workspace ? copy_string(folder->top) : mirror_path(folder->top, levels);
    }
    const bool ok = (folder->path || FAIL(error, "%s", strerror(errno))) &&
                    refresh(folder, levels, error) &&
                    place_files(folder, setup->written, false, error) &&
                    place_files(folder, setup->given, true, error);
    const int cause = errno;
    if (!ok) {
        set_error(error, "cannot make the play's folder: %s", error->message);
    }
    errno = cause;
    return ok ? folder->path : NULL;
}

bool read_written_file(const char *path, const char *name, struct buffer *out, struct error *error)
{
    int fd = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    for (struct span rest = span_of(name); fd >= 0 && rest.length > 0;) {
        char *part = copy_span(span_take(&rest, '/'));
        const int inner =
            openat(fd, part, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        const int cause = errno;
        free(part);
        close(fd);
        fd = inner;
        errno = cause;
    }
    if (fd < 0) {
        return FAIL(error, "%s",
                    errno == ELOOP ? "it is a link, or lies behind one" : strerror(errno));
    }
    struct contents contents = {0};
    const bool ok = contents_load_open(&contents, fd, DEFAULT_MAX_OUTPUT, error);
    if (ok) {
        buffer_add(out, contents.bytes);
    }
    contents_free(&contents);
    close(fd);
    return ok;
}

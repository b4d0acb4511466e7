#include "program/fresh_folder.h"

#include "transcript/transcript.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/guard.h"
#include "util/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The mirror is a stand-in for the current folder, in which a program finds the same entries and
 * can change them at no harm. The folder may be a whole home, so only what is small and near is
 * copied, and the rest is linked. Transcripts are left out. Each function sets errno on failure. */

/* These bound what a play pays for its folder. The first counts entries of subfolders only. */
#define ENTRY_LIMIT 2000
#define BYTE_LIMIT (64 * MIB)

/* A file of up to this size is copied even when large ones have used up the limit. */
#define SMALL_FILE (64 * KIB)

struct folder_listing {
    char *from, *to;
    struct words names;
};

struct large_file {
    char *from, *to;
    struct stat status;
    size_t cost; /* Its size, or 0 for the program itself. */
};

/* Its folders are filled in order, so that the nearest are copied before their limit is spent.
 * Large files wait until all are known, and the smallest go first. */
struct mirror {
    struct stat program; /* Zeroed if the command names no file. */
    const char *spares;  /* A folder with a second name for each large copy. */
    struct timespec last_filled;

    const char *original, *top;
    dev_t device;
    size_t entries_left;
    struct folder_listing *folders;
    size_t count, capacity;
    struct large_file *large;
    size_t large_count, large_capacity;
};

static bool listing_read(struct folder_listing *listing, const char *from, const char *to)
{
    *listing = (struct folder_listing){.from = copy_string(from), .to = copy_string(to)};
    return folder_list(from, &listing->names);
}

static void listing_free(struct folder_listing *listing)
{
    words_free(&listing->names);
    free(listing->from);
    free(listing->to);
}

static void add_folder(struct mirror *mirror, struct folder_listing listing)
{
    mirror->folders = grow(mirror->folders, &mirror->capacity, mirror->count + 1, sizeof listing);
    mirror->folders[mirror->count++] = listing;
}

/* A repository, installed packages or a cache, such as cargo's: large, and no program's data. */
static bool belongs_to_tool(const struct folder_listing *listing)
{
    const struct span name = span_of(file_name_of(listing->from));
    return span_is(name, ".git") || span_is(name, "node_modules") ||
           words_contain(&listing->names, "pyvenv.cfg") ||
           words_contain(&listing->names, "CACHEDIR.TAG");
}

static bool copy_folder(struct mirror *mirror, const char *from, const char *to)
{
    struct folder_listing listing;
    const bool is_listed = listing_read(&listing, from, to);
    size_t count = 1;
    for (size_t i = 0; i < listing.names.count; i++) {
        count += !is_transcript_name(listing.names.items[i]);
    }
    if (!is_listed || count > mirror->entries_left || belongs_to_tool(&listing) ||
        mkdir(to, S_IRWXU) != 0) {
        listing_free(&listing);
        return false;
    }
    mirror->entries_left -= count;
    add_folder(mirror, listing);
    return true;
}

/* A copy would lose the rights of its own, or the libraries that it looks for further up. */
static bool runs_only_in_place(const char *path, const struct stat *file)
{
    if (file->st_mode & (S_ISUID | S_ISGID)) {
        return true;
    }
    return (file->st_mode & S_IXUSR) && (file_contains(path, span_of("$ORIGIN/..")) ||
                                         file_contains(path, span_of("${ORIGIN}/..")));
}

/* A link that stays within the folder stays within its stand-in. */
static bool copy_link(const struct mirror *mirror, const char *from, const char *to)
{
    SCOPED_FREE char *target = realpath(from, NULL);
    SCOPED_FREE char *inside =
        target && path_lies_in(target, mirror->original)
            ? format_string("%s%s", mirror->top, target + strlen(mirror->original))
            : NULL;
    return inside && symlink(inside, to) == 0;
}

static bool copy_file(const char *from, const char *to, const struct stat *file)
{
    return !runs_only_in_place(from, file) && file_copy(from, to, file);
}

/* For what was not copied. A copy that broke off is in the way, and its errno is kept. */
static bool link_instead(const char *from, const char *to)
{
    const int cause = errno;
    const bool ok = symlink(from, to) == 0;
    errno = errno == EEXIST ? cause : errno;
    return ok;
}

/* False if it is to be linked instead. */
static bool copy_entry(struct mirror *mirror, const char *from, const char *to)
{
    struct stat file;
    if (lstat(from, &file) != 0) {
        return false;
    }
    if (S_ISLNK(file.st_mode)) {
        return copy_link(mirror, from, to);
    }
    if (S_ISDIR(file.st_mode)) {
        return mirror->entries_left > 0 && file.st_dev == mirror->device &&
               !path_lies_in(mirror->top, from) && copy_folder(mirror, from, to);
    }
    if (!S_ISREG(file.st_mode)) {
        return false;
    }
    if ((size_t)file.st_size <= SMALL_FILE) {
        return copy_file(from, to, &file);
    }
    const size_t cost = is_same_file(&file, &mirror->program) ? 0 : (size_t)file.st_size;
    mirror->large = grow(mirror->large, &mirror->large_capacity, mirror->large_count + 1,
                         sizeof *mirror->large);
    mirror->large[mirror->large_count++] =
        (struct large_file){copy_string(from), copy_string(to), file, cost};
    return true;
}

/* With no `mirror`, every entry is linked. The one called `except` is left out. */
static bool fill(struct mirror *mirror, struct folder_listing listing, struct span except)
{
    bool ok = true;
    for (size_t i = 0; ok && i < listing.names.count; i++) {
        const char *name = listing.names.items[i];
        SCOPED_FREE char *from = format_string("%s/%s", listing.from, name);
        SCOPED_FREE char *to = format_string("%s/%s", listing.to, name);
        const bool is_shown = !span_is(except, name) && !is_transcript_name(name);
        if (is_shown && !(mirror && copy_entry(mirror, from, to))) {
            ok = link_instead(from, to);
        }
    }
    return ok;
}

/* A folder that cannot be read shows as empty. */
static bool link_entries(const char *from, const char *to, struct span except)
{
    struct folder_listing listing;
    listing_read(&listing, from, to);
    const bool ok = mkdir(to, S_IRWXU) == 0 && fill(NULL, listing, except);
    listing_free(&listing);
    return ok;
}

static int64_t nanoseconds_in(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

/* A copy that no play has touched serves again, so that a play does not pay for what it leaves
 * alone. */
static bool copy_large_file(const struct mirror *mirror, const struct large_file *file)
{
    SCOPED_FREE char *spare =
        format_string("%s/%ju-%ju", mirror->spares, (uintmax_t)file->status.st_dev,
                      (uintmax_t)file->status.st_ino);
    struct stat old;
    const bool is_untouched = lstat(spare, &old) == 0 && old.st_size == file->status.st_size &&
                              nanoseconds_in(old.st_mtim) == nanoseconds_in(file->status.st_mtim) &&
                              nanoseconds_in(old.st_ctim) <= nanoseconds_in(mirror->last_filled);
    bool ok = is_untouched && link(spare, file->to) == 0;
    if (!ok) {
        unlink(spare);
        ok = copy_file(file->from, file->to, &file->status);
        /* Without hard links, it is copied each time. */
        if (ok && link(file->to, spare) != 0) {
            unlink(spare);
        }
    }
    return ok;
}

static int compare_costs(const void *first, const void *second)
{
    const struct large_file *a = first;
    const struct large_file *b = second;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
                              : strcmp(a->from, b->from);
}

static bool copy_large_files(struct mirror *mirror)
{
    if (mirror->large_count == 0) {
        return true;
    }
    qsort(mirror->large, mirror->large_count, sizeof *mirror->large, compare_costs);
    mkdir(mirror->spares, S_IRWXU);
    size_t bytes_left = BYTE_LIMIT;
    for (const struct large_file *file = mirror->large; file < mirror->large + mirror->large_count;
         file++) {
        if (file->cost <= bytes_left && copy_large_file(mirror, file)) {
            bytes_left -= file->cost;
        } else if (!link_instead(file->from, file->to)) {
            return false;
        }
    }
    return true;
}

static bool copy_entries(struct mirror mirror, const char *from, const char *to)
{
    struct stat folder;
    if (stat(from, &folder) != 0 || mkdir(to, S_IRWXU) != 0) {
        return false;
    }
    mirror.original = from;
    mirror.top = to;
    mirror.device = folder.st_dev;
    mirror.entries_left = ENTRY_LIMIT;
    struct folder_listing first;
    listing_read(&first, from, to);
    add_folder(&mirror, first);
    bool ok = true;
    for (size_t i = 0; i < mirror.count; i++) {
        ok = ok && fill(&mirror, mirror.folders[i], span_of(""));
        listing_free(&mirror.folders[i]);
    }
    ok = ok && copy_large_files(&mirror);
    for (size_t i = 0; i < mirror.large_count; i++) {
        free(mirror.large[i].from);
        free(mirror.large[i].to);
    }
    free(mirror.large);
    free(mirror.folders);
    return ok;
}

/* The last `levels` names of an absolute path, each with the slash before it. */
static const char *last_names(const char *path, size_t levels)
{
    const char *start = path + strlen(path);
    while (levels > 0 && start > path && path[1]) {
        levels -= *--start == '/';
    }
    return start;
}

/* Where mirror_create() puts the stand-in itself: `levels` folders below `top`, or as many as the
 * current folder has above it. For the caller to free; NULL if there is no current folder. */
static char *mirror_path(const char *top, size_t levels)
{
    SCOPED_FREE char *here = getcwd(NULL, 0);
    return here ? format_string("%s%s", top, last_names(here, levels)) : NULL;
}

/* Makes the new folder `top`. The levels above the stand-in hold links, so that "../" works. */
static bool mirror_create(struct mirror mirror, const char *top, size_t levels)
{
    char *here = getcwd(NULL, 0);
    if (!here) {
        return false;
    }
    const char *names = last_names(here, levels);
    bool ok = true;
    for (const char *next = names; ok; next = strchrnul(next + 1, '/')) {
        char *from = format_string("%.*s", next > here ? (int)(next - here) : 1, here);
        char *to = format_string("%s%.*s", top, (int)(next - names), names);
        ok = *next ? link_entries(from, to, (struct span){next + 1, strcspn(next + 1, "/")})
                   : copy_entries(mirror, from, to);
        free(from);
        free(to);
        if (!*next) {
            break;
        }
    }
    free(here);
    return ok;
}

/* Replaces a link to a folder by a folder of links, which can be changed at no harm. */
static bool replace_link_by_folder(const char *path)
{
    SCOPED_FREE char *from = realpath(path, NULL);
    return unlink(path) == 0 && link_entries(from ? from : "", path, span_of(""));
}

/* The folders of the plays. */

#define NEW_FILE_MODE (S_IRUSR | S_IWUSR)
#define NAMES_IN_MESSAGE 900 /* In bytes. More go into another message. */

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

static bool lock_unused(struct fresh_folder *folder)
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
        state->hash = hash_number(state->hash, (uint64_t)nanoseconds_in(file->st_mtim));
        state->hash = hash_number(state->hash, (uint64_t)nanoseconds_in(file->st_ctim));
    }
    if (++state->count > state->limit) {
        set_error(error, "it has grown");
        return WALK_FAILED;
    }
    return WALK_ON;
}

/* The old folder goes last, since to remove a name from a spare copy would count as a touch. */
static bool refill_mirror(const struct fresh_folder *folder, size_t levels)
{
    SCOPED_FREE char *old = format_string("%s.old", folder->top);
    SCOPED_FREE char *spares = format_string("%s.spares", folder->top);
    struct stat lock = {0};
    fstat(folder->lock, &lock);
    struct mirror mirror = {.spares = spares, .last_filled = lock.st_mtim};
    stat(folder->command->words.items[0], &mirror.program);
    bool ok = rename(folder->top, old) == 0 || errno == ENOENT;
    ok = ok && mirror_create(mirror, folder->top, levels);
    const int cause = errno;
    folder_remove(old);
    errno = cause;
    return ok;
}

static bool refill(const struct fresh_folder *folder, size_t levels, struct error *error)
{
    const struct workspace *workspace = folder->command->workspace;
    if (!workspace) {
        return refill_mirror(folder, levels) ? true : FAIL(error, "%s", strerror(errno));
    }
    if (!folder_remove(folder->top) && errno != ENOENT) {
        return FAIL(error, "%s", strerror(errno));
    }
    return folder_copy(workspace->built ? workspace->built : workspace->folder, folder->top, error);
}

struct link_names {
    const char *folder;
    struct buffer line;
};

static void show_names(struct link_names *names)
{
    if (names->line.length > 0) {
        complain("warning: linked, not copied, so the program can change the real ones: %s",
                 buffer_string(&names->line) + strlen(", "));
    }
    buffer_clear(&names->line);
}

static enum walk_step name_if_real(void *context, const struct folder_entry *entry,
                                   struct error *error)
{
    (void)error;
    struct link_names *names = context;
    char target[PATH_MAX] = "";
    if (!S_ISLNK(entry->status->st_mode) || readlink(entry->path, target, sizeof target - 1) < 0 ||
        path_lies_in(target, names->folder)) {
        return WALK_ON;
    }
    /* A folder that is read-only may hold files that are not, and a write may create a file. */
    if (is_folder(target) || access(target, W_OK) == 0 || errno == ENOENT) {
        buffer_print(&names->line, ", %s%s", entry->below + 1, is_folder(target) ? "/" : "");
    }
    if (names->line.length > NAMES_IN_MESSAGE) {
        show_names(names);
    }
    return WALK_ON;
}

/* Says what can be written through a link. Only the first worker to get here does, and not again
 * for a second copy of the program, as an undo starts. */
static void name_links(const struct fresh_folder *folder, size_t levels)
{
    static size_t levels_named = SIZE_MAX;
    if (levels == levels_named) {
        return;
    }
    levels_named = levels;
    SCOPED_FREE char *mark = format_string("%s/named-%zu", folder->store, levels);
    struct link_names names = {.folder = folder->path};
    if (mkdir(mark, S_IRWXU) == 0) {
        folder_walk(folder->path, name_if_real, &names, &(struct error){0});
        for (size_t i = 0; i < levels; i++) {
            buffer_add_text(&names.line, i == 0 ? ", all else in ../" : "../");
        }
        show_names(&names);
    }
    buffer_free(&names.line);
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
    if (!refill(folder, levels, error) || !folder_walk(folder->top, add_to_state, &fresh, error)) {
        return false;
    }
    if (pwrite(folder->lock, &fresh, sizeof fresh, 0) != sizeof fresh) {
        return FAIL(error, "%s", strerror(errno));
    }
    if (!folder->command->workspace) {
        name_links(folder, levels);
    }
    return true;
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
            ok = replace_link_by_folder(path);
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
        SCOPED_FREE char *path = format_string("%s/%s", folder->path, file->name);
        ok = clear_way(folder, path, strlen(folder->path), are_given);
        if (ok && are_given) {
            ok = write_new(path, buffer_span(&file->bytes));
        }
        if (!ok) {
            set_error(error, "%s: %s", file->name, strerror(errno));
        }
    }
    return ok;
}

static bool prepare_folder(struct fresh_folder *folder, const struct setup *setup,
                           struct error *error)
{
    const struct command *command = folder->command;
    const size_t levels = levels_up(setup->arguments, levels_up(&command->words, 0));
    if (lock_unused(folder)) {
        folder->path =
            command->workspace ? copy_string(folder->top) : mirror_path(folder->top, levels);
    }
    if (!folder->path) {
        return FAIL(error, "%s", strerror(errno));
    }
    if (!refresh(folder, levels, error) || !place_files(folder, setup->written, false, error)) {
        return false;
    }
    return place_files(folder, setup->given, true, error);
}

const char *fresh_folder_enter(struct fresh_folder *folder, const struct setup *setup,
                               struct error *error)
{
    if (!folder->store) {
        *error = folder->failure;
        return NULL;
    }
    if (prepare_folder(folder, setup, error)) {
        return folder->path;
    }
    const int cause = errno;
    set_error(error, "cannot make the play's folder: %s", error->message);
    errno = cause;
    return NULL;
}

bool fresh_folder_is_full(const struct fresh_folder *folder)
{
    struct statvfs disk;
    if (folder->command->workspace || fstatvfs(folder->lock, &disk) != 0) {
        return false;
    }
    const fsblkcnt_t blocks_left = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
    return (disk.f_blocks > 0 && blocks_left == 0) || (disk.f_files > 0 && disk.f_favail == 0);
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

#include "program/fresh_folder.h"

#include "util/file.h"
#include "util/folder.h"
#include "util/hash.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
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

#define NEW_FILE_MODE (S_IRUSR | S_IWUSR)

struct large_file {
    const char *below;
    struct stat status;
    size_t cost; /* Its size, or 0 for the program itself. */
};

struct mirror {
    const char *original, *copy;
    dev_t device;
    size_t entries_left;
    struct stat program; /* Zeroed if the command names no file. */

    /* This folder holds the copies that are costly. One that no play has touched serves again. */
    const char *spares;
    struct timespec last_filled;

    /* The copy of a repository that is being made, and what all of those have taken. */
    const char *repository;
    size_t repository_entries, repository_bytes;

    struct words entries;     /* Each is "/sub/name". The nearest come first. */
    struct large_file *large; /* They wait until all are known, and the smallest go first. */
    size_t large_count, large_capacity;
};

static void mirror_free(struct mirror *mirror)
{
    words_free(&mirror->entries);
    free(mirror->large);
}

static int64_t nanoseconds_in(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static bool write_new(const char *path, struct span bytes)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
    if (fd < 0) {
        return false;
    }
    const bool is_written = write_all(fd, bytes);
    return close(fd) == 0 && is_written;
}

static char *spare_of(const struct mirror *mirror, const char *original)
{
    return format_string("%s/%" PRIx64, mirror->spares, hash_text(HASH_START, span_of(original)));
}

static bool copy_file(const struct mirror *mirror, const char *from, const char *to,
                      const struct stat *file)
{
    if (file->st_mode & (S_ISUID | S_ISGID)) {
        return false; /* A copy would lose the rights of its own. */
    }
    if ((size_t)file->st_size <= SMALL_FILE && !(file->st_mode & S_IXUSR)) {
        return file_copy(from, to, file);
    }
    SCOPED_FREE char *spare = spare_of(mirror, from);
    struct stat old;
    const bool is_untouched =
        lstat(spare, &old) == 0 && old.st_size == file->st_size &&
        old.st_mode == (S_IFREG | NEW_FILE_MODE | (file->st_mode & S_IXUSR)) &&
        nanoseconds_in(old.st_mtim) == nanoseconds_in(file->st_mtim) &&
        nanoseconds_in(old.st_ctim) <= nanoseconds_in(mirror->last_filled);
    if (is_untouched && link(spare, to) == 0) {
        return true;
    }
    unlink(spare);
    if (!file_copy(from, to, file)) {
        return false;
    }
    /* Without hard links, it is copied each time. */
    if (link(to, spare) != 0) {
        unlink(spare);
    }
    return true;
}

/* The objects are the bulk. Git reads them from an "alternate" folder, and never writes there. */
static enum walk_step copy_from_repository(void *context, const struct folder_entry *entry,
                                           struct error *error)
{
    struct mirror *mirror = context;
    if (strcmp(entry->below, "/hooks") == 0) {
        return WALK_SKIP;
    }
    mirror->repository_bytes += (size_t)entry->status->st_size;
    if (++mirror->repository_entries > ENTRY_LIMIT || mirror->repository_bytes > BYTE_LIMIT ||
        S_ISLNK(entry->status->st_mode) || !folder_copy_entry(entry, mirror->repository, error)) {
        return WALK_FAILED;
    }
    SCOPED_FREE char *packs = format_string("%s/pack", entry->path);
    if (strcmp(entry->name, "objects") != 0 || !is_folder(packs)) {
        return WALK_ON;
    }
    SCOPED_FREE char *info = format_string("%s%s/info", mirror->repository, entry->below);
    SCOPED_FREE char *list = format_string("%s/alternates", info);
    mkdir(info, S_IRWXU);
    return write_new(list, span_of(entry->path)) ? WALK_SKIP : WALK_FAILED;
}

/* A .git is a link to its spare, so a play that has no use for it pays nothing. Git's lock files
 * change the spare's time. A file in the spare's place records that it could not be made. */
static bool copy_repository(struct mirror *mirror, const char *from, const char *to,
                            const struct stat *folder)
{
    SCOPED_FREE char *spare = spare_of(mirror, from);
    struct stat old = {0};
    lstat(spare, &old);
    bool is_copied = S_ISDIR(old.st_mode);
    const bool is_current =
        is_copied && nanoseconds_in(old.st_mtim) == nanoseconds_in(folder->st_mtim);
    if (!is_current && !S_ISREG(old.st_mode)) {
        folder_remove(spare);
        mirror->repository = spare;
        is_copied = folder_walk(from, copy_from_repository, mirror, &(struct error){0});
        utimensat(AT_FDCWD, spare, (struct timespec[]){folder->st_atim, folder->st_mtim}, 0);
        if (!is_copied) {
            folder_remove(spare);
            write_new(spare, span_of(""));
        }
    }
    return is_copied && symlink(spare, to) == 0;
}

/* A draft is what output_file writes, as for a transcript that is being recorded again. */
static bool is_hidden(const char *name)
{
    return is_transcript_name(name) || fnmatch(".gamehost-??????", name, 0) == 0;
}

/* Adds "below/name" for each name that is not hidden. */
static void add_shown(struct words *entries, const char *below, const struct words *names)
{
    for (size_t i = 0; i < names->count; i++) {
        if (!is_hidden(names->items[i])) {
            SCOPED_FREE char *entry = format_string("%s/%s", below, names->items[i]);
            WORDS_ADD(entries, entry);
        }
    }
}

/* What is in it is copied in its turn. */
static bool copy_folder(struct mirror *mirror, const char *from, const char *to)
{
    SCOPED(words) names = {0};
    if (mirror->entries_left == 0 || path_lies_in(mirror->copy, from) ||
        !folder_list(from, &names)) {
        return false;
    }
    /* Installed packages or a cache, such as cargo's: large, and no program's data. */
    if (strcmp(file_name_of(from), "node_modules") == 0 || words_contain(&names, "pyvenv.cfg") ||
        words_contain(&names, "CACHEDIR.TAG")) {
        return false;
    }
    SCOPED(words) entries = {0};
    add_shown(&entries, to + strlen(mirror->copy), &names);
    if (entries.count >= mirror->entries_left || mkdir(to, S_IRWXU) != 0) {
        return false;
    }
    mirror->entries_left -= entries.count + 1;
    words_add_all(&mirror->entries, &entries);
    return true;
}

/* A link that stays within the folder stays within its stand-in. */
static bool copy_link(const struct mirror *mirror, const char *from, const char *to)
{
    SCOPED_FREE char *target = realpath(from, NULL);
    if (!target || !path_lies_in(target, mirror->original)) {
        return false;
    }
    SCOPED_FREE char *inside =
        format_string("%s%s", mirror->copy, target + strlen(mirror->original));
    return symlink(inside, to) == 0;
}

/* For what was not copied. A copy that broke off is in the way, and its errno is kept. */
static bool link_instead(const char *from, const char *to)
{
    const int cause = errno;
    const bool is_linked = symlink(from, to) == 0;
    errno = errno == EEXIST ? cause : errno;
    return is_linked;
}

static bool copy_entry(struct mirror *mirror, const char *below)
{
    SCOPED_FREE char *from = format_string("%s%s", mirror->original, below);
    SCOPED_FREE char *to = format_string("%s%s", mirror->copy, below);
    struct stat file = {0};
    lstat(from, &file);
    bool is_copied = false;
    if (S_ISLNK(file.st_mode)) {
        is_copied = copy_link(mirror, from, to);
    } else if (S_ISDIR(file.st_mode) && span_ends_with(span_of(below), "/.git")) {
        is_copied = copy_repository(mirror, from, to, &file);
    } else if (S_ISDIR(file.st_mode) && file.st_dev == mirror->device) {
        is_copied = copy_folder(mirror, from, to);
    } else if (S_ISREG(file.st_mode) && (size_t)file.st_size <= SMALL_FILE) {
        is_copied = copy_file(mirror, from, to, &file);
    } else if (S_ISREG(file.st_mode)) {
        const size_t cost = is_same_file(&file, &mirror->program) ? 0 : (size_t)file.st_size;
        APPEND(mirror->large, mirror->large_count, mirror->large_capacity,
               (struct large_file){below, file, cost});
        is_copied = true; /* Later. */
    }
    return is_copied || link_instead(from, to);
}

static int compare_costs(const void *first, const void *second)
{
    const struct large_file *a = first;
    const struct large_file *b = second;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
                              : strcmp(a->below, b->below);
}

static bool mirror_fill(struct mirror *mirror)
{
    struct stat folder;
    if (stat(mirror->original, &folder) != 0 || mkdir(mirror->copy, S_IRWXU) != 0) {
        return false;
    }
    mirror->device = folder.st_dev;
    mkdir(mirror->spares, S_IRWXU);
    SCOPED(words) names = {0};
    folder_list(mirror->original, &names);
    add_shown(&mirror->entries, "", &names);
    for (size_t i = 0; i < mirror->entries.count; i++) {
        if (!copy_entry(mirror, mirror->entries.items[i])) {
            return false;
        }
    }
    if (mirror->large_count > 0) {
        qsort(mirror->large, mirror->large_count, sizeof *mirror->large, compare_costs);
    }
    size_t bytes_left = BYTE_LIMIT;
    for (size_t i = 0; i < mirror->large_count; i++) {
        const struct large_file *file = &mirror->large[i];
        SCOPED_FREE char *from = format_string("%s%s", mirror->original, file->below);
        SCOPED_FREE char *to = format_string("%s%s", mirror->copy, file->below);
        if (file->cost <= bytes_left && copy_file(mirror, from, to, &file->status)) {
            bytes_left -= file->cost;
        } else if (!link_instead(from, to)) {
            return false;
        }
    }
    return true;
}

/* Makes a folder of links, but for the one called `except`. One that cannot be read is empty. */
static bool link_entries(const char *from, const char *to, struct span except)
{
    SCOPED(words) names = {0};
    folder_list(from, &names);
    bool ok = mkdir(to, S_IRWXU) == 0;
    for (size_t i = 0; ok && i < names.count; i++) {
        if (!span_is(except, names.items[i]) && !is_hidden(names.items[i])) {
            SCOPED_FREE char *target = format_string("%s/%s", from, names.items[i]);
            SCOPED_FREE char *path = format_string("%s/%s", to, names.items[i]);
            ok = symlink(target, path) == 0;
        }
    }
    return ok;
}

/* How far above its folder a play may look. So many levels above the stand-in hold links. */

#define HIGHEST_REACH 4 /* Of a binary. Its debugging information may hold longer ways up. */
#define SHORTEST_NAME 4
#define LONGEST_NAME 32

/* By these a binary finds its libraries, or its own file and from there its ../assets. The runtimes
 * of Rust, of a sanitizer and of a static C library have such calls for their own ends. */
static const char *const library_paths[] = {"$ORIGIN/..", "${ORIGIN}/..", NULL};
static const char *const self_lookups[] = {"readlink",       "realpath",    "canonical",
                                           "read_symlink",   "GetBasePath", "applicationDir",
                                           "/proc/self/exe", NULL};
static const char *const runtimes[] = {"RUST_BACKTRACE", "SanitizerTool", "GLIBC_TUNABLES", NULL};

/* The last `levels` names of an absolute path, each with the slash before it. */
static const char *last_names(const char *path, size_t levels)
{
    const char *start = path + strlen(path);
    while (levels > 0 && start > path && path[1]) {
        levels -= *--start == '/';
    }
    return start;
}

/* How far up a word such as ../main leads. An absolute path does not start from the folder. */
static size_t levels_up(const struct words *words, size_t most)
{
    for (size_t i = 0; words && i < words->count; i++) {
        size_t levels = 0;
        const char *word = words->items[i];
        for (const char *up = word; word[0] != '/' && (up = strstr(up, "..")); up += 2) {
            levels++;
        }
        most = MAX(levels, most);
    }
    return most;
}

static bool holds_any(struct span binary, const char *const *texts)
{
    while (*texts && !memmem(binary.bytes, binary.length, *texts, strlen(*texts))) {
        texts++;
    }
    return *texts != NULL;
}

/* Whether `text` starts with the name of something that lies so far above the real binary. */
static bool names_something(struct span text, const struct folder_entry *binary, size_t levels)
{
    SCOPED(buffer) path = {0};
    buffer_print(&path, ".%.*s", (int)(file_name_of(binary->below) - binary->below), binary->below);
    for (size_t i = 0; i < levels; i++) {
        buffer_add_text(&path, "../");
    }
    const struct span word = span_take(&text, '/');
    for (size_t length = 1; length <= MIN(word.length, LONGEST_NAME); length++) {
        buffer_add_byte(&path, word.bytes[length - 1]);
        /* Rust's strings have no end mark, but its "../library" names no "lib". */
        const bool may_end =
            length >= SHORTEST_NAME || length == word.length || word.bytes[length] == '\0';
        if (may_end && word.bytes[0] > '.' && access(buffer_string(&path), F_OK) == 0) {
            return true;
        }
    }
    return false;
}

struct reach {
    struct stat program; /* Zeroed unless it is a binary of the folder. Then no other is run. */
    size_t levels;
};

static enum walk_step add_to_reach(void *context, const struct folder_entry *entry,
                                   struct error *error)
{
    struct reach *reach = context;
    SCOPED(contents) file = {0};
    if (!S_ISREG(entry->status->st_mode) || !(entry->status->st_mode & S_IXUSR) ||
        !contents_load(&file, entry->path, SIZE_MAX, error) ||
        !span_starts_with(file.bytes, span_of(ELFMAG))) {
        return WALK_ON;
    }
    const bool may_be_run = !reach->program.st_mode || is_same_file(entry->status, &reach->program);
    const bool has_libraries_above = holds_any(file.bytes, library_paths);
    if (!has_libraries_above && !(may_be_run && holds_any(file.bytes, self_lookups))) {
        return WALK_ON;
    }
    /* One level needs no "..": a program may cut the last name off its path. */
    const bool is_sure = has_libraries_above || !holds_any(file.bytes, runtimes);
    size_t levels = is_sure ? 1 : 0;
    struct span rest = file.bytes;
    for (const char *found; (found = memmem(rest.bytes, rest.length, "..", 2));) {
        rest = span_from(rest, (size_t)(found - rest.bytes) + 2);
        size_t up = 1;
        while (span_skip(&rest, "/..")) {
            up++;
        }
        if (up > levels && up <= HIGHEST_REACH &&
            (is_sure || (span_skip(&rest, "/") && names_something(rest, entry, up)))) {
            levels = up;
        }
    }
    const size_t depth = span_count(span_of(entry->below), '/') - 1;
    reach->levels = levels > depth + reach->levels ? levels - depth : reach->levels;
    return WALK_ON;
}

/* How far above the stand-in its binaries may look, starting from their own files. */
static size_t reach_of_binaries(const struct fresh_folder *folder)
{
    const char *name = folder->command->words.items[0];
    struct reach reach = {0};
    if (command_is_local(name) && !folder->command->is_script) {
        SCOPED_FREE char *path = format_string("%s/%s", folder->path, name);
        stat(path, &reach.program);
    }
    folder_walk(folder->path, add_to_reach, &reach, &(struct error){0});
    return reach.levels;
}

/* The warning that names what can be written through a link. */

#define NAMES_IN_MESSAGE 900 /* In bytes. More go into another message. */

struct link_names {
    const char *store;
    struct buffer line;
};

static void show_names(struct link_names *names)
{
    if (names->line.length > 0) {
        complain("warning: linked, not copied, so the program can change the real ones: %s",
                 buffer_string(&names->line) + strlen(", "));
    }
    buffer_free(&names->line);
}

static enum walk_step name_if_real(void *context, const struct folder_entry *entry,
                                   struct error *error)
{
    (void)error;
    struct link_names *names = context;
    char target[PATH_MAX] = "";
    if (!S_ISLNK(entry->status->st_mode) || readlink(entry->path, target, sizeof target - 1) < 0 ||
        path_lies_in(target, names->store)) {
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

/* Only the first worker to get here does it, and not again for a second copy of the program, as an
 * undo starts. */
static void name_links(const struct fresh_folder *folder, size_t levels)
{
    static size_t levels_named = SIZE_MAX;
    if (levels == levels_named) {
        return;
    }
    levels_named = levels;
    SCOPED_FREE char *mark = format_string("%s/named-%zu", folder->store, levels);
    if (mkdir(mark, S_IRWXU) != 0) {
        return;
    }
    struct link_names names = {.store = folder->store};
    folder_walk(folder->path, name_if_real, &names, &(struct error){0});
    for (size_t i = 0; i < levels; i++) {
        buffer_add_text(&names.line, i == 0 ? ", all else in ../" : "../");
    }
    show_names(&names);
}

/* The store holds the folders play-1, play-2, ... Beside each is a file that is locked while the
 * folder is in use, and that holds the state that the folder had when it was fresh. */

struct folder_state {
    uint64_t count, hash;
    uint64_t limit; /* A walk stops beyond this count. */
    size_t reach;   /* Of its binaries. They are read only when it is first filled. */
};

static bool is_mirror(const struct fresh_folder *folder)
{
    return !folder->command->workspace->folder;
}

static void remove_store(void *store)
{
    folder_remove(store);
}

void fresh_folder_open(struct fresh_folder *folder, const struct command *command)
{
    *folder = (struct fresh_folder){.command = command, .lock = -1};
    folder->store = is_mirror(folder) ? temporary_folder_create(&folder->failure)
                                      : copy_string(command->workspace->temporary);
    if (is_mirror(folder) && folder->store) {
        folder->hook = (struct guard_hook){.run = remove_store, .context = folder->store};
        guard_add(&folder->hook);
    }
}

void fresh_folder_close(struct fresh_folder *folder)
{
    fresh_folder_leave(folder);
    if (folder->hook.run) {
        folder_remove(folder->store);
        guard_remove(&folder->hook);
    }
    free(folder->store);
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

static bool lock_unused(struct fresh_folder *folder, struct error *error)
{
    for (unsigned number = 1;; number++) {
        fresh_folder_leave(folder);
        folder->top = format_string("%s/play-%u", folder->store, number);
        SCOPED_FREE char *name = format_string("%s.lock", folder->top);
        folder->lock = open(name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, NEW_FILE_MODE);
        if (folder->lock >= 0 && flock(folder->lock, LOCK_EX | LOCK_NB) == 0) {
            return true;
        }
        if (errno != EWOULDBLOCK) {
            return FAIL(error, "%s", strerror(errno));
        }
    }
}

/* A copy has its original's time, so any write to it shows. A folder's own times are left out: they
 * change also for a file that has come and gone. */
static enum walk_step add_to_state(void *context, const struct folder_entry *entry,
                                   struct error *error)
{
    struct folder_state *state = context;
    struct stat file = *entry->status;
    state->hash = hash_text(state->hash, span_of(entry->below));
    state->hash = hash_number(hash_number(state->hash, file.st_ino), file.st_mode);
    if (!S_ISDIR(file.st_mode)) {
        if (strcmp(entry->name, ".git") == 0) {
            stat(entry->path, &file); /* The times are its spare's. */
        }
        state->hash = hash_number(state->hash, (uint64_t)nanoseconds_in(file.st_mtim));
        state->hash = hash_number(state->hash, (uint64_t)nanoseconds_in(file.st_ctim));
    }
    if (++state->count > state->limit) {
        set_error(error, "it has grown");
        return WALK_FAILED;
    }
    return WALK_ON;
}

/* The old folder goes last, since to remove a name from a spare copy would count as a touch. */
static bool refill_mirror(const struct fresh_folder *folder, const char *here, struct error *error)
{
    SCOPED_FREE char *old = format_string("%s.old", folder->top);
    SCOPED_FREE char *spares = format_string("%s.spares", folder->top);
    struct stat lock = {0};
    fstat(folder->lock, &lock);
    SCOPED(mirror) mirror = {here, folder->path, .entries_left = ENTRY_LIMIT, .spares = spares,
                             .last_filled = lock.st_mtim};
    stat(folder->command->words.items[0], &mirror.program);

    bool ok = rename(folder->top, old) == 0 || errno == ENOENT;
    for (const char *rest = folder->path + strlen(folder->top); ok && *rest;
         rest = strchrnul(rest + 1, '/')) {
        const size_t length = strlen(here) - strlen(rest);
        SCOPED_FREE char *from = copy_span((struct span){here, length > 0 ? length : 1});
        SCOPED_FREE char *to =
            copy_span((struct span){folder->path, (size_t)(rest - folder->path)});
        ok = link_entries(from, to, (struct span){rest + 1, strcspn(rest + 1, "/")});
    }
    if (!ok || !mirror_fill(&mirror)) {
        set_error(error, "%s", strerror(errno));
        ok = false;
    }
    folder_remove(old);
    return ok;
}

static bool refill(const struct fresh_folder *folder, const char *here, struct error *error)
{
    const struct workspace *workspace = folder->command->workspace;
    if (is_mirror(folder)) {
        return refill_mirror(folder, here, error);
    }
    if (!folder_remove(folder->top) && errno != ENOENT) {
        return FAIL(error, "%s", strerror(errno));
    }
    return folder_copy(workspace->built ? workspace->built : workspace->folder, folder->top, error);
}

/* Sets the path, and makes the folder anew unless it is as it was. A mirror is made a second time
 * if its binaries turn out to need more levels. */
static bool refresh(struct fresh_folder *folder, size_t levels, struct error *error)
{
    SCOPED_FREE char *here = is_mirror(folder) ? getcwd(NULL, 0) : copy_string("");
    if (!here) {
        return FAIL(error, "%s", strerror(errno));
    }
    struct folder_state fresh = {0};
    const bool is_known = pread(folder->lock, &fresh, sizeof fresh, 0) == sizeof fresh;
    do {
        levels = MAX(levels, fresh.reach);
        free(folder->path);
        folder->path = format_string("%s%s", folder->top, last_names(here, levels));
        struct folder_state now = {.hash = levels, .limit = fresh.count};
        if (is_known && folder_walk(folder->top, add_to_state, &now, error) &&
            now.hash == fresh.hash) {
            return true;
        }
        if (!refill(folder, here, error)) {
            return false;
        }
        fresh.reach = is_mirror(folder) && !is_known ? reach_of_binaries(folder) : fresh.reach;
    } while (fresh.reach > levels);

    fresh = (struct folder_state){.hash = levels, .limit = UINT64_MAX, .reach = fresh.reach};
    if (!folder_walk(folder->top, add_to_state, &fresh, error)) {
        return false;
    }
    if (is_mirror(folder)) {
        name_links(folder, levels);
    }
    if (pwrite(folder->lock, &fresh, sizeof fresh, 0) != sizeof fresh) {
        return FAIL(error, "%s", strerror(errno));
    }
    return true;
}

/* Leaves nothing at `path`, and real folders on the way to it, as far as they are there or
 * `makes_folders`. So nothing is written or removed through a link. */
static bool clear_way(const struct fresh_folder *folder, char *path, bool makes_folders)
{
    bool ok = true;
    for (char *slash = path + strlen(folder->path); ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        struct stat file;
        const bool is_there = lstat(path, &file) == 0;
        if (is_there && S_ISLNK(file.st_mode) && is_mirror(folder)) {
            /* A folder of links can be changed at no harm. */
            SCOPED_FREE char *target = realpath(path, NULL);
            unlink(path);
            ok = link_entries(target ? target : "", path, span_of(""));
        } else if (is_there ? !S_ISDIR(file.st_mode) : makes_folders) {
            unlink(path);
            ok = mkdir(path, S_IRWXU) == 0;
        }
        *slash = '/';
    }
    return ok && (unlink(path) == 0 || errno == ENOENT || (errno == EISDIR && folder_remove(path)));
}

static bool place_files(const struct fresh_folder *folder, const struct file_set *set,
                        bool are_given, struct error *error)
{
    for (size_t i = 0; set && i < set->count; i++) {
        const struct named_file *file = &set->files[i];
        SCOPED_FREE char *path = format_string("%s/%s", folder->path, file->name);
        if (!clear_way(folder, path, are_given) ||
            (are_given && !write_new(path, buffer_span(&file->bytes)))) {
            return FAIL_SYSTEM(error, "%s", file->name);
        }
    }
    return true;
}

static bool prepare(struct fresh_folder *folder, const struct setup *setup, struct error *error)
{
    const size_t levels = levels_up(setup->arguments, levels_up(&folder->command->words, 0));
    if (!lock_unused(folder, error)) {
        return false;
    }
    if (!refresh(folder, levels, error)) {
        return false;
    }
    if (!place_files(folder, setup->written, false, error)) {
        return false;
    }
    return place_files(folder, setup->given, true, error);
}

bool fresh_folder_enter(struct fresh_folder *folder, const struct setup *setup, struct error *error)
{
    if (!folder->store) {
        *error = folder->failure;
        return false;
    }
    if (!prepare(folder, setup, error)) {
        return FAIL(error, "cannot make the play's folder: %s", error->message);
    }
    return true;
}

bool fresh_folder_is_full(const struct fresh_folder *folder)
{
    struct statvfs disk;
    if (!folder->path || !is_mirror(folder) || fstatvfs(folder->lock, &disk) != 0) {
        return false;
    }
    const fsblkcnt_t blocks_left = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
    return (disk.f_blocks > 0 && blocks_left == 0) || (disk.f_files > 0 && disk.f_favail == 0);
}

bool fresh_folder_read(const struct fresh_folder *folder, const char *name, struct buffer *out,
                       struct error *error)
{
    if (!folder->path) {
        return FAIL(error, "the play has no folder of its own");
    }
    SCOPED_FD int fd = open(folder->path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    for (struct span rest = span_of(name); fd >= 0 && rest.length > 0;) {
        SCOPED_FREE char *part = copy_span(span_take(&rest, '/'));
        SCOPED_FD const int outer = fd;
        fd = openat(outer, part, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    }
    if (fd < 0) {
        return FAIL(error, "%s",
                    errno == ELOOP ? "it is a link, or lies behind one" : strerror(errno));
    }
    SCOPED(contents) contents = {0};
    if (!contents_load_open(&contents, fd, DEFAULT_MAX_OUTPUT, error)) {
        return false;
    }
    buffer_add(out, contents.bytes);
    return true;
}

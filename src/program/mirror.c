#include "program/mirror.h"

#include "transcript/transcript.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/memory.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* These bound what a play pays for its folder. The first counts entries of subfolders only. */
#define ENTRY_LIMIT 2000
#define BYTE_LIMIT (64 * MIB)

/* A file of up to this size is copied even when large ones have used up the limit. */
#define SMALL_FILE (64 * KIB)

struct folder_listing {
    char *from, *to;
    struct dirent **entries;
    size_t count;
};

/* Its folders are filled in order, so that the nearest are copied before the limits are spent. */
struct mirror {
    const char *original, *top;
    dev_t device;
    size_t entries_left, bytes_left;
    struct folder_listing *folders;
    size_t count, capacity;
};

static int is_shown(const struct dirent *entry)
{
    const struct span name = span_of(entry->d_name);
    return !span_is(name, ".") && !span_is(name, "..") && !span_ends_with(name, TRANSCRIPT_SUFFIX);
}

static bool listing_read(struct folder_listing *listing, const char *from, const char *to)
{
    *listing = (struct folder_listing){.from = copy_string(from), .to = copy_string(to)};
    const int count = scandir(from, &listing->entries, is_shown, alphasort);
    listing->count = count > 0 ? (size_t)count : 0;
    return count >= 0;
}

static void listing_free(struct folder_listing *listing)
{
    for (size_t i = 0; i < listing->count; i++) {
        free(listing->entries[i]);
    }
    free(listing->entries);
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
    for (size_t i = 0; i < listing->count; i++) {
        const struct span name = span_of(listing->entries[i]->d_name);
        if (span_is(name, "pyvenv.cfg") || span_is(name, "CACHEDIR.TAG")) {
            return true;
        }
    }
    const struct span name = span_of(file_name_of(listing->from));
    return span_is(name, ".git") || span_is(name, "node_modules");
}

static bool copy_folder(struct mirror *mirror, const char *from, const char *to)
{
    struct folder_listing listing;
    if (!listing_read(&listing, from, to) || listing.count >= mirror->entries_left ||
        belongs_to_tool(&listing) || mkdir(to, S_IRWXU) != 0) {
        listing_free(&listing);
        return false;
    }
    mirror->entries_left -= listing.count + 1;
    add_folder(mirror, listing);
    return true;
}

/* A copy would lose the libraries that it finds beside itself, and any rights of its own. */
static bool is_binary(const char *path)
{
    char start[SELFMAG] = "";
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const bool is_read = fd >= 0 && read(fd, start, sizeof start) == sizeof start;
    if (fd >= 0) {
        close(fd);
    }
    return is_read && memcmp(start, ELFMAG, SELFMAG) == 0;
}

/* A link that stays within the folder stays within its stand-in. */
static bool copy_link(const struct mirror *mirror, const char *from, const char *to)
{
    char *target = realpath(from, NULL);
    char *inside = target && path_lies_in(target, mirror->original)
                       ? format_string("%s%s", mirror->top, target + strlen(mirror->original))
                       : NULL;
    const bool ok = inside && symlink(inside, to) == 0;
    free(inside);
    free(target);
    return ok;
}

/* False if it is to be linked instead. A copy that broke off stays, so that the link fails too. */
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
    const size_t cost = (size_t)file.st_size > SMALL_FILE ? (size_t)file.st_size : 0;
    if (!S_ISREG(file.st_mode) || cost > mirror->bytes_left || is_binary(from)) {
        return false;
    }
    mirror->bytes_left -= cost;
    return file_copy(from, to, &file);
}

/* With no `mirror`, every entry is linked. The one called `except` is left out. */
static bool fill(struct mirror *mirror, struct folder_listing listing, struct span except)
{
    bool ok = true;
    for (size_t i = 0; ok && i < listing.count; i++) {
        const char *name = listing.entries[i]->d_name;
        char *from = format_string("%s/%s", listing.from, name);
        char *to = format_string("%s/%s", listing.to, name);
        ok = span_is(except, name) || (mirror && copy_entry(mirror, from, to));
        const int cause = errno;
        ok = ok || symlink(from, to) == 0;
        errno = errno == EEXIST ? cause : errno;
        free(from);
        free(to);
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

static bool copy_entries(const char *from, const char *to)
{
    struct stat folder;
    if (stat(from, &folder) != 0 || mkdir(to, S_IRWXU) != 0) {
        return false;
    }
    struct mirror mirror = {.original = from,
                            .top = to,
                            .device = folder.st_dev,
                            .entries_left = ENTRY_LIMIT,
                            .bytes_left = BYTE_LIMIT};
    struct folder_listing first;
    listing_read(&first, from, to);
    add_folder(&mirror, first);
    bool ok = true;
    for (size_t i = 0; i < mirror.count; i++) {
        ok = ok && fill(&mirror, mirror.folders[i], span_of(""));
        listing_free(&mirror.folders[i]);
    }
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

char *mirror_path(const char *top, size_t levels)
{
    char *here = getcwd(NULL, 0);
    char *path = here ? format_string("%s%s", top, last_names(here, levels)) : NULL;
    free(here);
    return path;
}

bool mirror_create(const char *top, size_t levels)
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
                   : copy_entries(from, to);
        free(from);
        free(to);
        if (!*next) {
            break;
        }
    }
    free(here);
    return ok;
}

bool mirror_open_link(const char *path)
{
    char *from = realpath(path, NULL);
    const bool ok = unlink(path) == 0 && link_entries(from ? from : "", path, span_of(""));
    free(from);
    return ok;
}

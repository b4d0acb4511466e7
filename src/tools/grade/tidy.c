#include "tools/grade/tidy.h"

#include "tools/grade/unpack.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

/* An archive in an archive is common enough. One can also hold itself. */
#define ARCHIVE_DEPTH_LIMIT 3

static bool has_type(const char *folder, const char *name, mode_t type)
{
    char *path = format_string("%s/%s", folder, name);
    struct stat status;
    const bool has_it = lstat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
    free(path);
    return has_it;
}

bool lift_folder(const char *inner, const char *folder, struct error *error)
{
    /* It is moved aside first, since it may hold its own name. */
    char *aside = format_string("%s/.lifted-XXXXXX", folder);
    struct words names = {0};
    bool ok = mkdtemp(aside) && rename(inner, aside) == 0 && folder_list(aside, &names);
    for (size_t i = 0; ok && i < names.count; i++) {
        char *from = format_string("%s/%s", aside, names.items[i]);
        char *to = format_string("%s/%s", folder, names.items[i]);
        struct stat unused;
        ok = lstat(to, &unused) == 0 || rename(from, to) == 0;
        free(to);
        free(from);
    }
    ok = (ok && folder_remove(aside)) || FAIL(error, "cannot move a folder: %s", strerror(errno));
    words_free(&names);
    free(aside);
    return ok;
}

/* Hidden entries are an editor's, and do not count. */
static void list_visible(const char *folder, struct words *names)
{
    struct words all = {0};
    words_clear(names);
    folder_list(folder, &all);
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i][0] != '.') {
            WORDS_ADD(names, all.items[i]);
        }
    }
    words_free(&all);
}

static bool is_lone_folder(const struct copy *copy, const char *folder, const struct words *names)
{
    return names->count == 1 && has_type(folder, names->items[0], S_IFDIR) &&
           !settings_name_folder(copy->settings, names->items[0]);
}

static bool is_to_unpack(const struct copy *copy, const char *folder, const char *name)
{
    return archive_stem_length(name) > 0 && has_type(folder, name, S_IFREG) &&
           !settings_name_file(copy->settings, name);
}

bool is_wrapped(const struct copy *copy)
{
    struct words names = {0};
    list_visible(copy->folder, &names);
    bool is_it = is_lone_folder(copy, copy->folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        is_it = is_it || is_to_unpack(copy, copy->folder, names.items[i]);
    }
    words_free(&names);
    return is_it;
}

/* Leaves in `names` what the folder then holds. */
static bool enter_lone_folders(const struct copy *copy, const char *folder, struct words *names,
                               struct error *error)
{
    bool ok = true;
    for (list_visible(folder, names); ok && is_lone_folder(copy, folder, names);
         list_visible(folder, names)) {
        char *inner = format_string("%s/%s", folder, names->items[0]);
        ok = lift_folder(inner, folder, error);
        free(inner);
    }
    return ok;
}

static enum copy_outcome tidy_folder(struct copy *copy, const char *folder, unsigned depth,
                                     struct error *error);

/* Its files are tidied apart, so that its lone folder is entered whatever lies beside it. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than ARCHIVE_DEPTH_LIMIT */
static enum copy_outcome replace_archive(struct copy *copy, const char *folder, const char *name,
                                         unsigned depth, struct error *error)
{
    char *path = format_string("%s/%s", folder, name);
    char *inner = format_string("%s/.unpacked-XXXXXX", folder);
    enum copy_outcome outcome = COPY_FAILED;
    if (mkdtemp(inner)) {
        outcome = unpack(&(struct unpacking){path, inner, .quota = &copy->quota}, error);
    } else {
        set_error(error, "%s", strerror(errno));
    }
    if (outcome == COPY_DONE) {
        remove(path);
        outcome = tidy_folder(copy, inner, depth + 1, error);
    } else {
        set_error(error, "cannot unpack %s: %s", name, error->message);
    }
    if (outcome != COPY_DONE) {
        folder_remove(inner);
    } else if (!lift_folder(inner, folder, error)) {
        outcome = COPY_FAILED;
    }
    free(inner);
    free(path);
    return outcome;
}

/* NOLINTNEXTLINE(misc-no-recursion): as above */
static enum copy_outcome tidy_folder(struct copy *copy, const char *folder, unsigned depth,
                                     struct error *error)
{
    struct words names = {0};
    enum copy_outcome outcome =
        enter_lone_folders(copy, folder, &names, error) ? COPY_DONE : COPY_FAILED;
    for (size_t i = 0; outcome == COPY_DONE && depth < ARCHIVE_DEPTH_LIMIT && i < names.count;
         i++) {
        const char *name = names.items[i];
        if (is_to_unpack(copy, folder, name)) {
            outcome = replace_archive(copy, folder, name, depth, error);
        }
        /* The other files may be all that the build needs. */
        if (outcome == COPY_REFUSED && names.count > 1) {
            copy_add_note(copy, "%s", error->message);
            outcome = COPY_DONE;
        }
    }
    words_free(&names);
    return outcome;
}

enum copy_outcome tidy(struct copy *copy, struct error *error)
{
    return tidy_folder(copy, copy->folder, 0, error);
}

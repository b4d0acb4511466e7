#include "tools/grade/download.h"

#include "tools/grade/lms.h"
#include "tools/grade/unpack.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>

static bool is_skipped(const struct download *download, const char *path)
{
    char *resolved = download->skipped ? realpath(path, NULL) : NULL;
    const bool is_it = resolved && words_contain(download->skipped, resolved);
    free(resolved);
    return is_it;
}

static bool list(struct download *download, struct error *error)
{
    struct words names = {0};
    const bool ok = folder_list(download->folder, &names) ||
                    FAIL(error, "%s: %s", download->shown, strerror(errno));
    words_clear(&download->folders);
    words_clear(&download->files);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        char *path = format_string("%s/%s", download->folder, name);
        if (name[0] != '.' && !is_clutter(span_of(name)) && !is_skipped(download, path)) {
            WORDS_ADD(is_folder(path) ? &download->folders : &download->files, name);
        }
        free(path);
    }
    words_free(&names);
    return ok;
}

static void note_fault(void *context, const char *entry, const char *cause)
{
    struct download *download = context;
    char *fault = format_string("cannot unpack %s: %s", entry, cause);
    WORDS_ADD(&download->faulty, strncmp(entry, "./", 2) == 0 ? entry + 2 : entry);
    WORDS_ADD(&download->faults, fault);
    free(fault);
}

static bool has_lms_name(const struct words *names)
{
    for (size_t i = 0; i < names->count; i++) {
        if (lms_of_name(names->items[i]) != LMS_NONE) {
            return true;
        }
    }
    return false;
}

static bool are_archives(const struct words *names)
{
    for (size_t i = 0; i < names->count; i++) {
        if (archive_stem_length(names->items[i]) == 0) {
            return false;
        }
    }
    return true;
}

/* Whoever packs a class's folder gets an archive that holds that folder alone. Sets `prefix` to it,
 * or leaves it if the lone folder looks like one student's. */
static bool enter_lone_folder(struct download *download, struct buffer *prefix, struct error *error)
{
    if (download->files.count > 0 || download->folders.count != 1 ||
        has_lms_name(&download->folders)) {
        return true;
    }
    const char *name = download->folders.items[0];
    struct download inner = {.shown = download->shown,
                             .folder = format_string("%s/%s", download->folder, name)};
    bool ok = list(&inner, error);
    if (ok &&
        (inner.folders.count > 0 || has_lms_name(&inner.files) || are_archives(&inner.files))) {
        buffer_print(prefix, "%s/", name);
        free(download->folder);
        download->folder = copy_string(inner.folder);
        ok = list(download, error);
    }
    download_free(&inner);
    return ok;
}

/* A fault is laid at the entry of the folder that its path starts with. A student none of whose
 * files could be unpacked is thereby still in the class. */
static void place_faults(struct download *download, struct span prefix)
{
    for (size_t i = 0; i < download->faulty.count; i++) {
        char **path = &download->faulty.items[i];
        struct span rest = span_of(*path);
        rest = span_starts_with(rest, prefix) ? span_from(rest, prefix.length) : rest;
        char *name = copy_span(span_take(&rest, '/'));
        if (name[0] == '\0' || name[0] == '.') {
            complain("warning: %s: %s", download->shown, download->faults.items[i]);
        } else if (!words_contain(&download->folders, name) &&
                   !words_contain(&download->files, name)) {
            WORDS_ADD(rest.length > 0 ? &download->folders : &download->files, name);
        }
        free(*path);
        *path = name;
    }
    words_sort(&download->folders);
    words_sort(&download->files);
}

static bool open_archive(struct download *download, const char *scratch, struct error *error)
{
    download->folder = format_string("%s/download", scratch);
    const struct unpacking unpacking = {.archive = download->shown,
                                        .folder = download->folder,
                                        .take_fault = note_fault,
                                        .context = download};
    if (mkdir(download->folder, S_IRWXU) != 0) {
        return FAIL(error, "cannot make a scratch folder: %s", strerror(errno));
    }
    if (unpack(&unpacking, error) != COPY_DONE) {
        return FAIL(error, "cannot unpack %s: %s", download->shown, error->message);
    }
    struct buffer prefix = {0};
    const bool ok = list(download, error) && enter_lone_folder(download, &prefix, error);
    place_faults(download, buffer_span(&prefix));
    buffer_free(&prefix);
    return ok;
}

bool download_open(struct download *download, const char *path, const char *scratch,
                   const struct words *skipped, struct error *error)
{
    struct stat status;
    *download =
        (struct download){.shown = path,
                          .skipped = skipped,
                          .is_archive = stat(path, &status) == 0 && S_ISREG(status.st_mode)};
    if (download->is_archive) {
        return open_archive(download, scratch, error);
    }
    download->folder = copy_string(path);
    return list(download, error);
}

void download_free(struct download *download)
{
    free(download->folder);
    words_free(&download->folders);
    words_free(&download->files);
    words_free(&download->faulty);
    words_free(&download->faults);
}

const char *download_fault_of(const struct download *download, const char *name)
{
    for (size_t i = 0; i < download->faulty.count; i++) {
        if (strcmp(download->faulty.items[i], name) == 0) {
            return download->faults.items[i];
        }
    }
    return NULL;
}

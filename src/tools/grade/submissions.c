#include "tools/grade/submissions.h"

#include "tools/grade/named_entries.h"
#include "tools/grade/unpack.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>

static struct submission *add_submission(struct submissions *class, struct span name)
{
    class->items = grow(class->items, &class->capacity, class->count + 1, sizeof *class->items);
    struct submission *submission = &class->items[class->count++];
    *submission = (struct submission){
        .name = copy_span(name),
        .id = copy_span(name),
        .feedback_name = format_string("%.*s.html", (int)name.length, name.bytes),
    };
    return submission;
}

static void add_upload(struct submission *submission, const struct download *download,
                       const char *entry, struct span name)
{
    char *path = format_string("%s/%s", download->folder, entry);
    const char *fault = download_fault_of(download, entry);
    WORDS_ADD(&submission->paths, path);
    words_add(&submission->names, name);
    submission->fault = fault && !submission->fault ? copy_string(fault) : submission->fault;
    free(path);
}

/* What nobody is told of would be a student with no mark. */
static void warn_of_others(const struct download *download, const struct words *others,
                           const char *is_not, const char *are_not)
{
    if (others->count == 1) {
        complain("warning: %s/%s %s, and is not graded", download->shown, others->items[0], is_not);
    } else if (others->count > 1) {
        complain("warning: %s/%s and %zu more %s, and are not graded", download->shown,
                 others->items[0], others->count - 1, are_not);
    }
}

static void take_folders(struct submissions *class, const struct download *download)
{
    for (size_t i = 0; i < download->folders.count; i++) {
        const char *name = download->folders.items[i];
        add_upload(add_submission(class, span_of(name)), download, name, span_of(""));
    }
    warn_of_others(download, &download->files, "is not a folder", "are not folders");
}

static void take_archives(struct submissions *class, const struct download *download)
{
    struct words others = {0};
    for (size_t i = 0; i < download->files.count; i++) {
        const char *name = download->files.items[i];
        const struct span stem = {name, archive_stem_length(name)};
        if (stem.length > 0) {
            add_upload(add_submission(class, stem), download, name, span_of(name));
        } else {
            WORDS_ADD(&others, name);
        }
    }
    if (class->count > 0) {
        warn_of_others(download, &others, "is not an archive", "are not archives");
    }
    words_free(&others);
}

/* Sets `lms` to the system that gave any of these names. Fails if that is not the one so far. */
static bool detect(const struct words *names, enum lms *lms, struct error *error)
{
    for (size_t i = 0; i < names->count; i++) {
        const enum lms found = lms_of_name(names->items[i]);
        if (found != LMS_NONE && *lms != LMS_NONE && found != *lms) {
            return FAIL(error, "it holds names of both %s and %s, such as '%s'; choose with --lms",
                        lms_title(*lms), lms_title(found), names->items[i]);
        }
        *lms = found != LMS_NONE ? found : *lms;
    }
    return true;
}

/* The entries from `first` to `last` are one student's, and the latest comes last. */
static void take_student(struct submissions *class, const struct download *download,
                         const struct named_entry *first, const struct named_entry *last)
{
    struct submission *submission = add_submission(class, last->parts.student);
    struct buffer name = {0};
    lms_add_feedback_name(&name, class->lms, &last->parts);
    free(submission->id);
    free(submission->feedback_name);
    submission->id = copy_span(last->parts.id);
    submission->feedback_name = copy_span(buffer_span(&name));
    buffer_free(&name);
    for (const struct named_entry *entry = first; entry <= last; entry++) {
        const bool is_earlier_attempt =
            class->lms == LMS_BLACKBOARD && !span_equals(entry->parts.version, last->parts.version);
        if (entry->parts.is_upload && !is_earlier_attempt) {
            add_upload(submission, download, entry->name, entry->parts.file);
        }
    }
    if (submission->paths.count == 0) {
        submission->fault = copy_string("no file was handed in, only text or a link");
    }
}

static bool take_students(struct submissions *class, const struct download *download,
                          struct error *error)
{
    struct named_entries entries = {0};
    const bool ok = named_entries_read(&entries, download, class->lms, error);
    if (ok) {
        class->title = entries.title ? copy_string(entries.title) : NULL;
        const struct named_entry *end = entries.items + entries.count;
        for (const struct named_entry *first = entries.items, *at = first; at < end; at++) {
            if (at + 1 == end || !span_equals(at[1].parts.id, at->parts.id)) {
                take_student(class, download, first, at);
                first = at + 1;
            }
        }
        warn_of_others(download, &entries.others, "names no student", "name no student");
    }
    named_entries_free(&entries);
    return ok;
}

static bool take_all(struct submissions *class, const struct download *download,
                     struct error *error)
{
    const bool is_of_folders = !download->is_archive && download->folders.count > 0;
    enum lms seen = LMS_NONE;
    const bool is_clear =
        detect(&download->folders, &seen, error) && detect(&download->files, &seen, error);
    if (class->lms == LMS_NONE && !is_of_folders) {
        if (!is_clear) {
            return false;
        }
        class->lms = seen;
    }
    class->is_download = class->lms != LMS_NONE || !is_of_folders;
    if (class->lms != LMS_NONE) {
        return take_students(class, download, error);
    }
    if (seen != LMS_NONE) {
        complain("warning: each folder in %s is graded as it is, though some names look like %s's; "
                 "--lms reads them",
                 download->shown, lms_title(seen));
    }
    (download->folders.count > 0 ? take_folders : take_archives)(class, download);
    return true;
}

static int compare_submissions(const void *a, const void *b)
{
    return strcmp(((const struct submission *)a)->name, ((const struct submission *)b)->name);
}

static bool sort(struct submissions *class, struct error *error)
{
    qsort(class->items, class->count, sizeof *class->items, compare_submissions);
    for (size_t i = 1; i < class->count; i++) {
        if (compare_submissions(&class->items[i - 1], &class->items[i]) == 0) {
            return FAIL(error, "it holds two submissions of '%s'", class->items[i].name);
        }
    }
    return true;
}

bool submissions_find(struct submissions *class, const char *path, enum lms lms,
                      const char *scratch, const struct words *skipped, struct error *error)
{
    struct download download;
    class->lms = lms;
    const bool ok =
        download_open(&download, path, scratch, skipped, error) &&
        ((take_all(class, &download, error) && (class->count == 0 || sort(class, error))) ||
         FAIL(error, "%s: %s", path, error->message));
    download_free(&download);
    return ok &&
           (class->count > 0 ||
            FAIL(error,
                 "no submission found in %s: each must be a folder or an archive in it, or be "
                 "named as Canvas, Moodle or Blackboard names it",
                 path));
}

bool submissions_take_one(struct submissions *class, const char *path, struct error *error)
{
    char *resolved = realpath(path, NULL);
    if (!resolved) {
        return FAIL(error, "%s: %s", path, strerror(errno));
    }
    class->is_download = true;
    struct submission *submission = add_submission(class, span_of(file_name_of(resolved)));
    WORDS_ADD(&submission->paths, resolved);
    WORDS_ADD(&submission->names, is_folder(path) ? "" : file_name_of(path));
    free(resolved);
    return true;
}

void submissions_free(struct submissions *class)
{
    for (size_t i = 0; i < class->count; i++) {
        struct submission *submission = &class->items[i];
        free(submission->name);
        free(submission->id);
        free(submission->feedback_name);
        free(submission->fault);
        words_free(&submission->paths);
        words_free(&submission->names);
    }
    free(class->items);
    free(class->title);
    *class = (struct submissions){0};
}

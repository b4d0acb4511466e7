#include "tools/grade/submissions.h"

#include "tools/grade/unpack.h"
#include "transcript/transcript.h"
#include "util/file.h"
#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>

/* The download: what --submissions names, as a folder of entries. An archive is unpacked first. */

/* A zeroed struct is empty. */
struct download {
    const char *shown; /* As the teacher named it. */
    char *folder;
    const struct words *skipped; /* The teacher's own, free of links. May be NULL. */
    bool is_archive;
    struct words folders, files; /* The names in it, sorted, but for what is skipped. */

    /* The entries that could not be unpacked: each one's name in the folder, and why, if
     * that is a fault. */
    struct words faulty, faults;
    size_t nameless; /* Those of them whose names tell no entry of the folder. */
};

static void download_free(struct download *download)
{
    free(download->folder);
    words_free(&download->folders);
    words_free(&download->files);
    words_free(&download->faulty);
    words_free(&download->faults);
}

/* What editors and file managers leave. Any other name may be a student's, even with a leading dot.
 */
static bool is_litter(const char *name)
{
    static const char *const patterns[] = {".git*",    ".hg",        ".svn",        ".vscode",
                                           ".idea",    ".directory", ".gamehost-*", ".*.sw?",
                                           ".~lock.*", "Thumbs.db",  "desktop.ini"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (fnmatch(patterns[i], name, 0) == 0) {
            return lms_of_name(name) == LMS_NONE;
        }
    }
    return is_clutter(span_of(name));
}

/* A file that could be a student's is not skipped, whichever option names it too. */
static bool is_skipped(const struct download *download, const char *path)
{
    const char *name = file_name_of(path);
    if (!is_folder(path) && (lms_of_name(name) != LMS_NONE || archive_stem_length(name) > 0)) {
        return false;
    }
    SCOPED_FREE char *resolved = download->skipped ? realpath(path, NULL) : NULL;
    const bool is_it = resolved && words_contain(download->skipped, resolved);
    return is_it || (is_transcript_name(name) && !is_folder(path));
}

static bool list_entries(struct download *download, struct error *error)
{
    SCOPED(words) names = {0};
    const bool ok = folder_list(download->folder, &names) ||
                    FAIL(error, "%s: %s", download->shown, strerror(errno));
    words_clear(&download->folders);
    words_clear(&download->files);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        SCOPED_FREE char *path = format_string("%s/%s", download->folder, name);
        if (!is_litter(name) && !is_skipped(download, path)) {
            WORDS_ADD(is_folder(path) ? &download->folders : &download->files, name);
        }
    }
    return ok;
}

static void note_fault(void *context, const char *entry, const char *cause)
{
    struct download *download = context;
    SCOPED_FREE char *fault =
        cause ? format_string("cannot unpack %s: %s", entry, cause) : copy_string("");
    WORDS_ADD(&download->faulty, strncmp(entry, "./", 2) == 0 ? entry + 2 : entry);
    WORDS_ADD(&download->faults, fault);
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
    SCOPED(download) inner = {.shown = download->shown,
                              .folder = format_string("%s/%s", download->folder, name)};
    bool ok = list_entries(&inner, error);
    if (ok &&
        (inner.folders.count > 0 || has_lms_name(&inner.files) || are_archives(&inner.files))) {
        buffer_print(prefix, "%s/", name);
        free(download->folder);
        download->folder = copy_string(inner.folder);
        ok = list_entries(download, error);
    }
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
        if (name[strspn(name, ".")] == '\0') {
            complain("warning: %s: %s", download->shown, download->faults.items[i]);
            download->nameless++;
        } else if (!is_litter(name) && !words_contain(&download->folders, name) &&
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
    struct unpacking unpacking = {.archive = download->shown,
                                  .folder = download->folder,
                                  .take_fault = note_fault,
                                  .context = download};
    if (mkdir(download->folder, S_IRWXU) != 0) {
        return FAIL(error, "cannot make a scratch folder: %s", strerror(errno));
    }
    if (unpack(&unpacking, error) != COPY_DONE) {
        return FAIL(error, "cannot unpack %s: %s", download->shown, error->message);
    }
    download->nameless = unpacking.unnamed;
    if (unpacking.unnamed > 0) {
        complain("warning: %s holds %zu name%s in broken UTF-8, left out", download->shown,
                 unpacking.unnamed, plural(unpacking.unnamed));
    }
    SCOPED(buffer) prefix = {0};
    const bool ok = list_entries(download, error) && enter_lone_folder(download, &prefix, error);
    place_faults(download, buffer_span(&prefix));
    return ok;
}

/* download_free() must follow, also after a failure. */
static bool download_open(struct download *download, const char *path, const char *scratch,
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
    return list_entries(download, error);
}

/* Why some of that entry is missing, or NULL. */
static const char *download_fault_of(const struct download *download, const char *name)
{
    for (size_t i = 0; i < download->faulty.count; i++) {
        if (download->faults.items[i][0] && strcmp(download->faulty.items[i], name) == 0) {
            return download->faults.items[i];
        }
    }
    return NULL;
}

/* The entries that a course system named, sorted by student. */

struct named_entry {
    const char *name; /* The download's. */
    struct lms_name parts;
};

/* A zeroed list_entries is empty. */
struct named_entries {
    struct named_entry *items; /* By the student's id, and then from the earliest to the latest. */
    size_t count, capacity;
    struct words others; /* The names that are not the system's. */
};

#define RECEIPT_SIZE_LIMIT MIB

/* The first line of Blackboard's receipt is "Name: Ada Lovelace (ada)". Returns the length of what
 * comes before that user name in the receipt's own name, or 0. */
static size_t read_title_length(const struct download *download, const struct named_entry *receipt)
{
    SCOPED_FREE char *path = format_string("%s/%s", download->folder, receipt->name);
    SCOPED(contents) contents = {0};
    struct error unused;
    size_t length = 0;
    if (contents_load(&contents, path, RECEIPT_SIZE_LIMIT, &unused)) {
        struct span rest = contents.bytes;
        const struct span line = span_trim(span_take(&rest, '\n'));
        const char *open = memrchr(line.bytes, '(', line.length);
        if (open && span_ends_with(line, ")")) {
            const int user_length = (int)(line.bytes + line.length - 2 - open);
            SCOPED_FREE char *end = format_string("_%.*s", user_length, open + 1);
            const struct span both = receipt->parts.id;
            length = span_ends_with(both, end) ? both.length - (size_t)user_length : 0;
        }
    }
    return length;
}

/* Blackboard's "TITLE_", where both the title and the user names may hold underscores. With no
 * receipt to tell, it is all that the names have in common. */
static struct span find_title(const struct download *download, const struct named_entries *entries)
{
    struct span common = entries->items[0].parts.id;
    for (size_t i = 0; i < entries->count; i++) {
        const struct named_entry *entry = &entries->items[i];
        const size_t length = entry->parts.is_upload ? 0 : read_title_length(download, entry);
        if (length > 0) {
            return span_slice(entry->parts.id, 0, length);
        }
        while (common.length > 0 &&
               !(span_starts_with(entry->parts.id, common) && span_ends_with(common, "_"))) {
            common.length--;
        }
    }
    return common;
}

static bool remove_title(struct submissions *class, const struct download *download,
                         struct named_entries *entries, struct error *error)
{
    const struct span title = find_title(download, entries);
    for (size_t i = 0; i < entries->count; i++) {
        struct lms_name *parts = &entries->items[i].parts;
        if (title.length == 0 || !span_starts_with(parts->id, title)) {
            return FAIL(error, "it holds more than one assignment: '%s' and '%s'",
                        entries->items[0].name, entries->items[entries->count - 1].name);
        }
        parts->student = parts->id = span_from(parts->id, title.length);
    }
    class->title = copy_span(span_slice(title, 0, title.length - 1));
    return true;
}

/* The shorter comes first, so that numbers are in order. */
static int compare_spans(struct span a, struct span b)
{
    return a.length != b.length ? (a.length > b.length) - (a.length < b.length)
                                : memcmp(a.bytes, b.bytes, a.length);
}

static int compare_entries(const void *first, const void *second)
{
    const struct named_entry *a = first;
    const struct named_entry *b = second;
    const int by_id = compare_spans(a->parts.id, b->parts.id);
    const int by_version = compare_spans(a->parts.version, b->parts.version);
    return by_id != 0 ? by_id : by_version != 0 ? by_version : strcmp(a->name, b->name);
}

static void add_names(struct named_entries *entries, const struct words *names, enum lms lms)
{
    for (size_t i = 0; i < names->count; i++) {
        struct named_entry entry = {.name = names->items[i]};
        if (lms_read_name(lms, entry.name, 0, &entry.parts)) {
            entries->items =
                grow(entries->items, &entries->capacity, entries->count + 1, sizeof entry);
            entries->items[entries->count++] = entry;
        } else {
            WORDS_ADD(&entries->others, entry.name);
        }
    }
}

static struct named_entries read_names(const struct download *download, enum lms lms)
{
    struct named_entries entries = {0};
    add_names(&entries, &download->folders, lms);
    add_names(&entries, &download->files, lms);
    uint64_t sample = 0;
    for (size_t i = 0; sample == 0 && i < entries.count; i++) {
        if (!entries.items[i].parts.is_guessed) {
            parse_whole(entries.items[i].parts.version, &sample);
        }
    }
    for (size_t i = 0; i < entries.count; i++) {
        if (entries.items[i].parts.is_guessed) {
            lms_read_name(lms, entries.items[i].name, sample, &entries.items[i].parts);
        }
    }
    return entries;
}

static void free_names(struct named_entries *entries)
{
    free(entries->items);
    words_free(&entries->others);
}

/* The class. */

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
    SCOPED_FREE char *path = format_string("%s/%s", download->folder, entry);
    const char *fault = download_fault_of(download, entry);
    WORDS_ADD(&submission->paths, path);
    words_add(&submission->names, name);
    submission->fault = fault && !submission->fault ? copy_string(fault) : submission->fault;
}

/* Each could be a student with no mark. */
static void add_stray(struct submissions *class, const struct download *download, const char *name,
                      const char *cause)
{
    complain("warning: %s/%s %s, and is not graded", download->shown, name, cause);
    class->strays++;
}

static void take_plain(struct submissions *class, const struct download *download,
                       bool takes_archives)
{
    for (size_t i = 0; i < download->folders.count; i++) {
        const char *name = download->folders.items[i];
        add_upload(add_submission(class, span_of(name)), download, name, span_of(""));
    }
    for (size_t i = 0; i < download->files.count; i++) {
        const char *name = download->files.items[i];
        const struct span stem = {name, archive_stem_length(name)};
        if (takes_archives && stem.length > 0) {
            add_upload(add_submission(class, stem), download, name, span_of(name));
            class->is_download = true;
        } else {
            add_stray(class, download, name,
                      takes_archives ? "is not an archive" : "is not a folder");
        }
    }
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

/* Canvas writes names in small letters. */
static bool has_capital(struct span name)
{
    while (name.length > 0 && !isupper((unsigned char)name.bytes[0])) {
        name = span_from(name, 1);
    }
    return name.length > 0;
}

/* Fails unless two entries with the same id are surely one student's. Canvas's form of name is so
 * loose that a class of lab_3_20231234_A.zip and its like fits it too. */
static bool check_same_student(const struct named_entry *a, const struct named_entry *b,
                               bool is_canvas_guessed, bool are_all_archives, struct error *error)
{
    if (!span_equals(a->parts.person, b->parts.person)) {
        return FAIL(error,
                    "'%s' and '%s' have the same number, but not the same name; rename one, or "
                    "give --lms=none if each entry is a student",
                    a->name, b->name);
    }
    if (is_canvas_guessed && (are_all_archives || has_capital(a->parts.person))) {
        return FAIL(error,
                    "'%s' and '%s' could be of one student or of two; give --lms=canvas for one, "
                    "or --lms=none if each entry is a student",
                    a->name, b->name);
    }
    return true;
}

/* `is_guessed` if the names told the system, and the teacher did not. */
static bool take_students(struct submissions *class, const struct download *download,
                          struct named_entries *entries, bool is_guessed, struct error *error)
{
    if (entries->count == 0) {
        return FAIL(error, "no name in it is one of %s's", lms_title(class->lms));
    }
    if (class->lms == LMS_BLACKBOARD && !remove_title(class, download, entries, error)) {
        return false;
    }
    qsort(entries->items, entries->count, sizeof *entries->items, compare_entries);
    const bool are_all_archives = are_archives(&download->files);
    const struct named_entry *end = entries->items + entries->count;
    for (const struct named_entry *first = entries->items, *at = first; at < end; at++) {
        if (at + 1 == end || !span_equals(at[1].parts.id, at->parts.id)) {
            take_student(class, download, first, at);
            first = at + 1;
        } else if (!check_same_student(at, at + 1, is_guessed && class->lms == LMS_CANVAS,
                                       are_all_archives, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < entries->others.count; i++) {
        add_stray(class, download, entries->others.items[i], "names no student");
    }
    return true;
}

/* Sets `lms` to the system that gives every one of the names, or LMS_NONE if none gives any. Fails,
 * with `lms` the first that gives some, if there is no such system. */
static bool detect_lms(const struct download *download, enum lms *lms, struct error *error)
{
    *lms = LMS_NONE;
    bool fits = false;
    for (enum lms tried = LMS_NONE + 1; !fits && tried < LMS_COUNT; tried++) {
        struct named_entries entries = read_names(download, tried);
        fits = entries.count > 0 && entries.others.count == 0;
        if (fits) {
            *lms = tried;
        } else if (entries.count > 0 && *lms == LMS_NONE) {
            *lms = tried;
            set_error(error,
                      "'%s' is named as by %s, but '%s' is not; choose with --lms, where "
                      "--lms=none makes each folder or archive a student",
                      entries.items[0].name, lms_title(tried), entries.others.items[0]);
        }
        free_names(&entries);
    }
    return fits || *lms == LMS_NONE;
}

static bool take_all(struct submissions *class, const struct download *download, enum lms given,
                     struct error *error)
{
    enum lms lms = given;
    const bool is_clear = given != LMS_UNKNOWN || detect_lms(download, &lms, error);
    const bool is_of_folders = !download->is_archive && download->folders.count > 0;
    if (given == LMS_UNKNOWN && is_of_folders && lms != LMS_NONE) {
        complain("warning: each folder in %s is graded as it is, though some names look like %s's; "
                 "--lms reads them",
                 download->shown, lms_title(lms));
        lms = LMS_NONE;
    } else if (!is_clear) {
        return false;
    }
    class->lms = lms;
    class->is_download = lms != LMS_NONE || !is_of_folders;
    class->strays = download->nameless;
    if (lms == LMS_NONE) {
        take_plain(class, download, given == LMS_NONE || download->folders.count == 0);
        return true;
    }
    struct named_entries entries = read_names(download, lms);
    const bool ok = take_students(class, download, &entries, given == LMS_UNKNOWN, error);
    free_names(&entries);
    return ok;
}

static int compare_submissions(const void *a, const void *b)
{
    return strcmp(((const struct submission *)a)->name, ((const struct submission *)b)->name);
}

static bool sort_submissions(struct submissions *class, struct error *error)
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
    bool ok = download_open(&download, path, scratch, skipped, error);
    if (ok && !take_all(class, &download, lms, error)) {
        ok = FAIL(error, "%s: %s", path, error->message);
    }
    download_free(&download);
    if (!ok) {
        return false;
    }
    if (class->count == 0) {
        return FAIL(error,
                    "no submission found in %s: each must be a folder or an archive in it, or be "
                    "named as Canvas, Moodle or Blackboard names it",
                    path);
    }
    return sort_submissions(class, error) || FAIL(error, "%s: %s", path, error->message);
}

bool submissions_take_one(struct submissions *class, const char *path, struct error *error)
{
    char *resolved = realpath(path, NULL);
    if (!resolved) {
        return FAIL(error, "%s: %s", path, strerror(errno));
    }
    class->lms = LMS_NONE;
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

/* One submission's files. */

struct upload_walk {
    const char *name;
    const struct words *skipped;
    folder_visitor *visit;
    void *context;
};

static enum walk_step visit_upload(void *context, const struct folder_entry *entry,
                                   struct error *error)
{
    const struct upload_walk *walk = context;
    const bool is_top = entry->below[0] == '\0';
    if (!is_top &&
        (is_clutter(span_of(entry->name)) || words_contain(walk->skipped, entry->path))) {
        return WALK_SKIP;
    }
    if (is_top && walk->name[0] == '\0') {
        return WALK_ON;
    }
    SCOPED_FREE char *below =
        format_string("%s%s%s", walk->name[0] ? "/" : "", walk->name, entry->below);
    struct folder_entry renamed = *entry;
    renamed.below = below;
    return walk->visit(walk->context, &renamed, error);
}

bool submission_walk(const struct submission *submission, const struct words *skipped,
                     folder_visitor *visit, void *context, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < submission->paths.count; i++) {
        struct upload_walk walk = {submission->names.items[i], skipped, visit, context};
        ok = folder_walk(submission->paths.items[i], visit_upload, &walk, error);
    }
    return ok;
}

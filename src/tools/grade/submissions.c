#include "tools/grade/submissions.h"

#include "tools/grade/unpack.h"
#include "transcript/transcript.h"
#include "util/file.h"
#include "util/text.h"

#include <fnmatch.h>

#define RECEIPT_SIZE_LIMIT MIB
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* The download: what --submissions names, as a folder of entries. An archive is unpacked first. */

struct entry {
    char *name;
    bool is_folder;
    char *fault; /* Why some of it could not be unpacked; or NULL. */

    bool is_named; /* By the course system that was last tried, which then tells the parts. */
    struct lms_name parts;
};

struct download {
    const char *shown; /* As the teacher named it. */
    char *folder;
    bool is_archive;
    struct entry *entries;
    size_t count, capacity;
    size_t folders, archives; /* How many of the entries are such. */
    size_t nameless;          /* Entries of the archive whose names tell no entry of the folder. */
};

static void download_free(struct download *download)
{
    for (size_t i = 0; i < download->count; i++) {
        free(download->entries[i].name);
        free(download->entries[i].fault);
    }
    free(download->entries);
    free(download->folder);
}

/* What editors, file managers and course systems leave. Any other name may be a student's, even
 * with a leading dot. */
static bool is_litter(const char *name)
{
    static const char *const patterns[] = {".git*",         ".hg",
                                           ".svn",          ".vscode",
                                           ".idea",         ".gamehost-*",
                                           ".editorconfig", ".clang*",
                                           ".venv",         ".cache",
                                           ".ipynb_*",      "__pycache__",
                                           ".*.sw?",        ".~lock.*",
                                           "~$*",           ".directory",
                                           ".localized",    ".Trash*",
                                           ".fseventsd",    ".Spotlight-*",
                                           ".dropbox*",     ".nfs*",
                                           "lost+found",    "$RECYCLE.BIN",
                                           "index.html",    "submission_metadata.yml"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (fnmatch(patterns[i], name, FNM_CASEFOLD) == 0) {
            return !is_lms_name(name) && archive_stem_length(name) == 0;
        }
    }
    return is_clutter(span_of(name));
}

static void add_entry(struct download *download, const char *name, bool is_folder)
{
    const struct entry entry = {copy_string(name), .is_folder = is_folder};
    APPEND(download->entries, download->count, download->capacity, entry);
    download->folders += is_folder;
    download->archives += !is_folder && archive_stem_length(name) > 0;
}

static bool list_entries(struct download *download, const struct words *skipped,
                         struct error *error)
{
    SCOPED(words) names = {0};
    if (!folder_list(download->folder, &names)) {
        return FAIL_SYSTEM(error, "%s", download->shown);
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        SCOPED_FREE char *path = format_string("%s/%s", download->folder, name);
        const bool is_test = is_transcript_name(name) && !is_lms_name(name) && !is_folder(path);
        if (!is_test && !is_litter(name) && !(skipped && words_contain(skipped, name))) {
            add_entry(download, name, is_folder(path));
        }
    }
    return true;
}

/* Whoever packs a class's folder gets an archive that holds that folder alone. Enters it and sets
 * `prefix` to it, unless it looks like one student's. */
static bool enter_lone_folder(struct download *download, struct buffer *prefix, struct error *error)
{
    if (download->count != 1 || download->folders != 1 || is_lms_name(download->entries->name)) {
        return true;
    }
    const char *name = download->entries->name;
    SCOPED(download) inner = {download->shown, format_string("%s/%s", download->folder, name),
                              .is_archive = true};
    if (!list_entries(&inner, NULL, error)) {
        return false;
    }
    bool is_class = inner.folders > 0 || inner.archives == inner.count;
    for (size_t i = 0; i < inner.count; i++) {
        is_class |= is_lms_name(inner.entries[i].name);
    }
    if (is_class) {
        buffer_print(prefix, "%s/", name);
        const struct download outer = *download;
        *download = inner;
        inner = outer;
    }
    return true;
}

/* What was left out of the archive is laid at the entry that its path starts with. A student none
 * of whose files could be unpacked is thereby still in the class. */
static void place_fault(struct download *download, const char *prefix, const char *path,
                        const char *cause)
{
    struct span rest = span_of(path);
    span_skip(&rest, "./");
    span_skip(&rest, prefix);
    SCOPED_FREE char *name = copy_span(span_take(&rest, '/'));
    if (name[strspn(name, ".")] == '\0') {
        complain("warning: %s: cannot unpack %s: %s", download->shown, path, cause);
        download->nameless++;
    } else if (!is_litter(name)) {
        size_t i = 0;
        while (i < download->count && strcmp(download->entries[i].name, name) != 0) {
            i++;
        }
        if (i == download->count) {
            add_entry(download, name, rest.length > 0);
        }
        if (cause[0] && !download->entries[i].fault) {
            download->entries[i].fault = format_string("cannot unpack %s: %s", path, cause);
        }
    }
}

static bool open_archive(struct download *download, struct error *error)
{
    if (mkdir(download->folder, S_IRWXU) != 0) {
        return FAIL_SYSTEM(error, "cannot make a scratch folder");
    }
    SCOPED(unpacking) unpacking = {0};
    struct failure failure = {0};
    if (!unpack(download->shown, download->folder, &unpacking, &failure)) {
        return FAIL(error, "cannot unpack %s: %s", download->shown, failure.cause.message);
    }
    if (unpacking.unnamed > 0) {
        complain("warning: " UNNAMED_NOTE, download->shown, unpacking.unnamed,
                 plural(unpacking.unnamed));
    }
    SCOPED(buffer) prefix = {0};
    if (!list_entries(download, NULL, error) || !enter_lone_folder(download, &prefix, error)) {
        return false;
    }
    download->nameless = unpacking.unnamed;
    for (size_t i = 0; i < unpacking.left_out.count; i++) {
        place_fault(download, buffer_string(&prefix), unpacking.left_out.items[i],
                    unpacking.causes.items[i]);
    }
    return true;
}

/* The names that a course system gave. */

/* The shorter comes first, so that numbers are in order. */
static int compare_spans(struct span a, struct span b)
{
    return a.length != b.length ? (a.length > b.length) - (a.length < b.length)
                                : memcmp(a.bytes, b.bytes, a.length);
}

/* Those that the system named come first: by student, and then from the earliest to the latest. */
static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first;
    const struct entry *b = second;
    if (a->is_named != b->is_named) {
        return b->is_named - a->is_named;
    }
    const int by_id = compare_spans(a->parts.id, b->parts.id);
    const int by_version = compare_spans(a->parts.version, b->parts.version);
    const int order = by_id != 0 ? by_id : by_version;
    return a->is_named && order != 0 ? order : strcmp(a->name, b->name);
}

/* Reads the names as this system's, and sorts the entries. Returns how many it has named. */
static size_t sort_by_student(struct download *download, enum lms lms)
{
    size_t named = 0;
    uint64_t sample = 0;
    for (size_t i = 0; i < download->count; i++) {
        struct entry *entry = &download->entries[i];
        entry->is_named = lms_read_name(lms, entry->name, 0, &entry->parts);
        named += entry->is_named;
        if (entry->is_named && !entry->parts.is_guessed && sample == 0) {
            parse_whole(entry->parts.version, &sample);
        }
    }
    for (size_t i = 0; i < download->count; i++) {
        struct entry *entry = &download->entries[i];
        if (entry->is_named && entry->parts.is_guessed) {
            lms_read_name(lms, entry->name, sample, &entry->parts);
        }
    }
    if (named > 0) {
        qsort(download->entries, download->count, sizeof *download->entries, compare_entries);
    }
    return named;
}

/* Sets `lms` to the system that gives every one of the names, or LMS_NONE if none gives any. Fails,
 * with `lms` the first that gives some, if there is no such system. */
static bool detect_lms(struct download *download, enum lms *lms, struct error *error)
{
    *lms = LMS_NONE;
    for (enum lms tried = LMS_NONE + 1; tried < LMS_COUNT; tried++) {
        const size_t named = sort_by_student(download, tried);
        if (named > 0 && named == download->count) {
            *lms = tried;
            return true;
        }
        if (named > 0 && *lms == LMS_NONE) {
            *lms = tried;
            set_error(error,
                      "'%s' is named as by %s, but '%s' is not; choose with --lms, where "
                      "--lms=none makes each folder or archive a student",
                      download->entries[0].name, lms_title(tried), download->entries[named].name);
        }
    }
    return *lms == LMS_NONE;
}

/* The first line of Blackboard's receipt is "Name: Ada Lovelace (ada)". Returns the length of what
 * comes before that user name in the receipt's own name, or 0. */
static size_t read_title_length(const struct download *download, const struct entry *receipt)
{
    SCOPED_FREE char *path = format_string("%s/%s", download->folder, receipt->name);
    SCOPED(contents) contents = {0};
    struct error unused;
    if (!contents_load(&contents, path, RECEIPT_SIZE_LIMIT, &unused)) {
        return 0;
    }
    struct span rest = contents.bytes;
    const struct span line = span_trim(span_take(&rest, '\n'));
    const char *open = memrchr(line.bytes, '(', line.length);
    if (!open || !span_ends_with(line, ")")) {
        return 0;
    }
    const int user_length = (int)(line.bytes + line.length - 2 - open);
    SCOPED_FREE char *end = format_string("_%.*s", user_length, open + 1);
    const struct span both = receipt->parts.id;
    return span_ends_with(both, end) ? both.length - (size_t)user_length : 0;
}

/* Blackboard's "TITLE_", where both the title and the user names may hold underscores. With no
 * receipt to tell, it is all that the names have in common. */
static struct span find_title(const struct download *download, size_t named)
{
    struct span common = download->entries[0].parts.id;
    for (size_t i = 0; i < named; i++) {
        const struct entry *entry = &download->entries[i];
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

static bool remove_title(struct submissions *class, struct download *download, size_t named,
                         struct error *error)
{
    const struct span title = find_title(download, named);
    for (size_t i = 0; i < named; i++) {
        struct lms_name *parts = &download->entries[i].parts;
        if (title.length == 0 || !span_starts_with(parts->id, title)) {
            return FAIL(error, "it holds more than one assignment: '%s' and '%s'",
                        download->entries[0].name,
                        download->entries[title.length > 0 ? i : named - 1].name);
        }
        parts->student = parts->id = span_from(parts->id, title.length);
    }
    class->title = copy_span(span_slice(title, 0, title.length - 1));
    return true;
}

/* Canvas's form of name is so loose that lab_3_20231234_a.zip fits it too. So archives alone pass
 * for Canvas's only if their numbers are as long as its are, and most students have one each. */
static bool may_be_plain_archives(const struct download *download)
{
    size_t repeats = 0;
    bool has_short_number = false;
    for (size_t i = 0; i < download->count; i++) {
        const struct lms_name *parts = &download->entries[i].parts;
        repeats += i > 0 && span_equals(parts->id, download->entries[i - 1].parts.id);
        has_short_number |= parts->id.length <= 2 || parts->version.length <= 2;
    }
    return download->archives + download->folders == download->count &&
           (has_short_number || download->count <= 3 * repeats);
}

/* Fails unless entries with the same id are surely one student's. */
static bool check_ids(const struct download *download, size_t named, bool is_canvas_guessed,
                      struct error *error)
{
    const bool is_unclear = is_canvas_guessed && may_be_plain_archives(download);
    for (size_t i = 1; i < named; i++) {
        const struct entry *a = &download->entries[i - 1];
        const struct entry *b = &download->entries[i];
        if (!span_equals(a->parts.id, b->parts.id)) {
            continue;
        }
        if (!span_equals(a->parts.person, b->parts.person)) {
            return FAIL(error,
                        "'%s' and '%s' have the same number, but not the same name; rename one, or "
                        "give --lms=none if each entry is a student",
                        a->name, b->name);
        }
        /* Canvas writes names in small letters. */
        const bool has_capital = strcspn(a->name, CAPITALS) < a->parts.person.length;
        if (is_unclear || (is_canvas_guessed && has_capital)) {
            return FAIL(error,
                        "'%s' and '%s' could be of one student or of two; give --lms=canvas for "
                        "one, or --lms=none if each entry is a student",
                        a->name, b->name);
        }
    }
    return true;
}

/* The class. */

static struct submission *add_submission(struct submissions *class, const struct lms_name *parts)
{
    SCOPED(buffer) shown = {0};
    add_visible(&shown, parts->student);
    class->items = grow(class->items, &class->capacity, class->count + 1, sizeof *class->items);
    class->items[class->count] = (struct submission){
        .name = copy_span(parts->student),
        .shown = copy_span(buffer_span(&shown)),
        .id = copy_span(parts->id),
        .feedback_name = lms_feedback_name(class->lms, parts),
    };
    return &class->items[class->count++];
}

/* For a student whom no course system has named. */
static struct submission *add_plain_submission(struct submissions *class, struct span name)
{
    return add_submission(class, &(struct lms_name){.student = name, .id = name});
}

static void add_upload(struct submission *submission, const struct download *download,
                       const struct entry *entry, struct span name)
{
    SCOPED_FREE char *path = format_string("%s/%s", download->folder, entry->name);
    WORDS_ADD(&submission->paths, path);
    words_add(&submission->names, name);
    if (entry->fault && !submission->fault) {
        submission->fault = copy_string(entry->fault);
    }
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
    for (size_t i = 0; i < download->count; i++) {
        const struct entry *entry = &download->entries[i];
        const struct span name = span_of(entry->name);
        const struct span stem = span_slice(name, 0, archive_stem_length(entry->name));
        if (entry->is_folder) {
            add_upload(add_plain_submission(class, name), download, entry, span_of(""));
        } else if (takes_archives && stem.length > 0) {
            add_upload(add_plain_submission(class, stem), download, entry, name);
            class->is_download = true;
        } else {
            add_stray(class, download, entry->name,
                      takes_archives ? "is not an archive" : "is not a folder");
        }
    }
}

/* The entries from `first` to `last` are one student's, and the latest comes last. */
static void take_student(struct submissions *class, const struct download *download,
                         const struct entry *first, const struct entry *last)
{
    struct submission *submission = add_submission(class, &last->parts);
    for (const struct entry *entry = first; entry <= last; entry++) {
        const bool is_earlier_attempt =
            class->lms == LMS_BLACKBOARD && !span_equals(entry->parts.version, last->parts.version);
        if (entry->parts.is_upload && !is_earlier_attempt) {
            add_upload(submission, download, entry, entry->parts.file);
        }
    }
    if (submission->paths.count == 0) {
        submission->fault = copy_string("no file was handed in, only text or a link");
    }
}

/* `is_guessed` if the names told the system, and the teacher did not. */
static bool take_students(struct submissions *class, struct download *download, bool is_guessed,
                          struct error *error)
{
    const size_t named = sort_by_student(download, class->lms);
    if (named == 0) {
        return FAIL(error, "no name in it is one of %s's", lms_title(class->lms));
    }
    if (class->lms == LMS_BLACKBOARD && !remove_title(class, download, named, error)) {
        return false;
    }
    if (!check_ids(download, named, is_guessed && class->lms == LMS_CANVAS, error)) {
        return false;
    }
    const struct entry *entries = download->entries;
    for (size_t first = 0, i = 0; i < download->count; i++) {
        if (i >= named) {
            add_stray(class, download, entries[i].name, "names no student");
        } else if (i + 1 == named || !span_equals(entries[i].parts.id, entries[i + 1].parts.id)) {
            take_student(class, download, &entries[first], &entries[i]);
            first = i + 1;
        }
    }
    return true;
}

static bool take_class(struct submissions *class, struct download *download, enum lms given,
                       struct error *error)
{
    class->lms = given;
    const bool is_clear = given != LMS_UNKNOWN || detect_lms(download, &class->lms, error);
    const bool is_of_folders = !download->is_archive && download->folders > 0;
    if (given == LMS_UNKNOWN && is_of_folders && class->lms != LMS_NONE) {
        complain("warning: each folder in %s is graded as it is, though some names look like %s's; "
                 "--lms reads them",
                 download->shown, lms_title(class->lms));
        class->lms = LMS_NONE;
    } else if (!is_clear) {
        return false;
    }
    class->is_download = class->lms != LMS_NONE || !is_of_folders;
    class->strays = download->nameless;
    if (class->lms != LMS_NONE) {
        return take_students(class, download, given == LMS_UNKNOWN, error);
    }
    take_plain(class, download, given == LMS_NONE || download->folders == 0);
    return true;
}

static int compare_submissions(const void *a, const void *b)
{
    return strcmp(((const struct submission *)a)->name, ((const struct submission *)b)->name);
}

bool submissions_find(struct submissions *class, const char *path, enum lms lms,
                      const char *scratch, const struct words *skipped, struct error *error)
{
    struct stat status;
    const bool is_archive = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    SCOPED(download) download = {
        .shown = path,
        .folder = is_archive ? format_string("%s/download", scratch) : copy_string(path),
        .is_archive = is_archive,
    };
    if (is_archive ? !open_archive(&download, error) : !list_entries(&download, skipped, error)) {
        return false;
    }
    if (!take_class(class, &download, lms, error)) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    if (class->count == 0) {
        return FAIL(error,
                    "no submission found in %s: each must be a folder or an archive in it, or be "
                    "named as Canvas, Moodle or Blackboard names it",
                    path);
    }
    qsort(class->items, class->count, sizeof *class->items, compare_submissions);
    for (size_t i = 1; i < class->count; i++) {
        if (compare_submissions(&class->items[i - 1], &class->items[i]) == 0) {
            return FAIL(error, "%s: it holds two submissions of '%s'", path, class->items[i].name);
        }
    }
    return true;
}

bool submissions_take_one(struct submissions *class, const char *path, struct error *error)
{
    SCOPED_FREE char *resolved = realpath(path, NULL);
    if (!resolved) {
        return FAIL_SYSTEM(error, "%s", path);
    }
    class->lms = LMS_NONE;
    class->is_download = true;
    struct submission *submission = add_plain_submission(class, span_of(file_name_of(resolved)));
    WORDS_ADD(&submission->paths, resolved);
    WORDS_ADD(&submission->names, is_folder(path) ? "" : file_name_of(path));
    return true;
}

void submissions_free(struct submissions *class)
{
    for (size_t i = 0; i < class->count; i++) {
        struct submission *submission = &class->items[i];
        free(submission->name);
        free(submission->shown);
        free(submission->id);
        free(submission->feedback_name);
        free(submission->fault);
        words_free(&submission->paths);
        words_free(&submission->names);
    }
    free(class->items);
    free(class->title);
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
    for (size_t i = 0; i < submission->paths.count; i++) {
        struct upload_walk walk = {submission->names.items[i], skipped, visit, context};
        if (!folder_walk(submission->paths.items[i], visit_upload, &walk, error)) {
            return false;
        }
    }
    return true;
}

#include "tools/grade/copy.h"

#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <regex.h>
#include <unistd.h>

__attribute__((format(printf, 2, 3))) static void add_note(const struct copy *copy,
                                                           const char *format, ...)
{
    SCOPED(buffer) text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(&text, format, arguments);
    va_end(arguments);
    add_visible(copy->notes, buffer_span(&text));
    buffer_add_byte(copy->notes, '\n');
}

/* What --source or one of the teacher's commands names is left as it is. */

/* Whether the three texts stand together in a command, where a path starts. If `after` is empty,
 * the path must end there too. */
static bool commands_hold(const struct grade_settings *settings, const char *before,
                          const char *name, const char *after)
{
    SCOPED_FREE char *commands =
        format_string(";%s;%s;", settings->build ? settings->build : "", settings->exec.command);
    SCOPED_FREE char *text = format_string("%s%s%s", before, name, after);
    for (const char *at = commands; (at = strstr(at + 1, text));) {
        if (strchr("/" COMMAND_SEPARATORS, at[-1]) &&
            (after[0] || strchr(COMMAND_SEPARATORS, at[strlen(text)]))) {
            return true;
        }
    }
    return false;
}

static bool is_named_file(const struct grade_settings *settings, const char *name)
{
    return words_contain(&settings->sources, name) || commands_hold(settings, "", name, "");
}

static bool is_named_folder(const struct grade_settings *settings, const char *name)
{
    /* The bare name is no sign: -o hw1 names a program, though the folder may be hw1 too. One that
     * a dot follows is a package of Python's or of Java's. */
    static const struct {
        const char *before, *after;
    } uses[] = {{"", "/"},    {"cd ", ""}, {"-C ", ""},   {"-I ", ""},  {"-I", ""},    {"-S ", ""},
                {"-cp ", ""}, {"-m ", ""}, {"find ", ""}, {"-m ", "."}, {"java ", "."}};
    bool is_named = false;
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        is_named |= commands_hold(settings, uses[i].before, name, uses[i].after);
    }
    for (size_t i = 0; i < settings->sources.count; i++) {
        is_named |= path_lies_in(settings->sources.items[i], name);
    }
    return is_named;
}

/* What students wrap their files in: archives, and a folder that stands alone. */

/* An archive in an archive is common enough. One can also hold itself. */
#define ARCHIVE_DEPTH_LIMIT 3

static bool has_type(const char *folder, const char *name, mode_t type)
{
    SCOPED_FREE char *path = format_string("%s/%s", folder, name);
    struct stat status;
    return lstat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

/* Moves the entries of `inner` to `folder`, which holds it at any depth, and removes it. Where a
 * name is taken, the outer entry stays. */
static bool lift_folder(const struct copy *copy, const char *inner, const char *folder)
{
    /* It is moved aside first, since it may hold its own name. */
    SCOPED_FREE char *aside = format_string("%s/.lifted-XXXXXX", folder);
    SCOPED(words) names = {0};
    bool ok = mkdtemp(aside) && rename(inner, aside) == 0 && folder_list(aside, &names);
    for (size_t i = 0; ok && i < names.count; i++) {
        SCOPED_FREE char *from = format_string("%s/%s", aside, names.items[i]);
        SCOPED_FREE char *to = format_string("%s/%s", folder, names.items[i]);
        struct stat unused;
        ok = lstat(to, &unused) == 0 || rename(from, to) == 0;
    }
    if (!ok || !folder_remove(aside)) {
        return FAIL_SYSTEM(&copy->failure->cause, "cannot move a folder");
    }
    return true;
}

/* Lists the folder, but for hidden entries, which are an editor's. Returns whether all that it
 * holds is one folder to enter. */
static bool holds_lone_folder(const struct copy *copy, const char *folder, struct words *names)
{
    SCOPED(words) all = {0};
    folder_list(folder, &all);
    words_clear(names);
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i][0] != '.') {
            WORDS_ADD(names, all.items[i]);
        }
    }
    return names->count == 1 && has_type(folder, names->items[0], S_IFDIR) &&
           !is_named_folder(copy->assignment->settings, names->items[0]);
}

static bool is_to_unpack(const struct copy *copy, const char *folder, const char *name)
{
    return archive_stem_length(name) > 0 && has_type(folder, name, S_IFREG) &&
           !is_named_file(copy->assignment->settings, name);
}

static bool is_wrapped(const struct copy *copy)
{
    SCOPED(words) names = {0};
    bool is_it = holds_lone_folder(copy, copy->folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        is_it |= is_to_unpack(copy, copy->folder, names.items[i]);
    }
    return is_it;
}

static bool unwrap(struct copy *copy, const char *folder, unsigned depth);

/* Its files are unwrapped apart, so that its lone folder is entered whatever lies beside it. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than ARCHIVE_DEPTH_LIMIT */
static bool replace_archive(struct copy *copy, const char *folder, const char *name, unsigned depth)
{
    struct error *cause = &copy->failure->cause;
    SCOPED_FREE char *path = format_string("%s/%s", folder, name);
    SCOPED_FREE char *inner = format_string("%s/.unpacked-XXXXXX", folder);
    if (!mkdtemp(inner)) {
        return FAIL_SYSTEM(cause, "cannot unpack %s", name);
    }
    struct unpacking unpacking = {.quota = &copy->quota};
    const bool is_unpacked = unpack(path, inner, &unpacking, copy->failure);
    if (unpacking.unnamed > 0) {
        add_note(copy, UNNAMED_NOTE, name, unpacking.unnamed, plural(unpacking.unnamed));
    }
    if (!is_unpacked) {
        folder_remove(inner);
        return FAIL(cause, "cannot unpack %s: %s", name, cause->message);
    }
    remove(path);
    if (!unwrap(copy, inner, depth + 1)) {
        folder_remove(inner);
        return false;
    }
    return lift_folder(copy, inner, folder);
}

/* NOLINTNEXTLINE(misc-no-recursion): as above */
static bool unwrap(struct copy *copy, const char *folder, unsigned depth)
{
    SCOPED(words) names = {0};
    while (holds_lone_folder(copy, folder, &names)) {
        SCOPED_FREE char *inner = format_string("%s/%s", folder, names.items[0]);
        if (!lift_folder(copy, inner, folder)) {
            return false;
        }
    }
    for (size_t i = 0; depth < ARCHIVE_DEPTH_LIMIT && i < names.count; i++) {
        const char *name = names.items[i];
        if (is_to_unpack(copy, folder, name) && !replace_archive(copy, folder, name, depth)) {
            if (!copy->failure->is_refusal || names.count == 1) {
                return false;
            }
            /* The other files may be all that the build needs. */
            add_note(copy, "%s", copy->failure->cause.message);
            copy->failure->is_refusal = false;
        }
    }
    return true;
}

/* The names that the assignment asks for. */

#define SEARCHED_SIZE_LIMIT MIB

/* What is put in a name to tell it from an earlier one: Canvas's "-1", its UUID from a ninth upload
 * on, or a browser's " (1)". It comes before both suffixes of lib.v2.c, but not before the 2 of
 * 1.2.c. This is matched without the last suffix. */
#define UUID "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
#define NUMBER_IN_NAME ".(-[0-9]+|-" UUID "| *\\([0-9]+\\))(\\.[A-Za-z][A-Za-z0-9]*)*$"

/* ".c", or "" */
static const char *suffix_of(const char *path)
{
    const char *name = file_name_of(path);
    const char *dot = strrchr(name, '.');
    return dot && dot > name ? dot : name + strlen(name);
}

/* Returns "main.c" for "main-1.c", and with `has_brackets` for "main (1).c" too. For the caller to
 * free. */
static char *without_number(const char *name, bool has_brackets)
{
    static regex_t number;
    if (number.re_nsub == 0 && regcomp(&number, NUMBER_IN_NAME, REG_EXTENDED) != 0) {
        must_have(NULL);
    }
    SCOPED_FREE char *stem = copy_span((struct span){name, (size_t)(suffix_of(name) - name)});
    regmatch_t found[2];
    if (regexec(&number, stem, COUNT_OF(found), found, 0) != 0 ||
        (!has_brackets && stem[found[1].rm_so] != '-')) {
        return copy_string(name);
    }
    return format_string("%.*s%s", (int)found[1].rm_so, name, name + found[1].rm_eo);
}

static bool move_file(const struct copy *copy, const char *name, const char *new_name)
{
    SCOPED_FREE char *from = format_string("%s/%s", copy->folder, name);
    SCOPED_FREE char *to = format_string("%s/%s", copy->folder, new_name);
    SCOPED_FREE char *parent = copy_span((struct span){to, (size_t)(file_name_of(to) - 1 - to)});
    return folder_make(parent, S_IRWXU) && rename(from, to) == 0;
}

/* As a header is by an #include, or a source by a makefile. */
static bool is_named_in(const char *path, const char *name)
{
    SCOPED(contents) contents = {0};
    struct error unused;
    return contents_load(&contents, path, SEARCHED_SIZE_LIMIT, &unused) &&
           memmem(contents.bytes.bytes, contents.bytes.length, name, strlen(name));
}

/* Whether that upload is a later one of `plain`, and nothing asks for it as it is called. */
static bool is_upload_of(const struct copy *copy, size_t index, const char *plain)
{
    const struct grade_settings *settings = copy->assignment->settings;
    const struct words *names = &copy->submission->names;
    bool has_sibling = false;
    for (size_t i = 0; i < names->count; i++) {
        if ((i > index && strcmp(names->items[i], plain) == 0) ||
            (i != index && is_named_in(copy->submission->paths.items[i], names->items[index]))) {
            return false;
        }
        SCOPED_FREE char *other = without_number(names->items[i], false);
        has_sibling |= i != index && strcmp(other, plain) == 0;
    }
    /* part-1.c and part-2.c are two files, unless part.c is there or is asked for. */
    return (!has_sibling || words_contain(names, plain) || is_named_file(settings, plain)) &&
           !is_named_file(settings, names->items[index]);
}

/* Canvas calls a second upload of main.c main-1.c. */
static void drop_upload_numbers(const struct copy *copy)
{
    const struct words *names = &copy->submission->names;
    for (size_t i = 0; i < names->count; i++) {
        SCOPED_FREE char *plain = without_number(names->items[i], false);
        if (strcmp(plain, names->items[i]) != 0 && is_upload_of(copy, i, plain)) {
            move_file(copy, names->items[i], plain);
        }
    }
}

/* How well a file fits a source that is missing. The best comes last. */
enum likeness {
    UNLIKE,
    SAME_SUFFIX,
    SAVED_AS_TEXT, /* Its name, and the ".txt" that Notepad adds. */
    SAME_NAME      /* But for case and a number. */
};

struct source_search {
    const struct words *sources;
    const char *source;
    bool is_there;
    enum likeness likeness;
    struct words *best; /* The paths in the copy that have that likeness. */
};

static bool is_alike(const char *path, const char *source)
{
    SCOPED_FREE char *plain = without_number(file_name_of(path), true);
    return span_is_any_case(span_of(file_name_of(path)), file_name_of(source)) ||
           span_is_any_case(span_of(plain), file_name_of(source));
}

static enum likeness likeness_of(const struct source_search *search, const char *path)
{
    const bool has_name = is_alike(path, search->source);
    for (size_t i = 0; i < search->sources->count; i++) {
        const char *other = search->sources->items[i];
        if (other != search->source &&
            (strcmp(path, other) == 0 || (!has_name && is_alike(path, other)))) {
            return UNLIKE;
        }
    }
    if (has_name) {
        return SAME_NAME;
    }
    SCOPED_FREE char *as_text = format_string("%s.txt", file_name_of(search->source));
    if (span_is_any_case(span_of(file_name_of(path)), as_text)) {
        return SAVED_AS_TEXT;
    }
    const char *suffix = suffix_of(search->source);
    return suffix[0] && span_is_any_case(span_of(suffix_of(path)), suffix) ? SAME_SUFFIX : UNLIKE;
}

static enum walk_step add_candidate(void *context, const struct folder_entry *entry,
                                    struct error *error)
{
    (void)error;
    struct source_search *search = context;
    if (entry->below[0] == '\0') {
        return WALK_ON;
    }
    const char *path = entry->below + 1;
    /* Nothing is moved through a link, which could lead anywhere. */
    search->is_there |= S_ISLNK(entry->status->st_mode) ? path_lies_in(search->source, path)
                                                        : strcmp(path, search->source) == 0;
    if (entry->name[0] == '.') {
        return WALK_SKIP;
    }
    const enum likeness likeness =
        S_ISREG(entry->status->st_mode) ? likeness_of(search, path) : UNLIKE;
    if (likeness > search->likeness) {
        search->likeness = likeness;
        words_clear(search->best);
    }
    if (likeness == search->likeness && likeness != UNLIKE) {
        WORDS_ADD(search->best, path);
    }
    return WALK_ON;
}

/* Refuses the submission unless it has this file, or one that can only be meant. */
static bool find_source(const struct copy *copy, const char *source)
{
    struct failure *failure = copy->failure;
    SCOPED(words) best = {0};
    struct source_search search = {&copy->assignment->settings->sources, source, .best = &best};
    if (!folder_walk(copy->folder, add_candidate, &search, &failure->cause)) {
        return false;
    }
    if (search.is_there) {
        return true;
    }
    if (best.count == 0) {
        return REFUSE(failure, "there is no %s, nor any other file that could be it", source);
    }
    const char *path = best.items[0];
    if (best.count > 1) {
        return REFUSE(failure, "there is no %s, and both %s and %s could be it", source, path,
                      best.items[1]);
    }
    if (!move_file(copy, path, source)) {
        failure->is_refusal = !is_machine_error(errno);
        return FAIL_SYSTEM(&failure->cause, "cannot take %s for %s", path, source);
    }
    add_note(copy, "%s was taken for %s, the name that the assignment asks for", path, source);
    const char *name = file_name_of(path);
    if (name == path || strchr(source, '/')) {
        return true;
    }
    /* A file that is found in a subfolder brings its neighbours, such as its headers. */
    SCOPED_FREE char *inner = format_string("%s/%.*s", copy->folder, (int)(name - path), path);
    return lift_folder(copy, inner, copy->folder);
}

/* The copy. */

static enum walk_step copy_entry(void *context, const struct folder_entry *entry,
                                 struct error *error)
{
    struct copy *copy = context;
    const uint64_t size = S_ISREG(entry->status->st_mode) ? (uint64_t)entry->status->st_size : 0;
    if (!quota_take(&copy->quota, size, 1, copy->failure)) {
        set_error(error, "cannot copy .%.200s: %s", entry->below, copy->failure->cause.message);
        return WALK_FAILED;
    }
    /* Of two uploads with one name, the later counts. */
    SCOPED_FREE char *path = format_string("%s%s", copy->folder, entry->below);
    unlink(path);
    return folder_copy_entry(entry, copy->folder, error) ? WALK_ON : WALK_FAILED;
}

bool copy_submission(struct copy *copy)
{
    const struct assignment *assignment = copy->assignment;
    if (!submission_walk(copy->submission, &assignment->own_folders, copy_entry, copy,
                         &copy->failure->cause)) {
        copy->failure->is_refusal |= errno == ENAMETOOLONG;
        return false;
    }
    if (assignment->class.lms == LMS_CANVAS) {
        drop_upload_numbers(copy);
    }
    copy->keeps_wrappers = copy->keeps_wrappers && is_wrapped(copy);
    if (!copy->keeps_wrappers && !unwrap(copy, copy->folder, 0)) {
        return false;
    }
    const struct words *sources = &assignment->settings->sources;
    for (size_t i = 0; i < sources->count; i++) {
        if (!find_source(copy, sources->items[i])) {
            return false;
        }
    }
    return true;
}

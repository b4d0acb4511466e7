#include "tools/grade/copy.h"

#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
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

static bool ends_path(char byte)
{
    return byte == '\0' || strchr(COMMAND_SEPARATORS, byte);
}

/* Whether `text` stands in the command where a path starts, and with `is_whole`, where it ends. */
static bool command_holds(const char *command, const char *text, bool is_whole)
{
    for (const char *at = command; at && (at = strstr(at, text)); at++) {
        if ((at == command || at[-1] == '/' || ends_path(at[-1])) &&
            (!is_whole || ends_path(at[strlen(text)]))) {
            return true;
        }
    }
    return false;
}

static bool commands_hold(const struct grade_settings *settings, const char *before,
                          const char *name, const char *after)
{
    SCOPED_FREE char *text = format_string("%s%s%s", before, name, after);
    const bool is_whole = after[0] == '\0';
    return command_holds(settings->build, text, is_whole) ||
           command_holds(settings->exec.command, text, is_whole);
}

static bool is_named_file(const struct grade_settings *settings, const char *name)
{
    return words_contain(&settings->sources, name) || commands_hold(settings, "", name, "");
}

static bool is_named_folder(const struct grade_settings *settings, const char *name)
{
    /* The bare name is no sign: -o hw1 names a program, though the folder may be hw1 too. */
    static const char *const takers[] = {"cd ", "-C ", "-I ", "-I", "-S ", "-cp ", "-m ", "find "};
    bool is_named = commands_hold(settings, "", name, "/");
    for (size_t i = 0; i < COUNT_OF(takers); i++) {
        is_named |= commands_hold(settings, takers[i], name, "");
    }
    /* A package of Python's or of Java's. */
    is_named |=
        commands_hold(settings, "-m ", name, ".") || commands_hold(settings, "java ", name, ".");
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
static bool lift_folder(const char *inner, const char *folder, struct error *error)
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
    ok = (ok && folder_remove(aside)) || FAIL(error, "cannot move a folder: %s", strerror(errno));
    return ok;
}

/* Hidden entries are an editor's, and do not count. */
static void list_visible(const char *folder, struct words *names)
{
    SCOPED(words) all = {0};
    words_clear(names);
    folder_list(folder, &all);
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i][0] != '.') {
            WORDS_ADD(names, all.items[i]);
        }
    }
}

static bool is_lone_folder(const struct copy *copy, const char *folder, const struct words *names)
{
    return names->count == 1 && has_type(folder, names->items[0], S_IFDIR) &&
           !is_named_folder(copy->assignment->settings, names->items[0]);
}

static bool is_to_unpack(const struct copy *copy, const char *folder, const char *name)
{
    return archive_stem_length(name) > 0 && has_type(folder, name, S_IFREG) &&
           !is_named_file(copy->assignment->settings, name);
}

bool copy_is_wrapped(const struct copy *copy)
{
    SCOPED(words) names = {0};
    list_visible(copy->folder, &names);
    bool is_it = is_lone_folder(copy, copy->folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        is_it = is_it || is_to_unpack(copy, copy->folder, names.items[i]);
    }
    return is_it;
}

/* Leaves in `names` what the folder then holds. */
static bool enter_lone_folders(const struct copy *copy, const char *folder, struct words *names,
                               struct error *error)
{
    bool ok = true;
    for (list_visible(folder, names); ok && is_lone_folder(copy, folder, names);
         list_visible(folder, names)) {
        SCOPED_FREE char *inner = format_string("%s/%s", folder, names->items[0]);
        ok = lift_folder(inner, folder, error);
    }
    return ok;
}

static enum copy_outcome unwrap(struct copy *copy, const char *folder, unsigned depth,
                                struct error *error);

/* Its files are unwrapped apart, so that its lone folder is entered whatever lies beside it. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than ARCHIVE_DEPTH_LIMIT */
static enum copy_outcome replace_archive(struct copy *copy, const char *folder, const char *name,
                                         unsigned depth, struct error *error)
{
    SCOPED_FREE char *path = format_string("%s/%s", folder, name);
    SCOPED_FREE char *inner = format_string("%s/.unpacked-XXXXXX", folder);
    struct unpacking unpacking = {path, inner, .quota = &copy->quota};
    enum copy_outcome outcome = COPY_FAILED;
    if (mkdtemp(inner)) {
        outcome = unpack(&unpacking, error);
    } else {
        set_error(error, "%s", strerror(errno));
    }
    if (unpacking.unnamed > 0) {
        add_note(copy, "%s holds %zu name%s in broken UTF-8, left out", name, unpacking.unnamed,
                 plural(unpacking.unnamed));
    }
    if (outcome == COPY_DONE) {
        remove(path);
        outcome = unwrap(copy, inner, depth + 1, error);
    } else {
        set_error(error, "cannot unpack %s: %s", name, error->message);
    }
    if (outcome != COPY_DONE) {
        folder_remove(inner);
    } else if (!lift_folder(inner, folder, error)) {
        outcome = COPY_FAILED;
    }
    return outcome;
}

/* NOLINTNEXTLINE(misc-no-recursion): as above */
static enum copy_outcome unwrap(struct copy *copy, const char *folder, unsigned depth,
                                struct error *error)
{
    SCOPED(words) names = {0};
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
            add_note(copy, "%s", error->message);
            outcome = COPY_DONE;
        }
    }
    return outcome;
}

/* The names that the assignment asks for. */

#define SEARCHED_SIZE_LIMIT MIB
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define UUID_LENGTH 37 /* With the hyphen before it. */

/* ".c", or "" */
static const char *suffix_of(const char *path)
{
    const char *name = file_name_of(path);
    const char *dot = strrchr(name, '.');
    return dot && dot > name ? dot : name + strlen(name);
}

/* Where Canvas puts a number: before all the suffixes of lib.v2.c, but not before the 2 of 1.2.c.
 */
static const char *all_suffixes_of(const char *name)
{
    const char *start = suffix_of(name);
    for (const char *dot; (dot = memrchr(name, '.', (size_t)(start - name))) && dot > name;
         start = dot) {
        if (!strchr(LETTERS, dot[1]) || dot + 1 + strspn(dot + 1, LETTERS DIGITS) != start) {
            break;
        }
    }
    return start;
}

static bool ends_in_uuid(struct span stem)
{
    static const char form[] = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    bool is_it = stem.length > UUID_LENGTH;
    for (size_t i = 0; is_it && i < UUID_LENGTH; i++) {
        is_it = strchr(form[i] == 'x' ? DIGITS "abcdef" : "-",
                       stem.bytes[stem.length - UUID_LENGTH + i]);
    }
    return is_it;
}

/* Returns "main.c" for "main-1.c" and for "main-UUID.c", which Canvas makes of a ninth upload, and
 * with `has_brackets` for "main (1).c" too. For the caller to free. */
static char *without_number(const char *name, bool has_brackets)
{
    const char *suffix = all_suffixes_of(name);
    if (ends_in_uuid((struct span){name, (size_t)(suffix - name)})) {
        return format_string("%.*s%s", (int)(suffix - UUID_LENGTH - name), name, suffix);
    }
    const bool is_bracketed = has_brackets && suffix > name && suffix[-1] == ')';
    const char *digits_end = suffix - is_bracketed;
    const char *end = digits_end;
    while (end > name && strchr(DIGITS, end[-1])) {
        end--;
    }
    if (end == digits_end || end < name + 2 || end[-1] != (is_bracketed ? '(' : '-')) {
        return copy_string(name);
    }
    const struct span stem = span_trim_end((struct span){name, (size_t)(end - 1 - name)});
    return format_string("%.*s%s", (int)stem.length, stem.bytes, suffix);
}

static bool move_file(const struct copy *copy, const char *name, const char *new_name)
{
    SCOPED_FREE char *from = format_string("%s/%s", copy->folder, name);
    SCOPED_FREE char *to = format_string("%s/%s", copy->folder, new_name);
    SCOPED_FREE char *parent = copy_span((struct span){to, (size_t)(file_name_of(to) - 1 - to)});
    return folder_make(parent, S_IRWXU) && rename(from, to) == 0;
}

/* As a header is by an #include, or a source by a makefile. */
static bool is_named_in_another(const struct copy *copy, size_t index)
{
    const struct submission *submission = copy->submission;
    const char *name = submission->names.items[index];
    SCOPED(contents) contents = {0};
    struct error unused;
    bool is_named = false;
    for (size_t i = 0; !is_named && i < submission->paths.count; i++) {
        is_named =
            i != index &&
            contents_load(&contents, submission->paths.items[i], SEARCHED_SIZE_LIMIT, &unused) &&
            memmem(contents.bytes.bytes, contents.bytes.length, name, strlen(name));
    }
    return is_named;
}

/* part-1.c and part-2.c are two files, unless part.c is there or is asked for. */
static bool is_upload_of(const struct copy *copy, size_t index, const char *plain)
{
    const struct words *names = &copy->submission->names;
    bool has_sibling = false;
    for (size_t i = 0; i < names->count; i++) {
        if (i > index && strcmp(names->items[i], plain) == 0) {
            return false;
        }
        SCOPED_FREE char *other = without_number(names->items[i], false);
        has_sibling |= i != index && strcmp(other, plain) == 0;
    }
    return (!has_sibling || words_contain(names, plain) ||
            is_named_file(copy->assignment->settings, plain)) &&
           !is_named_file(copy->assignment->settings, names->items[index]) &&
           !is_named_in_another(copy, index);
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

/* The files that could be meant for one source. Each list holds paths in the copy. */
struct candidates {
    const struct words *sources;
    const char *source;
    bool is_there;
    struct words of_kind; /* With its suffix, and not meant for another source. */
    struct words alike;   /* Of those, with its name but for case and a number. */
    struct words as_text; /* With its name and the ".txt" that Notepad adds. */
};

static bool is_alike(const char *path, const char *source)
{
    SCOPED_FREE char *plain = without_number(file_name_of(path), true);
    return span_is_any_case(span_of(file_name_of(path)), file_name_of(source)) ||
           span_is_any_case(span_of(plain), file_name_of(source));
}

static bool is_saved_as_text(const char *path, const char *source)
{
    const char *name = file_name_of(path);
    const char *suffix = suffix_of(name);
    return span_is_any_case(span_of(suffix), ".txt") &&
           span_is_any_case((struct span){name, (size_t)(suffix - name)}, file_name_of(source));
}

static bool is_meant_for_another(const struct candidates *candidates, const char *path)
{
    for (size_t i = 0; i < candidates->sources->count; i++) {
        const char *other = candidates->sources->items[i];
        if (other != candidates->source &&
            (strcmp(path, other) == 0 ||
             (is_alike(path, other) && !is_alike(path, candidates->source)))) {
            return true;
        }
    }
    return false;
}

static enum walk_step add_candidate(void *context, const struct folder_entry *entry,
                                    struct error *error)
{
    (void)error;
    struct candidates *candidates = context;
    if (entry->below[0] == '\0') {
        return WALK_ON;
    }
    const char *path = entry->below + 1;
    /* Nothing is moved through a link, which could lead anywhere. */
    candidates->is_there |= S_ISLNK(entry->status->st_mode) ? path_lies_in(candidates->source, path)
                                                            : strcmp(path, candidates->source) == 0;
    if (entry->name[0] == '.') {
        return WALK_SKIP;
    }
    const char *suffix = suffix_of(candidates->source);
    if (S_ISREG(entry->status->st_mode) && !is_meant_for_another(candidates, path)) {
        if (suffix[0] && span_is_any_case(span_of(suffix_of(path)), suffix)) {
            WORDS_ADD(&candidates->of_kind, path);
        }
        if (is_alike(path, candidates->source)) {
            WORDS_ADD(&candidates->alike, path);
        }
        if (is_saved_as_text(path, candidates->source)) {
            WORDS_ADD(&candidates->as_text, path);
        }
    }
    return WALK_ON;
}

/* A file that is found in a subfolder brings its neighbours, such as its headers. */
static enum copy_outcome take_for_source(const struct copy *copy, const char *path,
                                         const char *source, struct error *error)
{
    const char *name = file_name_of(path);
    if (!move_file(copy, path, source)) {
        const int cause = errno;
        set_error(error, "cannot take %s for %s: %s", path, source, strerror(cause));
        return blame_for(cause);
    }
    add_note(copy, "%s was taken for %s, the name that the assignment asks for", path, source);
    SCOPED_FREE char *inner = format_string("%s/%.*s", copy->folder, (int)(name - path), path);
    const bool ok = name == path || strchr(source, '/') || lift_folder(inner, copy->folder, error);
    return ok ? COPY_DONE : COPY_FAILED;
}

/* Refuses the submission unless it has this file, or one that can only be meant. */
static enum copy_outcome find_source(const struct copy *copy, const char *source,
                                     struct error *error)
{
    struct candidates found = {.sources = &copy->assignment->settings->sources, .source = source};
    enum copy_outcome outcome =
        folder_walk(copy->folder, add_candidate, &found, error) ? COPY_DONE : COPY_FAILED;
    const struct words *best = found.alike.count > 0     ? &found.alike
                               : found.as_text.count > 0 ? &found.as_text
                                                         : &found.of_kind;
    if (outcome == COPY_DONE && !found.is_there) {
        if (best->count == 0) {
            set_error(error, "there is no %s, nor any other file that could be it", source);
        } else if (best->count > 1) {
            set_error(error, "there is no %s, and both %s and %s could be it", source,
                      best->items[0], best->items[1]);
        }
        outcome =
            best->count == 1 ? take_for_source(copy, best->items[0], source, error) : COPY_REFUSED;
    }
    words_free(&found.of_kind);
    words_free(&found.alike);
    words_free(&found.as_text);
    return outcome;
}

/* The copy. */

static enum walk_step copy_entry(void *context, const struct folder_entry *entry,
                                 struct error *error)
{
    struct copy *copy = context;
    const uint64_t size = S_ISREG(entry->status->st_mode) ? (uint64_t)entry->status->st_size : 0;
    if (!quota_take(&copy->quota, size, 1, error)) {
        set_error(error, "cannot copy .%.200s: %s", entry->below, error->message);
        errno = E2BIG; /* EFBIG would be a limit of this machine's. */
        return WALK_FAILED;
    }
    /* Of two uploads with one name, the later counts. */
    SCOPED_FREE char *path = format_string("%s%s", copy->folder, entry->below);
    unlink(path);
    return folder_copy_entry(entry, copy->folder, error) ? WALK_ON : WALK_FAILED;
}

enum copy_outcome copy_submission(struct copy *copy, struct error *error)
{
    const struct assignment *assignment = copy->assignment;
    if (!submission_walk(copy->submission, &assignment->own_folders, copy_entry, copy, error)) {
        return errno == E2BIG || errno == ENAMETOOLONG ? COPY_REFUSED : COPY_FAILED;
    }
    if (assignment->class.lms == LMS_CANVAS) {
        drop_upload_numbers(copy);
    }
    enum copy_outcome outcome =
        copy->keeps_wrappers ? COPY_DONE : unwrap(copy, copy->folder, 0, error);
    const struct words *sources = &assignment->settings->sources;
    for (size_t i = 0; outcome == COPY_DONE && i < sources->count; i++) {
        outcome = find_source(copy, sources->items[i], error);
    }
    return outcome;
}

#include "tools/grade/sources.h"

#include "tools/grade/tidy.h"
#include "util/file.h"
#include "util/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define SEARCHED_SIZE_LIMIT MIB
#define DIGITS "0123456789"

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
    const char *suffix = suffix_of(name);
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

static bool move(const struct copy *copy, const char *name, const char *new_name)
{
    char *from = format_string("%s/%s", copy->folder, name);
    char *to = format_string("%s/%s", copy->folder, new_name);
    char *parent = copy_span((struct span){to, (size_t)(file_name_of(to) - 1 - to)});
    const bool ok = folder_make(parent, S_IRWXU) && rename(from, to) == 0;
    free(parent);
    free(to);
    free(from);
    return ok;
}

/* As a header is by an #include, or a source by a makefile. */
static bool is_named_in_another(const struct copy *copy, size_t index)
{
    const struct submission *submission = copy->submission;
    const char *name = submission->names.items[index];
    struct contents contents = {0};
    struct error unused;
    bool is_named = false;
    for (size_t i = 0; !is_named && i < submission->paths.count; i++) {
        is_named =
            i != index &&
            contents_load(&contents, submission->paths.items[i], SEARCHED_SIZE_LIMIT, &unused) &&
            memmem(contents.bytes.bytes, contents.bytes.length, name, strlen(name));
    }
    contents_free(&contents);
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
        char *other = without_number(names->items[i], false);
        has_sibling |= i != index && strcmp(other, plain) == 0;
        free(other);
    }
    return (!has_sibling || words_contain(names, plain) ||
            settings_name_file(copy->settings, plain)) &&
           !settings_name_file(copy->settings, names->items[index]) &&
           !is_named_in_another(copy, index);
}

void sources_drop_upload_numbers(const struct copy *copy)
{
    const struct words *names = &copy->submission->names;
    for (size_t i = 0; i < names->count; i++) {
        char *plain = without_number(names->items[i], false);
        if (strcmp(plain, names->items[i]) != 0 && is_upload_of(copy, i, plain)) {
            move(copy, names->items[i], plain);
        }
        free(plain);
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
    char *plain = without_number(file_name_of(path), true);
    const bool is_it = span_is_any_case(span_of(file_name_of(path)), file_name_of(source)) ||
                       span_is_any_case(span_of(plain), file_name_of(source));
    free(plain);
    return is_it;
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

static enum walk_step consider(void *context, const struct folder_entry *entry, struct error *error)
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
static enum copy_outcome take(const struct copy *copy, const char *path, const char *source,
                              struct error *error)
{
    const char *name = file_name_of(path);
    if (!move(copy, path, source)) {
        set_error(error, "cannot take %s for %s: %s", path, source, strerror(errno));
        return COPY_REFUSED;
    }
    copy_add_note(copy, "%s was taken for %s, the name that the assignment asks for", path, source);
    char *inner = format_string("%s/%.*s", copy->folder, (int)(name - path), path);
    const bool ok = name == path || strchr(source, '/') || lift_folder(inner, copy->folder, error);
    free(inner);
    return ok ? COPY_DONE : COPY_FAILED;
}

static enum copy_outcome find_source(const struct copy *copy, const char *source,
                                     struct error *error)
{
    struct candidates found = {.sources = &copy->settings->sources, .source = source};
    enum copy_outcome outcome =
        folder_walk(copy->folder, consider, &found, error) ? COPY_DONE : COPY_FAILED;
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
        outcome = best->count == 1 ? take(copy, best->items[0], source, error) : COPY_REFUSED;
    }
    words_free(&found.of_kind);
    words_free(&found.alike);
    words_free(&found.as_text);
    return outcome;
}

enum copy_outcome sources_find(const struct copy *copy, struct error *error)
{
    const struct words *sources = &copy->settings->sources;
    enum copy_outcome outcome = COPY_DONE;
    for (size_t i = 0; outcome == COPY_DONE && i < sources->count; i++) {
        outcome = find_source(copy, sources->items[i], error);
    }
    return outcome;
}

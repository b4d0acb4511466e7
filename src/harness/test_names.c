#include "harness/test_names.h"

#include "transcript/transcript.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/memory.h"

#include <stdlib.h>

enum pair_role {
    ROLE_NONE,
    ROLE_INPUT,
    ROLE_OUTPUT,
    ROLE_ARGUMENTS
};

struct pair_name {
    enum pair_role role;
    bool is_numbered;
    struct span stem; /* NAME or N. */
    size_t rank;      /* Of two files for one role, that of the lower rank is used. */
};

static bool take_suffix(struct span *name, const char *suffix)
{
    const size_t length = strlen(suffix);
    const bool has_it =
        name->length >= length && span_is_any_case(span_from(*name, name->length - length), suffix);
    name->length -= has_it ? length : 0;
    return has_it;
}

/* Takes the word before the N of "input7", "input_07" or "input1-2". */
static bool take_word_before_number(struct span *name, const char *word)
{
    const size_t length = strlen(word);
    const bool has_it = name->length >= length &&
                        span_is_any_case(span_slice(*name, 0, length), word) &&
                        length + strspn(name->bytes + length, "0123456789_-") == name->length;
    *name = span_from(*name, has_it ? length : 0);
    return has_it;
}

static struct pair_name parse_name(const char *path)
{
    static const struct {
        const char *suffix;
        enum pair_role role;
    } suffixes[] = {
        {".in", ROLE_INPUT},        {".out", ROLE_OUTPUT},     {".ans", ROLE_OUTPUT},
        {".expected", ROLE_OUTPUT}, {".args", ROLE_ARGUMENTS},
    };
    struct span name = span_of(file_name_of(path));
    const bool is_text = take_suffix(&name, ".txt");
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (take_suffix(&name, suffixes[i].suffix)) {
            const bool is_usual = span_ends_with(span_of(path), suffixes[i].suffix);
            return (struct pair_name){suffixes[i].role, false, name, 2 * i + !is_usual};
        }
    }
    const enum pair_role role = !is_text                                   ? ROLE_NONE
                                : take_word_before_number(&name, "input")  ? ROLE_INPUT
                                : take_word_before_number(&name, "output") ? ROLE_OUTPUT
                                                                           : ROLE_NONE;
    return (struct pair_name){role, true, name, 0};
}

bool is_transcript_name(const char *path)
{
    struct span name = span_of(path);
    if (span_ends_with(name, TRANSCRIPT_SUFFIX)) {
        return true;
    }
    take_suffix(&name, ".txt");
    return take_suffix(&name, TRANSCRIPT_SUFFIX);
}

bool is_pair_name(const char *path)
{
    return parse_name(path).role != ROLE_NONE;
}

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

/* Any order will do in which the files of a group stand together. */
static int compare_stems(struct pair_name a, struct pair_name b)
{
    if (a.is_numbered != b.is_numbered) {
        return a.is_numbered - b.is_numbered;
    }
    return a.stem.length != b.stem.length ? compare_sizes(a.stem.length, b.stem.length)
                                          : memcmp(a.stem.bytes, b.stem.bytes, a.stem.length);
}

static int compare_paths(const void *a, const void *b)
{
    const char *left_path = *(const char *const *)a;
    const char *right_path = *(const char *const *)b;
    const struct pair_name left = parse_name(left_path);
    const struct pair_name right = parse_name(right_path);
    const int by_stem = compare_stems(left, right);
    return by_stem != 0              ? by_stem
           : left.rank != right.rank ? compare_sizes(left.rank, right.rank)
                                     : strcmp(left_path, right_path);
}

static void add_to_group(struct pair_group *group, const char *path, struct pair_name name)
{
    const char **part = name.role == ROLE_INPUT    ? &group->input
                        : name.role == ROLE_OUTPUT ? &group->output
                                                   : &group->arguments;
    *(*part ? &group->unused : part) = path;
    group->is_numbered = name.is_numbered;
}

void pair_groups_make(struct pair_groups *groups)
{
    const struct words *paths = &groups->paths;
    if (paths->count > 0) {
        qsort(paths->items, paths->count, sizeof *paths->items, compare_paths);
    }
    groups->items = allocate(paths->count + 1, sizeof *groups->items);
    for (size_t i = 0; i < paths->count; i++) {
        const struct pair_name name = parse_name(paths->items[i]);
        groups->count += i == 0 || compare_stems(name, parse_name(paths->items[i - 1])) != 0;
        add_to_group(&groups->items[groups->count - 1], paths->items[i], name);
    }
}

const char *pair_group_path(const struct pair_group *group)
{
    return group->input ? group->input : group->arguments ? group->arguments : group->output;
}

static int compare_with_group(const void *path, const void *group)
{
    return compare_stems(parse_name(path), parse_name(pair_group_path(group)));
}

/* `folder` ends in a slash, or is empty. */
static struct pair_groups read_folder(struct span folder)
{
    struct pair_groups groups = {.folder = copy_span(folder)};
    struct words names = {0};
    folder_list(folder.length > 0 ? groups.folder : ".", &names);
    for (size_t i = 0; i < names.count; i++) {
        char *path = format_string("%s%s", groups.folder, names.items[i]);
        if (names.items[i][0] != '.' && is_pair_name(path) && !is_folder(path)) {
            WORDS_ADD(&groups.paths, path);
        }
        free(path);
    }
    words_free(&names);
    pair_groups_make(&groups);
    return groups;
}

static struct pair_group *find_in(struct span folder, const char *path, struct pair_groups *groups)
{
    if (!groups->folder || !span_is(folder, groups->folder)) {
        struct pair_groups old = *groups;
        *groups = read_folder(folder);
        pair_groups_free(&old);
    }
    return bsearch(path, groups->items, groups->count, sizeof *groups->items, compare_with_group);
}

static struct span folder_of(const char *path)
{
    return (struct span){path, (size_t)(file_name_of(path) - path)};
}

struct pair_group *pair_group_of(const char *path, struct pair_groups *groups)
{
    return find_in(folder_of(path), path, groups);
}

/* "tests/output/" for a file of input in "tests/input/", and the other way round. For the caller to
 * free; or NULL. */
static char *other_folder_of(const char *path, bool is_output)
{
    static const char *const names[][2] = {
        {"input/", "output/"}, {"inputs/", "outputs/"}, {"in/", "out/"}};
    const struct span folder = folder_of(path);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (span_ends_with(folder, names[i][is_output])) {
            const int start = (int)(folder.length - strlen(names[i][is_output]));
            if (start == 0 || path[start - 1] == '/') {
                return format_string("%.*s%s", start, path, names[i][!is_output]);
            }
        }
    }
    return NULL;
}

static const struct pair_group *find_other_half(const char *path, bool is_output,
                                                struct pair_groups *others)
{
    char *folder = other_folder_of(path, is_output);
    const struct pair_group *other = folder ? find_in(span_of(folder), path, others) : NULL;
    free(folder);
    return other;
}

void pair_group_complete(struct pair_group *group, struct pair_groups *others)
{
    const char *start = group->input ? group->input : group->arguments;
    if (start && !group->output) {
        const struct pair_group *other = find_other_half(start, false, others);
        group->output = other && !other->input && !other->arguments ? other->output : NULL;
    } else if (!start && group->output) {
        const struct pair_group *other = find_other_half(group->output, true, others);
        group->has_input_elsewhere = other && !other->output;
    }
}

char *pair_group_usual_output(const struct pair_group *group)
{
    const char *path = pair_group_path(group);
    const struct span stem = parse_name(path).stem;
    return format_string(group->is_numbered ? "%.*soutput%.*s.txt" : "%.*s%.*s.out",
                         (int)(file_name_of(path) - path), path, (int)stem.length, stem.bytes);
}

void pair_groups_free(struct pair_groups *groups)
{
    words_free(&groups->paths);
    free(groups->items);
    free(groups->folder);
    *groups = (struct pair_groups){0};
}

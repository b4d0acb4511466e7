#include "util/file_set.h"

#include "util/text.h"

#include <limits.h>

static bool check_part(struct span part, struct span name, struct error *error)
{
    if (part.length == 0 || span_is(part, ".") || span_is(part, "..")) {
        return FAIL(error,
                    "'%.*s' is no plain path inside the program's folder; write it like best.txt "
                    "or data/best.txt, with no '..'",
                    SPAN_SHOWN(name));
    }
    return part.length <= NAME_MAX ||
           FAIL(error, "a file's name has at most %d bytes between slashes", NAME_MAX);
}

static bool check_name(struct span name, struct error *error)
{
    if (name.length == 0 || name.length >= PATH_MAX) {
        return FAIL(error, "a file's name has 1 to %d bytes", PATH_MAX - 1);
    }
    if (!is_plain_name(name)) {
        return FAIL(error, "the name '%.*s' has a control character, or white space at an end",
                    SPAN_SHOWN(name));
    }
    struct span rest = name;
    for (struct span part; span_cut(&rest, '/', &part);) {
        if (!check_part(part, name, error)) {
            return false;
        }
    }
    return check_part(rest, name, error);
}

static bool is_folder_of(struct span folder, struct span path)
{
    return path.length > folder.length && span_starts_with(path, folder) &&
           path.bytes[folder.length] == '/';
}

static bool check_is_free(const struct file_set *set, struct span name, struct error *error)
{
    for (size_t i = 0; i < set->count; i++) {
        const struct span other = span_of(set->files[i].name);
        if (span_equals(name, other)) {
            return FAIL(error, "the file '%.*s' is named twice", SPAN_SHOWN(name));
        }
        if (is_folder_of(name, other) || is_folder_of(other, name)) {
            return FAIL(error, "'%.*s' and '%.*s' cannot both be files", SPAN_SHOWN(other),
                        SPAN_SHOWN(name));
        }
    }
    return set->count < FILE_SET_LIMIT ||
           FAIL(error, "there are more files than the limit of %d", FILE_SET_LIMIT);
}

bool file_set_add(struct file_set *set, struct span name, struct span bytes, struct error *error)
{
    while (span_skip(&name, "./")) {
    }
    if (!check_name(name, error) || !check_is_free(set, name, error)) {
        return false;
    }
    struct named_file file = {.name = copy_span(name)};
    buffer_add(&file.bytes, bytes);
    APPEND(set->files, set->count, set->capacity, file);
    return true;
}

const struct named_file *file_set_find(const struct file_set *set, const char *name)
{
    for (size_t i = 0; i < set->count; i++) {
        if (strcmp(set->files[i].name, name) == 0) {
            return &set->files[i];
        }
    }
    return NULL;
}

void file_set_copy(struct file_set *set, const struct file_set *original)
{
    file_set_free(set);
    struct error never;
    for (size_t i = 0; i < original->count; i++) {
        const struct named_file *file = &original->files[i];
        file_set_add(set, span_of(file->name), buffer_span(&file->bytes), &never);
    }
}

void file_set_free(struct file_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        free(set->files[i].name);
        buffer_free(&set->files[i].bytes);
    }
    free(set->files);
    *set = (struct file_set){0};
}

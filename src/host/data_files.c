#include "host/data_files.h"

#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <unistd.h>

void data_files_allow_reading(struct data_files *files, const char *plugin_path)
{
    free(files->plugin_folder);
    files->plugin_folder =
        copy_span((struct span){plugin_path, (size_t)(file_name_of(plugin_path) - plugin_path)});
}

static const char *find_text(struct file_set *copies, const char *path)
{
    const struct named_file *copy = file_set_find(copies, file_name_of(path));
    return copy ? buffer_string(&copies->files[copy - copies->files].bytes) : NULL;
}

static bool add_copy(struct file_set *copies, const char *path, struct span bytes,
                     struct error *error)
{
    size_t total = bytes.length;
    for (size_t i = 0; i < copies->count; i++) {
        total += copies->files[i].bytes.length;
    }
    if (copies->count >= DATA_FILE_LIMIT || total > DATA_SIZE_LIMIT) {
        return FAIL(error, "a game may read %d files, of %s in all", DATA_FILE_LIMIT,
                    format_size(DATA_SIZE_LIMIT).text);
    }
    if (memchr(bytes.bytes, '\0', bytes.length)) {
        return FAIL(error, "not a text file in UTF-8");
    }
    struct buffer text = {0};
    add_with_lf(&text, without_byte_order_mark(bytes));
    const bool ok = file_set_add(copies, span_of(file_name_of(path)), buffer_span(&text), error);
    buffer_free(&text);
    return ok;
}

static bool load(struct data_files *files, const char *path, struct error *error)
{
    const bool is_beside_plugin = path[0] != '/' && access(path, F_OK) != 0;
    char *found = format_string("%s%s", is_beside_plugin ? files->plugin_folder : "", path);
    struct contents contents = {0};
    const bool ok = contents_load(&contents, found, DATA_SIZE_LIMIT, error) &&
                    add_copy(&files->copies, path, contents.bytes, error);
    if (!ok) {
        words_add(&files->missing, span_of(path));
    }
    contents_free(&contents);
    free(found);
    return ok;
}

/* A path that failed stays failed, as it will in a replay. */
static bool fetch(struct data_files *files, const char *path, struct error *error)
{
    if (!files->plugin_folder) {
        return FAIL(error, "the transcript holds no copy of it");
    }
    return words_contain(&files->missing, path) ? FAIL(error, "it could not be read before")
                                                : load(files, path, error);
}

const char *data_files_read(struct data_files *files, const char *path, struct error *error)
{
    if (find_text(&files->copies, path) || fetch(files, path, error)) {
        return find_text(&files->copies, path);
    }
    set_error(error, "%s: %s", path, error->message);
    return NULL;
}

void data_files_free(struct data_files *files)
{
    file_set_free(&files->copies);
    words_free(&files->missing);
    free(files->plugin_folder);
    files->plugin_folder = NULL;
}

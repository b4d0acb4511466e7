#include "harness/file_list.h"

#include "transcript/pair.h"
#include "util/memory.h"

#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct identity {
    dev_t device;
    ino_t inode;
};

/* A search below one folder. Links are followed, but no folder is entered twice. */
struct search {
    struct file_list *list;
    bool takes_lone_input;
    struct words folders; /* Those found so far; each is read in turn. */
    void *entered; /* A tsearch() tree of identities: there may be a folder for every file. */
    struct buffer path;
};

static void add_path(struct file_list *list, struct span path)
{
    list->starts = grow(list->starts, &list->capacity, list->count + 1, sizeof *list->starts);
    list->starts[list->count++] = list->paths.length;
    buffer_add(&list->paths, path);
    buffer_add_byte(&list->paths, '\0');
}

static int compare_paths(const void *a, const void *b, void *paths)
{
    return strcmp((const char *)paths + *(const size_t *)a,
                  (const char *)paths + *(const size_t *)b);
}

static void sort_from(struct file_list *list, size_t first)
{
    if (list->count > first) {
        qsort_r(list->starts + first, list->count - first, sizeof *list->starts, compare_paths,
                list->paths.bytes);
    }
}

static bool has_sibling(const char *path, const char *suffix)
{
    char *sibling = pair_path(path, suffix);
    const bool exists = access(sibling, F_OK) == 0;
    free(sibling);
    return exists;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int compare_identities(const void *a, const void *b)
{
    const struct identity *left = a;
    const struct identity *right = b;
    if (left->device != right->device) {
        return left->device < right->device ? -1 : 1;
    }
    return (left->inode > right->inode) - (left->inode < right->inode);
}

static bool is_first_visit(struct search *search, DIR *folder)
{
    struct stat status;
    if (fstat(dirfd(folder), &status) != 0) {
        return true;
    }
    struct identity *identity = allocate(1, sizeof *identity);
    *identity = (struct identity){status.st_dev, status.st_ino};
    void *const *kept = must_have(tsearch(identity, &search->entered, compare_identities));
    const bool is_new = *kept == identity;
    if (!is_new) {
        free(identity);
    }
    return is_new;
}

static void consider(struct search *search, unsigned char type, struct words *subfolders)
{
    const char *text = buffer_string(&search->path);
    const struct span path = buffer_span(&search->path);
    if (type == DT_DIR || ((type == DT_LNK || type == DT_UNKNOWN) && is_folder(text))) {
        words_add(subfolders, path);
    } else if (span_ends_with(path, TRANSCRIPT_SUFFIX) ||
               (span_ends_with(path, PAIR_INPUT_SUFFIX) &&
                (search->takes_lone_input || has_sibling(text, PAIR_OUTPUT_SUFFIX)))) {
        add_path(search->list, path);
    }
}

/* False if the folder could not be read to its end. */
static bool read_entries(struct search *search, DIR *folder, const char *path)
{
    struct words subfolders = {0};
    buffer_set(&search->path, span_of(path));
    buffer_add_text(&search->path, span_ends_with(span_of(path), "/") ? "" : "/");
    const size_t prefix = search->path.length;
    for (const struct dirent *entry; (errno = 0, entry = readdir(folder));) {
        /* Hidden names are editors' locks, version control and the like. */
        if (entry->d_name[0] != '.') {
            search->path.length = prefix;
            buffer_add_text(&search->path, entry->d_name);
            consider(search, entry->d_type, &subfolders);
        }
    }
    const bool ok = errno == 0;
    /* Sorted, so that a folder with two names is always entered by the same one. */
    words_sort(&subfolders);
    words_add_all(&search->folders, &subfolders);
    words_free(&subfolders);
    return ok;
}

static void add_folder(struct file_list *list, const char *root, bool takes_lone_input)
{
    struct search search = {.list = list, .takes_lone_input = takes_lone_input};
    const size_t first = list->count;
    words_add(&search.folders, span_of(root));
    for (size_t i = 0; i < search.folders.count; i++) {
        const char *path = search.folders.items[i];
        DIR *folder = opendir(path);
        if (!folder || (is_first_visit(&search, folder) && !read_entries(&search, folder, path))) {
            add_path(list, span_of(path));
        }
        if (folder) {
            closedir(folder);
        }
    }
    sort_from(list, first);
    words_free(&search.folders);
    buffer_free(&search.path);
    tdestroy(search.entered, free);
}

/* A shell's "folder/x*" names each file of a pair; the pair is still checked once. */
static void add_file(struct file_list *list, const char *path)
{
    const bool is_part = (span_ends_with(span_of(path), PAIR_OUTPUT_SUFFIX) ||
                          span_ends_with(span_of(path), PAIR_ARGUMENTS_SUFFIX)) &&
                         has_sibling(path, PAIR_INPUT_SUFFIX);
    char *name = is_part ? pair_path(path, PAIR_INPUT_SUFFIX) : copy_string(path);
    if (list->count == 0 || strcmp(file_list_path(list, list->count - 1), name) != 0) {
        add_path(list, span_of(name));
    }
    free(name);
}

void file_list_add(struct file_list *list, const char *path, bool takes_lone_input)
{
    if (is_folder(path)) {
        add_folder(list, path, takes_lone_input);
    } else {
        add_file(list, path);
    }
}

size_t shard_start(struct shard shard, size_t total)
{
    /* Rounded up, so that the first shard is never empty. */
    return ((shard.index - 1) * total + shard.count - 1) / shard.count;
}

void file_list_keep_shard(struct file_list *list, struct shard shard)
{
    sort_from(list, 0);
    const size_t start = shard_start(shard, list->count);
    list->count = shard_start((struct shard){shard.index + 1, shard.count}, list->count) - start;
    if (list->count > 0) {
        memmove(list->starts, list->starts + start, list->count * sizeof *list->starts);
    }
}

void file_list_free(struct file_list *list)
{
    buffer_free(&list->paths);
    free(list->starts);
    *list = (struct file_list){0};
}

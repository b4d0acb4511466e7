#include "harness/file_list.h"

#include "harness/test_names.h"
#include "util/folder.h"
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
    struct pair_groups others; /* For pair_group_complete(). */
};

static void add_string(struct file_list *list, const char *text)
{
    buffer_add_text(&list->paths, text ? text : "");
    buffer_add_byte(&list->paths, '\0');
}

/* Each path is followed by that of the output, which is empty but for a pair, and then by that of a
 * pair's arguments. */
static void add_path(struct file_list *list, const char *path, const char *output)
{
    list->starts = grow(list->starts, &list->capacity, list->count + 1, sizeof *list->starts);
    list->starts[list->count++] = list->paths.length;
    add_string(list, path);
    add_string(list, output);
}

void file_list_add_transcript(struct file_list *list, const char *path)
{
    add_path(list, path, NULL);
}

static void add_pair(struct file_list *list, struct pair_group *group)
{
    if (group->unused) {
        complain("warning: %s is not used, since its test has another such file", group->unused);
    }
    char *usual = pair_group_usual_output(group);
    add_path(list, pair_group_path(group), group->output ? group->output : usual);
    add_string(list, group->arguments);
    group->is_taken = true;
    free(usual);
}

bool file_list_pair(const struct file_list *list, size_t index, struct pair_files *pair)
{
    const char *path = file_list_path(list, index);
    const char *output = path + strlen(path) + 1;
    if (!output[0]) {
        return false;
    }
    const char *arguments = output + strlen(output) + 1;
    *pair = (struct pair_files){strcmp(path, arguments) != 0 ? path : NULL,
                                arguments[0] ? arguments : NULL, output};
    return true;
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

/* What could be a program's data, such as input.txt, is a test only if it is named. */
static void consider_pair(struct search *search, struct pair_group *group)
{
    pair_group_complete(group, &search->others);
    const char *path = pair_group_path(group);
    const bool has_number = !group->is_numbered || strpbrk(file_name_of(path), "0123456789");
    const bool may_be_lone = group->input && !group->is_numbered && search->takes_lone_input;
    if (path == group->output) {
        if (!group->has_input_elsewhere && strcmp(file_name_of(path), "a.out") != 0) {
            complain("warning: %s is skipped: no file of input goes with it", path);
        }
    } else if (!group->output && !may_be_lone) {
        complain("warning: %s is skipped: no file of expected output goes with it", path);
    } else if (!has_number) {
        complain("warning: %s is skipped: it has no number, so it is a test only if you name it",
                 path);
    } else {
        add_pair(search->list, group);
    }
}

/* What one folder holds, but for its hidden names: editors' locks, version control and the like. */
struct listing {
    struct words folders;
    struct pair_groups pairs;
    struct file_list *transcripts;
};

/* `prefix` is put before each name. False if the folder could not be read to its end. */
static bool read_listing(struct listing *listing, DIR *folder, const char *prefix)
{
    struct buffer path = {0};
    buffer_add_text(&path, prefix);
    const size_t prefix_length = path.length;
    for (const struct dirent *entry; (errno = 0, entry = readdir(folder));) {
        if (entry->d_name[0] == '.') {
            continue;
        }
        path.length = prefix_length;
        buffer_add_text(&path, entry->d_name);
        const char *text = buffer_string(&path);
        const unsigned char type = entry->d_type;
        if (type == DT_DIR || ((type == DT_LNK || type == DT_UNKNOWN) && is_folder(text))) {
            words_add(&listing->folders, buffer_span(&path));
        } else if (is_transcript_name(text)) {
            add_path(listing->transcripts, text, NULL);
        } else if (is_pair_name(text)) {
            words_add(&listing->pairs.paths, buffer_span(&path));
        }
    }
    const bool ok = errno == 0;
    buffer_free(&path);
    return ok;
}

static bool read_entries(struct search *search, DIR *folder, const char *path)
{
    struct listing listing = {.transcripts = search->list};
    char *prefix = format_string("%s%s", path, span_ends_with(span_of(path), "/") ? "" : "/");
    const bool ok = read_listing(&listing, folder, prefix);
    pair_groups_make(&listing.pairs);
    for (size_t i = 0; i < listing.pairs.count; i++) {
        consider_pair(search, &listing.pairs.items[i]);
    }
    /* Sorted, so that a folder with two names is always entered by the same one. */
    words_sort(&listing.folders);
    words_add_all(&search->folders, &listing.folders);
    words_free(&listing.folders);
    pair_groups_free(&listing.pairs);
    free(prefix);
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
            add_path(list, path, NULL);
        }
        if (folder) {
            closedir(folder);
        }
    }
    sort_from(list, first);
    words_free(&search.folders);
    pair_groups_free(&search.others);
    tdestroy(search.entered, free);
}

/* Any file of a pair names it, and it is checked once however many are named. An output in a folder
 * of its own is left to its input. */
static void add_file(struct file_list *list, const char *path, struct pair_groups *neighbours,
                     struct pair_groups *others)
{
    struct pair_group *group =
        is_pair_name(path) && access(path, F_OK) == 0 ? pair_group_of(path, neighbours) : NULL;
    if (group && group->is_taken) {
        return;
    }
    if (group) {
        pair_group_complete(group, others);
    }
    const bool is_repeated =
        list->count > 0 && strcmp(file_list_path(list, list->count - 1), path) == 0;
    if (group && pair_group_path(group) != group->output) {
        add_pair(list, group);
    } else if (!is_repeated && !(group && group->has_input_elsewhere)) {
        add_path(list, path, NULL);
    }
}

void file_list_add(struct file_list *list, const struct words *paths, bool takes_lone_input)
{
    struct pair_groups neighbours = {0};
    struct pair_groups others = {0};
    for (size_t i = 0; i < paths->count; i++) {
        if (is_folder(paths->items[i])) {
            add_folder(list, paths->items[i], takes_lone_input);
        } else {
            add_file(list, paths->items[i], &neighbours, &others);
        }
    }
    pair_groups_free(&neighbours);
    pair_groups_free(&others);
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

/* The files that a run checks. A zeroed list is empty. */
#ifndef HARNESS_FILE_LIST_H
#define HARNESS_FILE_LIST_H

#include "util/buffer.h"

/* The Kth, from 1, of N contiguous slices. */
struct shard {
    size_t index, count;
};

/* The paths share one buffer: there can be hundreds of thousands. */
struct file_list {
    struct buffer paths;
    size_t *starts;
    size_t count, capacity;
};

static inline const char *file_list_path(const struct file_list *list, size_t index)
{
    return list->paths.bytes + list->starts[index];
}

/* Adds a file, or the transcripts and pairs below a folder, sorted. Nothing is opened but folders.
 * A path that cannot be looked at is added too, so that checking it reports the cause. In a folder,
 * NAME.in with no NAME.out is taken only if `takes_lone_input`. */
void file_list_add(struct file_list *list, const char *path, bool takes_lone_input);

/* Sorts the whole list, and keeps one slice. */
void file_list_keep_shard(struct file_list *list, struct shard shard);

/* Where a shard of `total` things starts; that of the next index is where it ends. */
size_t shard_start(struct shard shard, size_t total);

void file_list_free(struct file_list *list);

#endif

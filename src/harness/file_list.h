/* The files that a run checks. A zeroed list is empty. */
#ifndef HARNESS_FILE_LIST_H
#define HARNESS_FILE_LIST_H

#include "transcript/pair.h"

/* The Kth, from 1, of N contiguous slices. */
struct shard {
    size_t index, count;
};

/* The paths share one buffer: there can be hundreds of thousands. A pair has one place in the list,
 * under the path of its input or, if it has none, of its arguments. */
struct file_list {
    struct buffer paths;
    size_t *starts;
    size_t count, capacity;
};

static inline const char *file_list_path(const struct file_list *list, size_t index)
{
    return list->paths.bytes + list->starts[index];
}

/* False if the file is not a pair. The output's file may be missing. */
bool file_list_pair(const struct file_list *list, size_t index, struct pair_files *pair);

/* Adds each path that is a file, and the transcripts and pairs below each that is a folder, sorted.
 * Nothing is opened but folders. A path that cannot be looked at is added too, so that checking it
 * reports the cause. In a folder, NAME.in with no output beside it is taken only if
 * `takes_lone_input`. Warns of each file that looks like part of a test and is left out. */
void file_list_add(struct file_list *list, const struct words *paths, bool takes_lone_input);

/* Adds a file that is a transcript, whatever its name. */
void file_list_add_transcript(struct file_list *list, const char *path);

/* Sorts the whole list, and keeps one slice. */
void file_list_keep_shard(struct file_list *list, struct shard shard);

/* Where a shard of `total` things starts; that of the next index is where it ends. */
size_t shard_start(struct shard shard, size_t total);

void file_list_free(struct file_list *list);

#endif

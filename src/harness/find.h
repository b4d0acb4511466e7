/* Finds the tests: the files that hold them, and each case in those files. */
#ifndef HARNESS_FIND_H
#define HARNESS_FIND_H

#include "harness/settings.h"
#include "host/verdict.h"
#include "transcript/reader.h"

/* The Kth, from 1, of N contiguous slices. */
struct shard {
    size_t index, count;
};

/* The files that a run checks. A zeroed list is empty.
 * The paths share one buffer: there can be hundreds of thousands. A pair has one place in the list,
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

/* Whether writing to `path` would damage a test: one of the list, or one that its name makes it a
 * part of, as when an option's value is left out and it takes the first test for one. */
bool file_list_covers(const struct file_list *list, const char *path);

/* Keeps one name of each transcript, so that an update never changes one that is being read. */
void file_list_drop_other_names(struct file_list *list);

/* Sorts the whole list, and keeps one slice. */
void file_list_keep_shard(struct file_list *list, struct shard shard);

/* Where a shard of `total` things starts; that of the next index is where it ends. */
size_t shard_start(struct shard shard, size_t total);

void file_list_free(struct file_list *list);

#define CHANGED_MESSAGE "the file changed while it was being replayed"

/* Where a case starts. With only `file` set, it is that file's first. */
struct position {
    size_t file;
    size_t offset, line;
};

/* What one of a test's several plays leaves to the next. */
struct play_series {
    struct words earlier;         /* What the checker printed in each play so far. */
    struct program *next_checker; /* It has been started ahead, or is NULL. */
};

struct test_case {
    const char *path;
    struct position position, next;
    const struct transcript *transcript; /* NULL if the file cannot be read or parsed. */

    /* "FILE:LINE: cause" if nothing could pass it, and the verdict that it gets. Otherwise NULL. */
    const char *problem;
    enum verdict problem_verdict;

    /* The file that holds the expected output, which an update would change, and its bytes. */
    const char *expected_path;
    struct span file;

    bool is_pair;
    const char *arguments_path; /* Of a pair that has arguments. */
    bool lacks_output;          /* A pair whose expected output is yet to be written. */

    struct play_series *series; /* NULL if it has one play. */
};

static inline double case_points(const struct test_case *test_case)
{
    return test_case->transcript ? test_case->transcript->points : 1;
}

/* Whether a transcript lacks its ending. */
static inline bool case_is_cut_short(const struct test_case *test_case)
{
    return !test_case->is_pair && test_case->transcript->ending.kind == ENDING_NONE;
}

/* Whether the checker plays on after the transcript's own turns. */
static inline bool case_continues(const struct test_case *test_case)
{
    return test_case->transcript->ending.kind == ENDING_CONTINUE;
}

/* No one play says what a transcript should expect if it is played on, or with many seeds. */
static inline bool case_is_updated(const struct test_case *test_case,
                                   const struct check_settings *settings)
{
    return settings->updates && !case_continues(test_case) && test_case->transcript->plays == 1;
}

/* Whether the transcript may leave its subject waiting for input. */
static inline bool case_is_open_ended(const struct test_case *test_case)
{
    const struct transcript *transcript = test_case->transcript;
    return transcript->ending.kind == ENDING_WAITING ||
           (transcript->ending.kind == ENDING_ANY &&
            transcript->turns[transcript->turn_count - 1].cause != TURN_END_OF_INPUT);
}

/* NULL if none is named. */
static inline const char *case_game(const struct test_case *test_case,
                                    const struct check_settings *settings)
{
    const struct buffer *named = &test_case->transcript->game;
    return settings->game ? settings->game : named->length > 0 ? named->bytes : NULL;
}

/* The options' rules and the transcript's own. */
static inline struct rules case_rules(const struct test_case *test_case,
                                      const struct check_settings *settings)
{
    return rules_join(settings->rules, test_case->transcript->rules);
}

/* Adds "FILE: title" as visible text, with ":LINE" for all but a file's first transcript. */
void add_case_name(struct buffer *out, const struct test_case *test_case, bool with_title);

/* A walk through the cases of a list of files. A file that cannot be read or parsed, in any part,
 * is one case. Zero it but for the first two. */
struct cases {
    const struct file_list *files;
    const struct check_settings *settings;
    struct contents contents;
    const char *loaded_path;
    struct transcript transcript;
    struct test_case current;
    struct error problem;
};

void cases_free(struct cases *cases);

/* The case is valid until the next call. The one that follows is at its `next`. */
const struct test_case *cases_load(struct cases *cases, struct position position);

#endif

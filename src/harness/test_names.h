/* Tells tests by their files' names: which is a transcript, and which files make a plain pair.
 * A suffix may be in any letter case, and may be followed by the ".txt" that Notepad adds. */
#ifndef HARNESS_TEST_NAMES_H
#define HARNESS_TEST_NAMES_H

#include "util/words.h"

bool is_transcript_name(const char *path);
bool is_pair_name(const char *path);

/* The files of one folder that share a NAME, or the N of inputN.txt and outputN.txt. */
struct pair_group {
    const char *input, *output, *arguments; /* Each is NULL if there is no such file. */
    const char *unused; /* A second file for one of these, such as NAME.ans beside NAME.out. */
    bool is_numbered;   /* It goes by inputN.txt. */
    bool has_input_elsewhere; /* It is an output in a folder of its own. */
    bool is_taken;            /* For the caller. */
};

/* A zeroed struct is empty. Add the files of one folder to `paths`, and then group them. */
struct pair_groups {
    struct words paths; /* For each, is_pair_name() is true. */
    struct pair_group *items;
    size_t count;
    char *folder; /* That which was last read by one of the two functions below, or NULL. */
};

void pair_groups_make(struct pair_groups *groups);

/* The group that the file's name puts it in, or NULL. `groups` keeps what was read of its folder,
 * since a shell's "folder/x*" names many files in a row. */
struct pair_group *pair_group_of(const char *path, struct pair_groups *groups);

/* A test set may keep its input in input/ and its output in output/. Looks there for the half
 * that the group lacks. Its `output` then points into `others`, which is kept in the same way. */
void pair_group_complete(struct pair_group *group, struct pair_groups *others);

/* Any one of the group's files: its input, if it has one. */
const char *pair_group_path(const struct pair_group *group);

/* The usual name for the group's expected output, for the caller to free. */
char *pair_group_usual_output(const struct pair_group *group);

void pair_groups_free(struct pair_groups *groups);

#endif

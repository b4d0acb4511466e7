/* The file that --wordings names. A person edits it, so it is only ever added to. */
#ifndef HARNESS_WORDINGS_FILE_H
#define HARNESS_WORDINGS_FILE_H

#include "harness/wordings.h"

/* Adds the file's entries; one that is not there has none. An error starts with the file's name. */
bool wordings_load(struct wordings *wordings, const char *path, struct error *error);

struct wordings_summary {
    size_t added;
    size_t undecided; /* Of those that were counted. */
};

/* Appends each counted entry that the file does not hold by now. */
bool wordings_save(const struct wordings *wordings, const char *path,
                   struct wordings_summary *summary, struct error *error);

/* As the file spells it. */
const char *decision_name(enum decision decision);

#endif

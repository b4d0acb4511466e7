/* --cache: what one submission did, in one file. The file is named after all that its contents
 * depend on, is replaced whole, and has a checksum. So runs may share the folder, and be killed. */
#ifndef TOOLS_GRADE_CACHE_H
#define TOOLS_GRADE_CACHE_H

#include "tools/grade/assignment.h"
#include "util/file.h"

/* A zeroed entry keeps nothing, and recalls nothing. */
struct cache_entry {
    char *path;
    struct contents file;
    struct span old;     /* The file's records. */
    struct buffer fresh; /* Those that will take their place. */
};

/* What every kept build and play depends on: the commands and limits, the variables, gamehost
 * itself, and the tools and files in reach. If any of it changes, so does the key. */
uint64_t cache_key_of_assignment(const struct assignment *assignment);

/* An entry that is missing or damaged is empty. It stays zeroed without --cache, or if the
 * submission's files cannot be read. */
void cache_open(struct cache_entry *entry, const struct assignment *assignment,
                const struct submission *submission);

bool cache_recall(const struct cache_entry *entry, uint64_t key, struct span *bytes);

/* What is not kept in this run is dropped, also if it was recalled. */
void cache_keep(struct cache_entry *entry, uint64_t key, struct span bytes);

/* Writes the file, unless it would stay the same. A failure costs only a warning. */
void cache_save(const struct cache_entry *entry);

void cache_free(struct cache_entry *entry);

#endif

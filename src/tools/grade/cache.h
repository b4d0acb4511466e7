/* --cache: what one submission did, in one file. The file is named after all that its contents
 * depend on, is replaced whole, and has a checksum. So runs may share the folder, and be killed. */
#ifndef TOOLS_GRADE_CACHE_H
#define TOOLS_GRADE_CACHE_H

#include "util/file.h"

#include <stdint.h>

/* A zeroed entry keeps nothing, and recalls nothing. */
struct cache_entry {
    char *path;
    struct contents file;
    struct span old;     /* The file's records. */
    struct buffer fresh; /* Those that will take their place. */
};

/* An entry that is missing or damaged is empty. */
void cache_open(struct cache_entry *entry, const char *folder, uint64_t key);

bool cache_recall(const struct cache_entry *entry, uint64_t key, struct span *bytes);

/* What is not kept in this run is dropped, also if it was recalled. */
void cache_keep(struct cache_entry *entry, uint64_t key, struct span bytes);

/* Writes the file, unless it would stay the same. */
bool cache_save(const struct cache_entry *entry, struct error *error);

void cache_free(struct cache_entry *entry);

#endif

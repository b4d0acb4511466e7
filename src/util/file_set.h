/* Files that travel in a transcript: those that a play is given, or those that it has written.
 * No name leads out of the play's folder. A zeroed set is empty. */
#ifndef UTIL_FILE_SET_H
#define UTIL_FILE_SET_H

#include "util/base.h"

#define FILE_SET_LIMIT 1000

struct named_file {
    char *name; /* Relative, and perhaps with folders in it. */
    struct buffer bytes;
};

struct file_set {
    struct named_file *files;
    size_t count, capacity;
};

/* Copies the bytes. A "./" before the name is dropped. Fails if the name cannot stand in a
 * transcript, or is taken. */
bool file_set_add(struct file_set *set, struct span name, struct span bytes, struct error *error);

/* NULL if there is none of that name. */
const struct named_file *file_set_find(const struct file_set *set, const char *name);

/* Replaces all that `set` holds. */
void file_set_copy(struct file_set *set, const struct file_set *original);

void file_set_free(struct file_set *set);

#endif

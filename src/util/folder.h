/* Lists, walks, copies and removes folders. */
#ifndef UTIL_FOLDER_H
#define UTIL_FOLDER_H

#include "util/words.h"

#include <sys/stat.h>

/* Follows a link. */
bool is_folder(const char *path);

/* Adds the names in it but "." and "..", and sorts the list. Sets errno on failure. */
bool folder_list(const char *folder, struct words *names);

/* Makes the folder and those above it, as far as they are missing. Sets errno on failure. */
bool folder_make(const char *folder, mode_t mode);

/* Makes a private folder in TMPDIR. Returns its absolute path, for the caller to free; or NULL. */
char *temporary_folder_create(struct error *error);

struct folder_entry {
    const char *path;
    const char *below; /* "/sub/name", or "" for the top. */
    const char *name;
    const struct stat *status;
};

enum walk_step {
    WALK_ON,
    WALK_SKIP,  /* Do not look into this folder. */
    WALK_FAILED /* With the error and errno set. */
};

typedef enum walk_step folder_visitor(void *context, const struct folder_entry *entry,
                                      struct error *error);

/* Visits `top`, which may be a file, and all below it: a folder first, then its entries by name. It
 * follows no link but `top`. Sets errno on failure. */
bool folder_walk(const char *top, folder_visitor *visit, void *context, struct error *error);

/* Copies a folder to the new path `copy`, writable, with its times. Links stay links, and what is
 * neither file, folder nor link is left out. Sets errno on failure. */
bool folder_copy(const char *original, const char *copy, struct error *error);

/* The same for one entry of a walk, without what is in it. It goes to its place below `copy`. */
bool folder_copy_entry(const struct folder_entry *entry, const char *copy, struct error *error);

/* The same for one regular file, which has this status. */
bool file_copy(const char *original, const char *copy, const struct stat *status);

/* Removes a folder however deep and whatever its modes, following no link. No process may be at
 * work in it. Safe in a signal handler. */
bool folder_remove(const char *folder);

#endif

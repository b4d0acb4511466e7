/* Folders to work in and throw away. */
#ifndef UTIL_FOLDER_H
#define UTIL_FOLDER_H

#include "util/error.h"
#include "util/number.h"

#include <sys/stat.h>

/* For each file in a copy. */
#define FILE_SIZE_LIMIT (256 * MIB)

/* Makes a private folder in TMPDIR. Returns its absolute path, for the caller to free; or NULL. */
char *temporary_folder_create(struct error *error);

/* Copies a folder to the new path `copy`, writable, with its times. Links stay links, and what is
 * neither file, folder nor link is left out. Sets errno on failure. */
bool folder_copy(const char *original, const char *copy, struct error *error);

/* The same for one regular file, which has this status. */
bool file_copy(const char *original, const char *copy, const struct stat *status);

/* Removes a folder however deep and whatever its modes, following no link. No process may be at
 * work in it. Safe in a signal handler. */
bool folder_remove(const char *folder);

#endif

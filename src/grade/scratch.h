/* Folders to work in and throw away. */
#ifndef GRADE_SCRATCH_H
#define GRADE_SCRATCH_H

#include "util/error.h"
#include "util/number.h"

/* For each file in a scratch copy. */
#define FILE_SIZE_LIMIT (256 * MIB)

/* Makes a private folder in TMPDIR. Returns its absolute path, for the caller to free; or NULL. */
char *scratch_create(struct error *error);

/* Copies a folder to the new path `copy`, writable, with its times. Links stay links, and what is
 * neither file, folder nor link is left out. Sets errno on failure. */
bool scratch_copy(const char *original, const char *copy, struct error *error);

/* Removes a folder however deep and whatever its modes, following no link. No process may be at
 * work in it. Safe in a signal handler. */
bool scratch_remove(const char *folder);

#endif

/* Where the full screen keeps games and scores: $XDG_STATE_HOME/gamehost. */
#ifndef PLAY_STATE_FOLDER_H
#define PLAY_STATE_FOLDER_H

#include "util/error.h"

/* The path of the folder `name` in it, for the caller to free. NULL if the user has no home. */
char *state_folder_path(const char *name);

/* The same, but it makes the folders that are missing. NULL on failure. */
char *state_folder_make(const char *name, struct error *error);

/* Makes a new, empty file in that folder, named `prefix`, six random characters and `suffix`.
 * Returns its descriptor, and its path for the caller to free; or -1. */
int state_folder_new_file(const char *name, const char *prefix, const char *suffix, char **path,
                          struct error *error);

#endif

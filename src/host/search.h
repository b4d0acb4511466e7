/* Where games are looked for. Nothing here runs a plugin's code. */
#ifndef HOST_SEARCH_H
#define HOST_SEARCH_H

#include "util/words.h"

#define PLUGIN_SUFFIX ".so"
#define PROGRAM_SUFFIX ".game"
#define PROGRAM_SUMMARY "An outside program"

/* Adds the standard folders after those of --plugin-dir, which `folders` already holds. */
void search_add_standard_folders(struct words *folders);

/* The file of a game, for the caller to free; or NULL. A `game` with a slash is a file already. */
char *search_find(const struct words *folders, const char *game, struct error *error);

/* The same file from any folder, for the caller to free. A link keeps its name, which is the
 * game's. */
char *search_whole_path(const char *file);

/* How to ask for the game that was once at this path: by its name, if that finds the same file or
 * the file has gone; or else by the path. The caller frees it. */
char *search_find_again(const struct words *folders, const char *path);

/* Adds the names of all games, sorted, each once. */
void search_list(const struct words *folders, struct words *names);

/* Whether the file's name offers it as a game. No other program is ever found by name. */
bool search_is_program(const char *path);

/* The game's name for its file, for the caller to free. */
char *search_name_of(const char *path);

#endif

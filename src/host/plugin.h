/* Finds games on the search path, loads a plugin, and lists them all. */
#ifndef HOST_PLUGIN_H
#define HOST_PLUGIN_H

#include "gamehost.h"
#include "util/words.h"

#define PLUGIN_SYMBOL "gamehost_plugin"
#define PRESET_LIMIT 64
#define PLUGIN_SUFFIX ".so"
#define PROGRAM_SUFFIX ".game"
#define PROGRAM_SUMMARY "An outside program"

/* Finding. Nothing here runs a plugin's code. */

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

/* By the file's suffix. No program without it is ever found by name. */
bool search_is_plugin(const char *path);
bool search_is_program(const char *path);

/* The game's name for its file, for the caller to free. */
char *search_name_of(const char *path);

/* Loading. This runs the plugin's code, and checks its vtable. */

struct plugin {
    void *library;
    char *path;
    struct gamehost_game
        game; /* Always of today's size: entries that an older one lacks are zero. */
};

/* `game` is a name to look up in `folders`, or a file if it has a slash. NULL on failure. */
struct plugin *plugin_load(const struct words *folders, const char *game, struct error *error);
void plugin_unload(struct plugin *plugin);

/* The size of the vtable in the header of that ABI version. */
size_t vtable_size(uint32_t abi_version);

/* The flags that the game's ABI version knows. */
uint32_t game_flags(const struct gamehost_game *game);

/* Whether it allows undo, redo and restart. */
static inline bool game_has_undo(const struct gamehost_game *game)
{
    return !(game_flags(game) & (GAMEHOST_KEEPS_SECRET | GAMEHOST_NO_UNDO));
}

static inline bool game_is_beat(const struct gamehost_game *game, struct span line)
{
    return game->beat_line && span_is(line, game->beat_line);
}

/* Listing. Each game is loaded in a process of its own, so one that crashes or hangs while loading
 * is only an entry with a problem. */

struct catalog_entry {
    char *name;
    bool is_broken;
    char *text;    /* The summary, or what is wrong; one line that is safe to print. */
    char *options; /* The game's own bytes, or empty. */
    struct words preset_names, preset_arguments; /* Side by side. */
};

struct catalog {
    const struct words *folders;   /* Those that it was loaded from. */
    struct catalog_entry *entries; /* Sorted by name. */
    size_t count;
};

bool catalog_load(struct catalog *catalog, const struct words *folders, struct error *error);
void catalog_free(struct catalog *catalog);

#endif

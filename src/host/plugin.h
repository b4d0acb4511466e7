/* A loaded plugin whose vtable has been checked. Loading runs its code: see host/catalog.h. */
#ifndef HOST_PLUGIN_H
#define HOST_PLUGIN_H

#include "gamehost.h"
#include "util/words.h"

#define PLUGIN_SYMBOL "gamehost_plugin"
#define PRESET_LIMIT 64

struct plugin;

/* `game` is a name to look up in `folders`, or a file if it has a slash. NULL on failure. */
struct plugin *plugin_load(const struct words *folders, const char *game, struct error *error);
void plugin_unload(struct plugin *plugin);

const char *plugin_path(const struct plugin *plugin);

/* Always of today's size: entries that an older plugin lacks are zero. */
const struct gamehost_game *plugin_game(const struct plugin *plugin);

/* The flags that the game's ABI version knows. */
uint32_t game_flags(const struct gamehost_game *game);

/* Whether it allows undo, redo and restart. */
static inline bool game_has_undo(const struct gamehost_game *game)
{
    return !(game_flags(game) & (GAMEHOST_KEEPS_SECRET | GAMEHOST_NO_UNDO));
}

#endif

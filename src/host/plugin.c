#include "host/plugin.h"

#include "host/search.h"
#include "util/memory.h"
#include "util/number.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#define STATE_SIZE_LIMIT GIB

/* The size of the vtable in ABI version 1. It must not follow the struct as that grows. */
#define FIRST_VTABLE_SIZE (offsetof(struct gamehost_game, hint) + sizeof(void (*)(void)))

struct plugin {
    void *library;
    char *path;
    struct gamehost_game game;
};

static bool open_library(struct plugin *plugin, struct error *error)
{
    struct stat status;
    if (stat(plugin->path, &status) != 0) {
        return FAIL(error, "%s", strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return FAIL(error, "not a regular file");
    }
    if (search_is_program(plugin->path)) {
        return FAIL(error, "a program, and this takes a plugin");
    }
    plugin->library = dlopen(plugin->path, RTLD_NOW | RTLD_LOCAL);
    if (plugin->library) {
        return true;
    }
    /* The loader's message starts with the path, which the caller adds too. */
    const char *cause = dlerror();
    const size_t length = strlen(plugin->path);
    if (strncmp(cause, plugin->path, length) == 0 && strncmp(cause + length, ": ", 2) == 0) {
        cause += length + 2;
    }
    return FAIL(error, "not a shared library that can be loaded: %s", cause);
}

static bool copy_vtable(struct plugin *plugin, struct error *error)
{
    const struct gamehost_game *exported = dlsym(plugin->library, PLUGIN_SYMBOL);
    if (!exported) {
        return FAIL(error, "not a gamehost plugin: it lacks the symbol " PLUGIN_SYMBOL);
    }
    if (exported->abi_version > GAMEHOST_ABI_VERSION) {
        return FAIL(error,
                    "built for ABI version %" PRIu32 ", but this host knows only up to %d; "
                    "use a newer gamehost, or rebuild the plugin",
                    exported->abi_version, GAMEHOST_ABI_VERSION);
    }
    if (exported->abi_version == 0) {
        return FAIL(error, "its ABI version is 0; set .abi_version = GAMEHOST_ABI_VERSION");
    }
    if (exported->size < FIRST_VTABLE_SIZE) {
        return FAIL(error,
                    "its vtable's size is too small; set .size = sizeof(struct gamehost_game)");
    }
    const size_t known = exported->abi_version == 1 ? FIRST_VTABLE_SIZE : sizeof plugin->game;
    memcpy(&plugin->game, exported, exported->size < known ? exported->size : known);
    return true;
}

static bool check_presets(const struct gamehost_preset *presets, struct error *error)
{
    for (size_t i = 0; presets && presets[i].name; i++) {
        const char *name = presets[i].name;
        if (i == PRESET_LIMIT) {
            return FAIL(error, "it has over %d presets, or none with a NULL name ends them",
                        PRESET_LIMIT);
        }
        if (!name[0] || strchr(name, '\n') || !presets[i].arguments) {
            return FAIL(error,
                        "its preset %zu needs a name of one line, and arguments, if only \"\"",
                        i + 1);
        }
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(presets[earlier].name, name) == 0) {
                return FAIL(error, "two of its presets are named '%s'", name);
            }
        }
    }
    return true;
}

static bool check_entries(const struct gamehost_game *game, struct error *error)
{
    const char *missing = !game->summary                     ? "summary"
                          : !game->start                     ? "start"
                          : !game->feed                      ? "feed"
                          : !game->show                      ? "show"
                          : game->notes && !game->notes_name ? "notes_name"
                                                             : NULL;
    if (missing) {
        return FAIL(error, "its vtable lacks the required entry '%s'", missing);
    }
    return game->state_size <= STATE_SIZE_LIMIT ||
           FAIL(error, "its state_size is past the limit of %s",
                format_size(STATE_SIZE_LIMIT).text);
}

struct plugin *plugin_load(const struct words *folders, const char *game, struct error *error)
{
    char *path = search_find(folders, game, error);
    if (!path) {
        return NULL;
    }
    struct plugin *plugin = allocate(1, sizeof *plugin);
    plugin->path = path;
    if (open_library(plugin, error) && copy_vtable(plugin, error) &&
        check_entries(&plugin->game, error) && check_presets(plugin->game.presets, error)) {
        return plugin;
    }
    set_error(error, "%s: %s", path, error->message);
    plugin_unload(plugin);
    return NULL;
}

void plugin_unload(struct plugin *plugin)
{
    if (!plugin) {
        return;
    }
    if (plugin->library) {
        dlclose(plugin->library);
    }
    free(plugin->path);
    free(plugin);
}

const char *plugin_path(const struct plugin *plugin)
{
    return plugin->path;
}

const struct gamehost_game *plugin_game(const struct plugin *plugin)
{
    return &plugin->game;
}

uint32_t game_flags(const struct gamehost_game *game)
{
    const uint32_t since_2 = GAMEHOST_NO_UNDO | GAMEHOST_NO_CURSOR | GAMEHOST_SHOWS_TEXT;
    return game->flags & (GAMEHOST_KEEPS_SECRET | (game->abi_version >= 2 ? since_2 : 0));
}

#include "play/game.h"

#include "host/plugin_subject.h"
#include "host/search.h"
#include "play/program_game.h"
#include "program/command.h"
#include "util/file.h"
#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* Like a static program, a library names no loader, and is most often marked as executable. */
static bool is_plugin_by_another_name(const char *path)
{
    struct executable executable;
    struct error unused;
    return executable_read(&executable, path, &unused) && executable.kind == EXECUTABLE_STATIC &&
           file_contains(path, (struct span){PLUGIN_SYMBOL, sizeof PLUGIN_SYMBOL});
}

static bool open_plugin(struct game *game, const char *path, struct error *error)
{
    game->plugin = plugin_load(NULL, path, error);
    if (game->plugin) {
        game->subject = plugin_subject_create(plugin_game(game->plugin));
    } else if (!span_ends_with(span_of(path), PLUGIN_SUFFIX) && access(path, X_OK) != 0 &&
               errno == EACCES) {
        set_error(error, "%s: neither a plugin nor an executable; a program needs 'chmod +x'",
                  path);
    }
    return game->plugin != NULL;
}

/* A play runs in a folder of its own, which shows only the entries of the current one. */
static bool open_program(struct game *game, const char *path, struct error *error)
{
    const bool is_here = span_starts_with(span_of(path), span_of("./")) && !strchr(path + 2, '/') &&
                         !search_is_program(path);
    char *whole_path = is_here ? NULL : realpath(path, NULL);
    game->subject = program_game_create(whole_path ? whole_path : path, error);
    free(whole_path);
    return game->subject != NULL;
}

static bool is_program(const char *path)
{
    return search_is_program(path) || (!span_ends_with(span_of(path), PLUGIN_SUFFIX) &&
                                       access(path, X_OK) == 0 && !is_plugin_by_another_name(path));
}

bool game_open(struct game *game, const struct words *folders, const char *name,
               struct error *error)
{
    *game = (struct game){0};
    char *path = search_find(folders, name, error);
    const bool ok = path && (is_program(path) ? open_program : open_plugin)(game, path, error);
    if (!ok) {
        free(path);
        return false;
    }
    game->name = search_name_of(path);
    game->file = path;
    return true;
}

void game_close(struct game *game)
{
    if (game->subject) {
        game->subject->destroy(game->subject);
    }
    plugin_unload(game->plugin);
    free(game->name);
    free(game->file);
    *game = (struct game){0};
}

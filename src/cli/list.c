/* What the host can tell of its games without playing one. */
#include "cli/commands.h"

#include "host/catalog.h"
#include "play/game.h"
#include "play/replies.h"
#include "util/guard.h"
#include "util/text.h"

#include <stdio.h>

static int widest_name(const struct catalog *catalog)
{
    size_t widest = 0;
    for (size_t i = 0; i < catalog->count; i++) {
        const size_t width = catalog->entries[i].is_broken ? 0 : strlen(catalog->entries[i].name);
        widest = width > widest ? width : widest;
    }
    return (int)widest;
}

enum status list_games(const struct words *folders)
{
    struct catalog catalog;
    struct error error;
    if (!catalog_load(&catalog, folders, &error)) {
        complain("%s", error.message);
        return STATUS_FAILED;
    }
    const int width = widest_name(&catalog);
    struct buffer name = {0};
    for (size_t i = 0; i < catalog.count; i++) {
        const struct catalog_entry *entry = &catalog.entries[i];
        buffer_clear(&name);
        add_visible(&name, span_of(entry->name));
        if (entry->is_broken) {
            complain("%s", entry->text);
        } else {
            printf("%-*s  %s\n", width, buffer_string(&name), entry->text);
        }
    }
    if (catalog.count == 0) {
        complain("no folder on the search path holds a game");
    }
    buffer_free(&name);
    catalog_free(&catalog);
    return STATUS_OK;
}

enum status print_game_help(const struct words *folders, const char *game)
{
    struct error error;
    fflush(stdout);
    guard_blame(game);
    struct game loaded;
    const enum status status = game_open(&loaded, folders, game, &error) ? STATUS_OK : STATUS_USAGE;
    if (status == STATUS_OK) {
        struct buffer help = {0};
        add_visible(&help, span_of(loaded.name));
        buffer_add_text(&help, ": ");
        add_visible(&help, span_of(loaded.subject->game->summary));
        buffer_add_byte(&help, '\n');
        add_game_help(&help, "Game arguments", loaded.subject->game->options);
        add_game_help(&help, "Moves", loaded.subject->game->moves);
        printf("\n%s", buffer_string(&help));
        buffer_free(&help);
    } else {
        complain("%s", error.message);
    }
    game_close(&loaded);
    guard_blame(NULL);
    return status;
}

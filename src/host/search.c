#include "host/search.h"

#include "util/file.h"
#include "util/memory.h"
#include "util/suggest.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

#define SUFFIX ".so"

static void add_below(struct words *folders, const char *parent, const char *child)
{
    char *folder = format_string("%s/%s", parent, child);
    words_add(folders, span_of(folder));
    free(folder);
}

static void add_environment_path(struct words *folders)
{
    const char *path = getenv("GAMEHOST_PATH");
    for (struct span rest = span_of(path ? path : ""); rest.length > 0;) {
        /* Unlike in PATH, an empty entry does not mean the current folder. */
        const struct span folder = span_take(&rest, ':');
        if (folder.length > 0) {
            words_add(folders, folder);
        }
    }
}

static void add_data_home(struct words *folders)
{
    /* The XDG specification has a relative path ignored. */
    const char *data_home = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data_home && data_home[0] == '/') {
        add_below(folders, data_home, "gamehost/plugins");
    } else if (home && home[0] == '/') {
        add_below(folders, home, ".local/share/gamehost/plugins");
    }
}

void search_add_standard_folders(struct words *folders)
{
    add_environment_path(folders);
    char *beside = executable_folder();
    if (beside) {
        add_below(folders, beside, "plugins");
        free(beside);
    }
    add_data_home(folders);
    words_add(folders, span_of(PLUGINDIR));
}

static void explain_unknown(const struct words *folders, const char *game, struct error *error)
{
    struct words names = {0};
    struct buffer listed = {0};
    struct suggestion suggestion = {.typed = span_of(game)};
    search_list(folders, &names);
    for (size_t i = 0; i < names.count; i++) {
        suggestion_offer(&suggestion, names.items[i]);
        buffer_print(&listed, "%s%s", i > 0 ? ", " : "", names.items[i]);
    }
    if (span_ends_with(span_of(game), SUFFIX)) {
        set_error(error, "unknown game '%s'; to load a file, write ./%s", game, game);
    } else if (suggestion.nearest) {
        set_error(error, "unknown game '%s'", game);
        suggestion_add_to(&suggestion, error);
    } else if (names.count > 0) {
        set_error(error, "unknown game '%s'; the games are: %s", game, buffer_string(&listed));
    } else {
        set_error(error, "unknown game '%s'; no folder on the search path holds a game", game);
    }
    buffer_free(&listed);
    words_free(&names);
}

char *search_find(const struct words *folders, const char *game, struct error *error)
{
    if (strchr(game, '/')) {
        return copy_string(game);
    }
    for (size_t i = 0; i < folders->count; i++) {
        char *path = format_string("%s/%s" SUFFIX, folders->items[i], game);
        if (access(path, F_OK) == 0) {
            return path;
        }
        free(path);
    }
    explain_unknown(folders, game, error);
    return NULL;
}

static void list_folder(const char *folder, struct words *names)
{
    DIR *entries = opendir(folder);
    if (!entries) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (entry->d_name[0] == '.' || !span_ends_with(span_of(entry->d_name), SUFFIX)) {
            continue;
        }
        char *name = search_name_of(entry->d_name);
        if (!words_contain(names, name)) {
            words_add(names, span_of(name));
        }
        free(name);
    }
    closedir(entries);
}

void search_list(const struct words *folders, struct words *names)
{
    for (size_t i = 0; i < folders->count; i++) {
        list_folder(folders->items[i], names);
    }
    words_sort(names);
}

char *search_name_of(const char *path)
{
    struct span name = span_of(file_name_of(path));
    if (span_ends_with(name, SUFFIX)) {
        name.length -= strlen(SUFFIX);
    }
    return copy_span(name);
}

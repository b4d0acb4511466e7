#include "host/search.h"

#include "util/file.h"
#include "util/folder.h"
#include "util/memory.h"
#include "util/suggest.h"

#include <stdlib.h>
#include <unistd.h>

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

bool search_is_program(const char *path)
{
    return span_ends_with(span_of(path), PROGRAM_SUFFIX);
}

/* Other programs keep their data in files named NAME.game. */
static bool is_game_file(const char *path)
{
    struct stat file;
    if (search_is_program(path)) {
        return access(path, X_OK) == 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode);
    }
    return span_ends_with(span_of(path), PLUGIN_SUFFIX);
}

static void explain_unknown(const struct words *folders, const char *game, struct error *error)
{
    struct words names = {0};
    struct buffer listed = {0};
    struct stat file;
    struct suggestion suggestion = {.typed = span_of(game)};
    search_list(folders, &names);
    for (size_t i = 0; i < names.count; i++) {
        suggestion_offer(&suggestion, names.items[i]);
        buffer_print(&listed, "%s%s", i > 0 ? ", " : "", names.items[i]);
    }
    if (span_ends_with(span_of(game), PLUGIN_SUFFIX) || search_is_program(game)) {
        set_error(error, "unknown game '%s'; to load a file, write ./%s", game, game);
    } else if (access(game, X_OK) == 0 && stat(game, &file) == 0 && S_ISREG(file.st_mode)) {
        set_error(error, "unknown game '%s'; to play the program here, give --game=./%s", game,
                  game);
    } else if (suggestion.nearest) {
        set_error(error, "unknown game '%s'", game);
        suggestion_add_to(&suggestion, error);
    } else if (names.count > 0) {
        set_error(error, "unknown game '%s'; the games are: %s (for a file, give --game=./FILE)",
                  game, buffer_string(&listed));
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
    static const char *const suffixes[] = {PLUGIN_SUFFIX, PROGRAM_SUFFIX};
    bool has_cause = false;
    for (size_t i = 0; i < folders->count * COUNT_OF(suffixes); i++) {
        char *path = format_string("%s/%s%s", folders->items[i / COUNT_OF(suffixes)], game,
                                   suffixes[i % COUNT_OF(suffixes)]);
        const bool exists = access(path, F_OK) == 0;
        if (exists && is_game_file(path)) {
            return path;
        }
        if (exists) {
            set_error(error, "unknown game '%s'; %s is not an executable file", game, path);
            has_cause = true;
        }
        free(path);
    }
    if (!has_cause) {
        explain_unknown(folders, game, error);
    }
    return NULL;
}

char *search_whole_path(const char *file)
{
    char *here = file[0] == '/' ? NULL : getcwd(NULL, 0);
    const size_t skipped = span_starts_with(span_of(file), span_of("./")) ? strlen("./") : 0;
    char *path = here ? format_string("%s/%s", here, file + skipped) : copy_string(file);
    free(here);
    return path;
}

char *search_find_again(const struct words *folders, const char *path)
{
    struct error unused;
    struct stat earlier;
    struct stat now;
    char *name = search_name_of(path);
    char *found = search_find(folders, name, &unused);
    const bool name_serves = stat(path, &earlier) != 0 ||
                             (found && stat(found, &now) == 0 && is_same_file(&earlier, &now));
    free(found);
    if (name_serves) {
        return name;
    }
    free(name);
    return copy_string(path);
}

static void list_folder(const char *folder, struct words *names)
{
    struct words entries = {0};
    folder_list(folder, &entries);
    for (size_t i = 0; i < entries.count; i++) {
        char *path = format_string("%s/%s", folder, entries.items[i]);
        char *name = search_name_of(path);
        if (entries.items[i][0] != '.' && is_game_file(path) && !words_contain(names, name)) {
            words_add(names, span_of(name));
        }
        free(name);
        free(path);
    }
    words_free(&entries);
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
    if (span_ends_with(name, PLUGIN_SUFFIX)) {
        name.length -= strlen(PLUGIN_SUFFIX);
    } else if (span_ends_with(name, PROGRAM_SUFFIX)) {
        name.length -= strlen(PROGRAM_SUFFIX);
    }
    return copy_span(name);
}

#include "host/plugin.h"

#include "util/file.h"
#include "util/folder.h"
#include "util/pool.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

/* Finding */

static void add_below(struct words *folders, const char *parent, const char *child)
{
    SCOPED_FREE char *folder = format_string("%s/%s", parent, child);
    words_add(folders, span_of(folder));
}

void search_add_standard_folders(struct words *folders)
{
    const char *path = getenv("GAMEHOST_PATH");
    for (struct span rest = span_of(path ? path : ""); rest.length > 0;) {
        /* Unlike in PATH, an empty entry does not mean the current folder. */
        const struct span folder = span_take(&rest, ':');
        if (folder.length > 0) {
            words_add(folders, folder);
        }
    }
    SCOPED_FREE char *beside = executable_folder();
    if (beside) {
        add_below(folders, beside, "plugins");
    }
    /* The XDG specification has a relative path ignored. */
    const char *data_home = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data_home && data_home[0] == '/') {
        add_below(folders, data_home, "gamehost/plugins");
    } else if (home && home[0] == '/') {
        add_below(folders, home, ".local/share/gamehost/plugins");
    }
    words_add(folders, span_of(PLUGINDIR));
}

bool search_is_plugin(const char *path)
{
    return span_ends_with(span_of(path), PLUGIN_SUFFIX);
}

bool search_is_program(const char *path)
{
    return span_ends_with(span_of(path), PROGRAM_SUFFIX);
}

static bool is_executable_file(const char *path)
{
    struct stat file;
    return access(path, X_OK) == 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

/* Other programs keep their data in files named NAME.game. */
static bool is_game_file(const char *path)
{
    return search_is_plugin(path) || (search_is_program(path) && is_executable_file(path));
}

static void explain_unknown(const struct words *folders, const char *game, struct error *error)
{
    SCOPED(words) names = {0};
    SCOPED(buffer) listed = {0};
    struct suggestion suggestion = {.typed = span_of(game)};
    search_list(folders, &names);
    for (size_t i = 0; i < names.count; i++) {
        suggestion_offer(&suggestion, names.items[i]);
        buffer_print(&listed, "%s%s", i > 0 ? ", " : "", names.items[i]);
    }
    if (search_is_plugin(game) || search_is_program(game)) {
        set_error(error, "unknown game '%s'; to load a file, write ./%s", game, game);
    } else if (is_executable_file(game)) {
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
    SCOPED_FREE char *here = file[0] == '/' ? NULL : getcwd(NULL, 0);
    struct span below = span_of(file);
    span_skip(&below, "./");
    return here ? format_string("%s/%s", here, below.bytes) : copy_string(file);
}

char *search_find_again(const struct words *folders, const char *path)
{
    struct error unused;
    SCOPED_FREE char *name = search_name_of(path);
    SCOPED_FREE char *found = search_find(folders, name, &unused);
    return copy_string(access(path, F_OK) != 0 || is_same_path(path, found) ? name : path);
}

void search_list(const struct words *folders, struct words *names)
{
    for (size_t i = 0; i < folders->count; i++) {
        SCOPED(words) entries = {0};
        folder_list(folders->items[i], &entries);
        for (size_t j = 0; j < entries.count; j++) {
            SCOPED_FREE char *path = format_string("%s/%s", folders->items[i], entries.items[j]);
            SCOPED_FREE char *name = search_name_of(path);
            if (entries.items[j][0] != '.' && is_game_file(path) && !words_contain(names, name)) {
                words_add(names, span_of(name));
            }
        }
    }
    words_sort(names);
}

char *search_name_of(const char *path)
{
    const char *name = file_name_of(path);
    const bool has_suffix = search_is_plugin(name) || search_is_program(name);
    return has_suffix ? copy_span((struct span){name, (size_t)(strrchr(name, '.') - name)})
                      : copy_string(name);
}

/* Loading */

#define STATE_SIZE_LIMIT GIB

size_t vtable_size(uint32_t abi_version)
{
    switch (abi_version) {
    case 1:
        return offsetof(struct gamehost_game, presets);
    case 2:
        return offsetof(struct gamehost_game, beat_line);
    default:
        return sizeof(struct gamehost_game);
    }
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
    if (game->beat_line && strpbrk(game->beat_line, "\r\n")) {
        return FAIL(error, "its beat_line holds a line end");
    }
    if (game->state_size > STATE_SIZE_LIMIT) {
        return FAIL(error, "its state_size is past the limit of %s",
                    format_size(STATE_SIZE_LIMIT).text);
    }
    return true;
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
    if (exported->size < vtable_size(1)) {
        return FAIL(error,
                    "its vtable's size is too small; set .size = sizeof(struct gamehost_game)");
    }
    const size_t known = vtable_size(exported->abi_version);
    memcpy(&plugin->game, exported, MIN(exported->size, known));
    return check_entries(&plugin->game, error) && check_presets(plugin->game.presets, error);
}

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
        return copy_vtable(plugin, error);
    }
    /* The loader's message starts with the path, which the caller adds too. */
    struct span cause = span_of(dlerror());
    SCOPED_FREE char *prefix = format_string("%s: ", plugin->path);
    span_skip(&cause, prefix);
    return FAIL(error, "not a shared library that can be loaded: %s", cause.bytes);
}

struct plugin *plugin_load(const struct words *folders, const char *game, struct error *error)
{
    char *path = search_find(folders, game, error);
    if (!path) {
        return NULL;
    }
    struct plugin *plugin = allocate(1, sizeof *plugin);
    plugin->path = path;
    if (open_library(plugin, error)) {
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

uint32_t game_flags(const struct gamehost_game *game)
{
    const uint32_t since_2 = GAMEHOST_NO_UNDO | GAMEHOST_NO_CURSOR | GAMEHOST_SHOWS_TEXT;
    return game->flags & (GAMEHOST_KEEPS_SECRET | (game->abi_version >= 2 ? since_2 : 0));
}

/* Listing */

#define LOAD_SECONDS 2.0
/* More than there are cores, so that hanging plugins are waited for together. */
#define LOADS_AT_ONCE 8

static void send_field(struct worker *worker, const char *text)
{
    worker_send(worker, (struct span){text, strlen(text) + 1});
}

static void load_game(void *context, size_t task, struct worker *worker)
{
    const struct catalog *catalog = context;
    bool *has_loaded = worker_notes(worker);
    struct error error;
    worker_set_deadline(worker, LOAD_SECONDS);
    SCOPED_FREE char *path = search_find(catalog->folders, catalog->entries[task].name, &error);
    const bool is_program = path && search_is_program(path);
    const struct plugin *plugin =
        path && !is_program ? plugin_load(catalog->folders, path, &error) : NULL;
    if (plugin) {
        const struct gamehost_preset *preset = plugin->game.presets;
        send_field(worker, plugin->game.summary);
        send_field(worker, plugin->game.options ? plugin->game.options : "");
        for (; preset && preset->name; preset++) {
            send_field(worker, preset->name);
            send_field(worker, preset->arguments);
        }
    } else {
        send_field(worker, is_program ? PROGRAM_SUMMARY : error.message);
    }
    *has_loaded = plugin || is_program;
}

static bool fill_entry(void *context, const struct pool_result *result)
{
    const struct catalog *catalog = context;
    const bool *has_loaded = result->notes;
    struct catalog_entry *entry = &catalog->entries[result->task];
    if (result->end.fate != WORKER_RETURNED) {
        struct error fault;
        SCOPED_FREE char *path = search_find(catalog->folders, entry->name, &fault);
        worker_describe_end(result->end, &fault);
        buffer_clear(result->sent);
        buffer_print(result->sent, "%s: %s while loading", path ? path : "it", fault.message);
    }
    struct span fields = buffer_span(result->sent);
    struct span lines = span_take(&fields, '\0');
    SCOPED(buffer) text = {0};
    add_visible(&text, span_take(&lines, '\n'));
    entry->is_broken = !*has_loaded;
    entry->text = copy_span(buffer_span(&text));
    entry->options = copy_span(span_take(&fields, '\0'));
    while (fields.length > 0) {
        words_add(&entry->preset_names, span_take(&fields, '\0'));
        words_add(&entry->preset_arguments, span_take(&fields, '\0'));
    }
    return true;
}

bool catalog_load(struct catalog *catalog, const struct words *folders, struct error *error)
{
    SCOPED(words) names = {0};
    search_list(folders, &names);
    *catalog =
        (struct catalog){folders, allocate(names.count, sizeof *catalog->entries), names.count};
    for (size_t i = 0; i < names.count; i++) {
        catalog->entries[i].name = copy_string(names.items[i]);
    }
    const struct pool_plan plan = {
        .task_count = names.count,
        .jobs = LOADS_AT_ONCE,
        .notes_size = sizeof(bool),
        .context = catalog,
        .run = load_game,
        .deliver = fill_entry,
    };
    if (!pool_run(&plan, error)) {
        catalog_free(catalog);
        return false;
    }
    return true;
}

void catalog_free(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++) {
        free(catalog->entries[i].name);
        free(catalog->entries[i].text);
        free(catalog->entries[i].options);
        words_free(&catalog->entries[i].preset_names);
        words_free(&catalog->entries[i].preset_arguments);
    }
    free(catalog->entries);
    *catalog = (struct catalog){0};
}

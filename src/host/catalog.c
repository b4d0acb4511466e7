#include "host/catalog.h"

#include "host/plugin.h"
#include "host/search.h"
#include "util/memory.h"
#include "util/pool.h"
#include "util/text.h"

#include <stdlib.h>

#define LOAD_SECONDS 2.0
/* More than there are cores, so that hanging plugins are waited for together. */
#define LOADS_AT_ONCE 8

struct catalog_load {
    const struct words *folders;
    struct words names;
    struct catalog *catalog;
};

struct load_notes {
    bool has_loaded;
};

static void send_field(struct worker *worker, const char *text)
{
    worker_send(worker, (struct span){text, strlen(text) + 1});
}

static void send_game(struct worker *worker, const struct gamehost_game *game)
{
    send_field(worker, game->summary);
    send_field(worker, game->options ? game->options : "");
    for (const struct gamehost_preset *preset = game->presets; preset && preset->name; preset++) {
        send_field(worker, preset->name);
        send_field(worker, preset->arguments);
    }
}

static void load_game(void *context, size_t task, struct worker *worker)
{
    const struct catalog_load *load = context;
    struct load_notes *notes = worker_notes(worker);
    struct error error;
    worker_set_deadline(worker, LOAD_SECONDS);
    char *path = search_find(load->folders, load->names.items[task], &error);
    const bool is_program = path && search_is_program(path);
    const struct plugin *plugin = path && !is_program ? plugin_load(NULL, path, &error) : NULL;
    if (plugin) {
        send_game(worker, plugin_game(plugin));
    } else {
        send_field(worker, is_program ? PROGRAM_SUMMARY : error.message);
    }
    notes->has_loaded = plugin || is_program;
    free(path);
}

static void describe_fault(const struct catalog_load *load, const struct pool_result *result)
{
    struct error fault;
    char *path = search_find(load->folders, load->names.items[result->task], &fault);
    worker_describe_end(result->end, &fault);
    buffer_clear(result->sent);
    buffer_print(result->sent, "%s: %s while loading", path ? path : "it", fault.message);
    free(path);
}

static bool add_entry(void *context, const struct pool_result *result)
{
    const struct catalog_load *load = context;
    const struct load_notes *notes = result->notes;
    if (result->end.fate != WORKER_RETURNED) {
        describe_fault(load, result);
    }
    struct span fields = buffer_span(result->sent);
    struct span lines = span_take(&fields, '\0');
    struct buffer text = {0};
    add_visible(&text, span_take(&lines, '\n'));
    struct catalog_entry *entry = &load->catalog->entries[load->catalog->count++];
    *entry = (struct catalog_entry){
        .name = copy_string(load->names.items[result->task]),
        .is_broken = !notes->has_loaded,
        .text = copy_span(buffer_span(&text)),
        .options = copy_span(span_take(&fields, '\0')),
    };
    while (fields.length > 0) {
        words_add(&entry->preset_names, span_take(&fields, '\0'));
        words_add(&entry->preset_arguments, span_take(&fields, '\0'));
    }
    buffer_free(&text);
    return true;
}

bool catalog_load(struct catalog *catalog, const struct words *folders, struct error *error)
{
    struct catalog_load load = {.folders = folders, .catalog = catalog};
    search_list(folders, &load.names);
    *catalog = (struct catalog){.folders = folders,
                                .entries = allocate(load.names.count, sizeof *catalog->entries)};
    const struct pool_plan plan = {
        .task_count = load.names.count,
        .jobs = LOADS_AT_ONCE,
        .notes_size = sizeof(struct load_notes),
        .context = &load,
        .run = load_game,
        .deliver = add_entry,
    };
    const bool ok = pool_run(&plan, error);
    words_free(&load.names);
    if (!ok) {
        catalog_free(catalog);
    }
    return ok;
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

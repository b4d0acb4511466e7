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

struct listing {
    const struct words *folders;
    struct words names;
    struct catalog *catalog;
};

struct load_notes {
    bool has_loaded;
};

static void load_game(void *context, size_t task, struct worker *worker)
{
    const struct listing *listing = context;
    struct load_notes *notes = worker_notes(worker);
    struct error error;
    worker_set_deadline(worker, LOAD_SECONDS);
    const struct plugin *plugin = plugin_load(listing->folders, listing->names.items[task], &error);
    worker_send(worker, span_of(plugin ? plugin_game(plugin)->summary : error.message));
    if (plugin && plugin_game(plugin)->options) {
        worker_send(worker, (struct span){"", 1});
        worker_send(worker, span_of(plugin_game(plugin)->options));
    }
    notes->has_loaded = plugin != NULL;
}

static void describe_fault(const struct listing *listing, const struct pool_result *result)
{
    struct error fault;
    char *path = search_find(listing->folders, listing->names.items[result->task], &fault);
    worker_describe_end(result->end, &fault);
    buffer_clear(result->sent);
    buffer_print(result->sent, "%s: %s while loading", path ? path : "it", fault.message);
    free(path);
}

static bool add_entry(void *context, const struct pool_result *result)
{
    const struct listing *listing = context;
    const struct load_notes *notes = result->notes;
    if (result->end.fate != WORKER_RETURNED) {
        describe_fault(listing, result);
    }
    struct span options = buffer_span(result->sent);
    struct span lines = span_take(&options, '\0');
    struct buffer text = {0};
    add_visible(&text, span_take(&lines, '\n'));
    listing->catalog->entries[listing->catalog->count++] = (struct catalog_entry){
        .name = copy_string(listing->names.items[result->task]),
        .is_broken = !notes->has_loaded,
        .text = copy_span(buffer_span(&text)),
        .options = copy_span(options),
    };
    buffer_free(&text);
    return true;
}

bool catalog_load(struct catalog *catalog, const struct words *folders, struct error *error)
{
    struct listing listing = {.folders = folders, .catalog = catalog};
    search_list(folders, &listing.names);
    *catalog = (struct catalog){.entries = allocate(listing.names.count, sizeof *catalog->entries)};
    const struct pool_plan plan = {
        .task_count = listing.names.count,
        .jobs = LOADS_AT_ONCE,
        .notes_size = sizeof(struct load_notes),
        .context = &listing,
        .run = load_game,
        .deliver = add_entry,
    };
    const bool ok = pool_run(&plan, error);
    words_free(&listing.names);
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
    }
    free(catalog->entries);
    *catalog = (struct catalog){0};
}

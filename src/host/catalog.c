#include "host/catalog.h"

#include "host/plugin.h"
#include "host/search.h"
#include "util/memory.h"
#include "util/pool.h"
#include "util/text.h"

#include <stdlib.h>

#define LOAD_SECONDS 2.0
/* More than there are cores, so that hanging plugins are waited for together. */
#define PROBES_AT_ONCE 8

struct survey {
    const struct words *folders;
    struct words names;
    struct catalog *catalog;
};

struct probe_notes {
    bool has_loaded;
};

static void probe(void *context, size_t task, struct worker *worker)
{
    const struct survey *survey = context;
    struct probe_notes *notes = worker_notes(worker);
    struct error error;
    worker_set_deadline(worker, LOAD_SECONDS);
    const struct plugin *plugin = plugin_load(survey->folders, survey->names.items[task], &error);
    worker_send(worker, span_of(plugin ? plugin_game(plugin)->summary : error.message));
    if (plugin && plugin_game(plugin)->options) {
        worker_send(worker, (struct span){"", 1});
        worker_send(worker, span_of(plugin_game(plugin)->options));
    }
    notes->has_loaded = plugin != NULL;
}

static void describe_fault(const struct survey *survey, const struct pool_result *result)
{
    struct error fault;
    char *path = search_find(survey->folders, survey->names.items[result->task], &fault);
    worker_describe_end(result->end, &fault);
    buffer_clear(result->sent);
    buffer_print(result->sent, "%s: %s while loading", path ? path : "it", fault.message);
    free(path);
}

static bool add_entry(void *context, const struct pool_result *result)
{
    const struct survey *survey = context;
    const struct probe_notes *notes = result->notes;
    if (result->end.fate != WORKER_RETURNED) {
        describe_fault(survey, result);
    }
    struct span options = buffer_span(result->sent);
    struct span lines = span_take(&options, '\0');
    struct buffer text = {0};
    add_visible(&text, span_take(&lines, '\n'));
    survey->catalog->entries[survey->catalog->count++] = (struct catalog_entry){
        .name = copy_string(survey->names.items[result->task]),
        .is_broken = !notes->has_loaded,
        .text = copy_span(buffer_span(&text)),
        .options = copy_span(options),
    };
    buffer_free(&text);
    return true;
}

bool catalog_load(struct catalog *catalog, const struct words *folders, struct error *error)
{
    struct survey survey = {.folders = folders, .catalog = catalog};
    search_list(folders, &survey.names);
    *catalog = (struct catalog){.entries = allocate(survey.names.count, sizeof *catalog->entries)};
    const struct pool_plan plan = {
        .task_count = survey.names.count,
        .jobs = PROBES_AT_ONCE,
        .notes_size = sizeof(struct probe_notes),
        .context = &survey,
        .run = probe,
        .deliver = add_entry,
    };
    const bool ok = pool_run(&plan, error);
    words_free(&survey.names);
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

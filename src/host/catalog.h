/* The games on the search path. Each is loaded in a process of its own, so one that crashes or
 * hangs while loading is only an entry with a problem. */
#ifndef HOST_CATALOG_H
#define HOST_CATALOG_H

#include "util/words.h"

struct catalog_entry {
    char *name;
    bool is_broken;
    char *text;    /* The summary, or what is wrong; one line that is safe to print. */
    char *options; /* The game's own bytes, or empty. */
    struct words preset_names, preset_arguments; /* Side by side. */
};

struct catalog {
    const struct words *folders;   /* Those that it was loaded from. */
    struct catalog_entry *entries; /* Sorted by name. */
    size_t count;
};

bool catalog_load(struct catalog *catalog, const struct words *folders, struct error *error);
void catalog_free(struct catalog *catalog);

#endif

#include "exec/environment.h"

#include "exec/pin/seed.h"
#include "util/file.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define LIBRARY "gamehost-pin.so"
#define BUILT_RUNTIME "src/exec/runtime"
#define INSTALLED_RUNTIME PKGLIBDIR "/runtime"

static bool holds_library(const char *folder)
{
    char *path = format_string("%s/" LIBRARY, folder);
    const bool exists = access(path, R_OK) == 0;
    free(path);
    return exists;
}

char *environment_find_runtime(struct error *error)
{
    char *beside = executable_folder();
    char *folder = format_string("%s/" BUILT_RUNTIME, beside ? beside : "");
    free(beside);
    if (!holds_library(folder)) {
        free(folder);
        folder = copy_string(INSTALLED_RUNTIME);
    }
    if (!holds_library(folder)) {
        set_error(error, "%s/" LIBRARY " is missing; run 'make' or 'make install' again", folder);
    } else if (strchr(folder, ':')) {
        set_error(error, "no library can be preloaded from %s, whose name has a colon", folder);
    } else {
        return folder;
    }
    free(folder);
    return NULL;
}

static bool is_named(const char *variable, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(variable, name, length) == 0 && variable[length] == '=';
}

void environment_inherit(struct words *variables)
{
    for (char **variable = environ; *variable; variable++) {
        if (!is_named(*variable, SEED_VARIABLE)) {
            words_add(variables, span_of(*variable));
        }
    }
}

static char **find(const struct words *variables, const char *name)
{
    for (size_t i = 0; i < variables->count; i++) {
        if (is_named(variables->items[i], name)) {
            return &variables->items[i];
        }
    }
    return NULL;
}

const char *environment_get(const struct words *variables, const char *name)
{
    char *const *variable = find(variables, name);
    return variable ? *variable + strlen(name) + 1 : NULL;
}

void environment_set(struct words *variables, const char *name, const char *value)
{
    char *fresh = format_string("%s=%s", name, value);
    char **old = find(variables, name);
    if (old) {
        free(*old);
        *old = fresh;
    } else {
        words_add(variables, span_of(fresh));
        free(fresh);
    }
}

static void prepend(struct words *variables, const char *name, const char *item)
{
    const char *old = environment_get(variables, name);
    char *list = old && old[0] ? format_string("%s:%s", item, old) : copy_string(item);
    environment_set(variables, name, list);
    free(list);
}

void environment_add_terminal(struct words *variables, const char *runtime)
{
    environment_set(variables, "TERM", "dumb");
    environment_set(variables, "COLUMNS", "80");
    environment_set(variables, "LINES", "24");
    environment_set(variables, "INPUTRC", "/dev/null");
    environment_set(variables, "PYTHONDONTWRITEBYTECODE", "1");
    prepend(variables, "PYTHONPATH", runtime);
}

static void add_preload(struct words *variables, const char *runtime)
{
    /* A space separates the entries of LD_PRELOAD, but not those of LD_LIBRARY_PATH. */
    if (strchr(runtime, ' ')) {
        prepend(variables, "LD_LIBRARY_PATH", runtime);
        prepend(variables, "LD_PRELOAD", LIBRARY);
        return;
    }
    char *path = format_string("%s/" LIBRARY, runtime);
    prepend(variables, "LD_PRELOAD", path);
    free(path);
}

void environment_add_pin(struct words *variables, const char *runtime, uint64_t seed)
{
    char *number = format_string("%" PRIu64, seed);
    environment_set(variables, SEED_VARIABLE, number);
    free(number);
    add_preload(variables, runtime);
    environment_set(variables, "TZ", "UTC0");
    environment_set(variables, "PYTHONHASHSEED", "0");
    /* AddressSanitizer otherwise refuses to run unless its own library comes first. */
    prepend(variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

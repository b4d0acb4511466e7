#include "program/environment.h"

#include "config.h"
#include "program/process.h"
#include "util/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define LIBRARY "gamehost-pin.so"
#define JAVA_LAUNCHER "gamehost-java-launcher.so"
#define JAVA_AGENT "gamehost-java-agent.so"
#define BUILT_RUNTIME "src/exec/runtime"
#define INSTALLED_RUNTIME PKGLIBDIR "/runtime"

static bool holds_library(const char *folder)
{
    SCOPED_FREE char *path = format_string("%s/" LIBRARY, folder);
    return access(path, R_OK) == 0;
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

void environment_inherit(struct words *variables)
{
    for (char **variable = environ; *variable; variable++) {
        if (!span_starts_with(span_of(*variable), span_of(PIN_PREFIX))) {
            words_add(variables, span_of(*variable));
        }
    }
}

static char **find_variable(const struct words *variables, const char *name)
{
    const size_t length = strlen(name);
    for (size_t i = 0; i < variables->count; i++) {
        const char *variable = variables->items[i];
        /* Every play asks this thousands of times, and the first letter mostly settles it. */
        if (variable[0] == name[0] && strncmp(variable, name, length) == 0 &&
            variable[length] == '=') {
            return &variables->items[i];
        }
    }
    return NULL;
}

const char *environment_get(const struct words *variables, const char *name)
{
    char *const *variable = find_variable(variables, name);
    return variable ? *variable + strlen(name) + 1 : NULL;
}

void environment_set(struct words *variables, const char *name, const char *value)
{
    char *fresh = format_string("%s=%s", name, value);
    char **old = find_variable(variables, name);
    if (old) {
        free(*old);
        *old = fresh;
    } else {
        words_add(variables, span_of(fresh));
        free(fresh);
    }
}

/* Sets the variable to `value`, which it frees. */
static void set_owned(struct words *variables, const char *name, char *value)
{
    environment_set(variables, name, value);
    free(value);
}

static void unset(struct words *variables, const char *name)
{
    char **old = find_variable(variables, name);
    if (old) {
        free(*old);
        *old = variables->items[--variables->count];
        variables->items[variables->count] = NULL;
    }
}

/* Puts `item`, which it frees, first in a list. */
static void prepend(struct words *variables, const char *name, char *item, char separator)
{
    const char *old = environment_get(variables, name);
    set_owned(variables, name,
              old && old[0] ? format_string("%s%c%s", item, separator, old) : copy_string(item));
    free(item);
}

static void add_terminal(struct words *variables, const char *runtime, bool has_screen)
{
    if (has_screen) {
        environment_set(variables, "TERM", "xterm-256color");
        unset(variables, "COLUMNS");
        unset(variables, "LINES");
    } else {
        environment_set(variables, "TERM", "dumb");
        environment_set(variables, "COLUMNS", "80");
        environment_set(variables, "LINES", "24");
    }
    environment_set(variables, "INPUTRC", "/dev/null");
    environment_set(variables, "PYTHONDONTWRITEBYTECODE", "1");
    prepend(variables, "PYTHONPATH", copy_string(runtime), ':');
}

static void add_format_2(struct words *variables, const char *runtime)
{
    static const char *const preferences[] = {
        /* By these, programs choose their language and colours. */
        "LANGUAGE", "NO_COLOR", "FORCE_COLOR", "CLICOLOR_FORCE", "COLORTERM", "TMUX",
        "TERM_PROGRAM", "CI",
        /* These change what a runtime prints. A JVM announces its three. */
        "PYTHONIOENCODING", "PYTHONWARNINGS", "RUST_BACKTRACE", "JAVA_TOOL_OPTIONS",
        "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(preferences); i++) {
        unset(variables, preferences[i]);
    }
    environment_set(variables, FORMAT_VARIABLE, "2");
    environment_set(variables, "LANG", "C.UTF-8");
    environment_set(variables, "LC_ALL", "C.UTF-8");
    const char *path = environment_get(variables, "PATH");
    set_owned(variables, "PATH",
              format_string("%s/bin:%s", runtime, path ? path : program_search_path()));
}

static void add_preload(struct words *variables, const char *runtime, const char *library)
{
    /* A space separates the entries of LD_PRELOAD, but not those of LD_LIBRARY_PATH. */
    if (strchr(runtime, ' ')) {
        prepend(variables, "LD_LIBRARY_PATH", copy_string(runtime), ':');
        prepend(variables, "LD_PRELOAD", copy_string(library), ':');
    } else {
        prepend(variables, "LD_PRELOAD", format_string("%s/%s", runtime, library), ':');
    }
    /* AddressSanitizer otherwise refuses to run unless its own library comes first. */
    prepend(variables, "ASAN_OPTIONS", copy_string("verify_asan_link_order=0"), ':');
}

static void add_pin(struct words *variables, const char *runtime,
                    const struct environment_plan *plan)
{
    set_owned(variables, SEED_VARIABLE, format_string("%" PRIu64, *plan->seed));
    add_preload(variables, runtime, LIBRARY);
    environment_set(variables, "TZ", "UTC0");
    environment_set(variables, "PYTHONHASHSEED", "0");
    if (plan->notes) {
        environment_set(variables, NOTES_VARIABLE, plan->notes);
    }
}

/* Names the start-up files of the languages that format 2 pins. */
static void add_languages(struct words *variables, const char *runtime)
{
    prepend(variables, "NODE_OPTIONS", format_string("--require \"%s/gamehost-pin.cjs\"", runtime),
            ' ');
    prepend(variables, "RUBYLIB", copy_string(runtime), ':');
    prepend(variables, "RUBYOPT", copy_string("-rgamehost-pin"), ' ');
    set_owned(variables, "LUA_INIT_5_4", format_string("@%s/gamehost-pin.lua", runtime));
    set_owned(variables, "BASH_ENV", format_string("%s/gamehost-pin.bash", runtime));
    environment_set(variables, "PERL_HASH_SEED", "0");
}

static void add_java_options(struct words *variables, const char *runtime,
                             const struct environment_plan *plan)
{
    SCOPED(buffer) options = {0};
    if (plan->max_memory > 0) {
        /* The rest is for the JVM's own code, stacks and tables. */
        buffer_print(&options, "-XX:MaxRAM=%zu\n-XX:MaxRAMPercentage=50.0\n", plan->max_memory);
    }
    if (HAVE_JDK && plan->seed && plan->format >= 2) {
        /* Without its performance counters, a JVM leaves the pinned clock alone. */
        buffer_print(&options,
                     "-agentpath:%s/" JAVA_AGENT "\n-XX:+UnlockDiagnosticVMOptions\n"
                     "-XX:DisableIntrinsic=_nanoTime\n-XX:-UsePerfData\n",
                     runtime);
    }
    if (options.length > 0) {
        set_owned(variables, JAVA_VARIABLE, copy_span(buffer_span(&options)));
    }
}

void environment_add(struct words *variables, const char *runtime,
                     const struct environment_plan *plan)
{
    add_terminal(variables, runtime, plan->has_screen);
    add_java_options(variables, runtime, plan);
    if (plan->format >= 2) {
        add_format_2(variables, runtime);
    }
    if (plan->seed) {
        add_pin(variables, runtime, plan);
    } else if (plan->max_memory > 0) {
        add_preload(variables, runtime, JAVA_LAUNCHER);
    }
    if (plan->seed && plan->format >= 2) {
        add_languages(variables, runtime);
    }
}

/* The notes. */

/* The file is in memory, and a program opens it through /proc. So nothing is left to clear up, and
 * the program inherits no descriptor. */
struct pin_notes {
    int fd;
    char *path;
};

struct pin_notes *pin_notes_open(void)
{
    const int fd = memfd_create("gamehost-notes", MFD_CLOEXEC);
    if (fd < 0) {
        return NULL;
    }
    struct pin_notes *notes = allocate(1, sizeof *notes);
    *notes = (struct pin_notes){fd, format_string("/proc/%ld/fd/%d", (long)getpid(), fd)};
    return notes;
}

void pin_notes_close(struct pin_notes *notes)
{
    if (notes) {
        close(notes->fd);
        free(notes->path);
        free(notes);
    }
}

const char *pin_notes_path(const struct pin_notes *notes)
{
    return notes ? notes->path : NULL;
}

bool pin_notes_has(const struct pin_notes *notes, enum pin_note note)
{
    char byte = 0;
    return notes && pread(notes->fd, &byte, 1, note) == 1 && byte != 0;
}

static const char *likely_cause(const struct pin_notes *notes)
{
    if (notes && !pin_notes_has(notes, PIN_NOTE_LOADED)) {
        return "it did not load the pinning library, as a static or setgid binary does not";
    }
    if (!HAVE_JDK && pin_notes_has(notes, PIN_NOTE_JAVA)) {
        return NO_JAVA_MESSAGE;
    }
    if (pin_notes_has(notes, PIN_NOTE_TIMER)) {
        return "it reads the clock after a timer or a timeout, and how many of those pass differs "
               "from run to run";
    }
    return NULL;
}

void pin_notes_explain(const struct pin_notes *notes, struct error *cause)
{
    const char *known = likely_cause(notes);
    if (known) {
        set_error(cause, "%s", known);
        return;
    }
    set_error(
        cause,
        "it depends on something that is not pinned, such as %s%san address, the order of its "
        "threads, a file outside its folder, or a static or setgid program that it starts",
        pin_notes_has(notes, PIN_NOTE_RUNNING_CLOCK) ? "the monotonic clock, " : "",
        pin_notes_has(notes, PIN_NOTE_PROCESS_NUMBER) ? "its process number, " : "");
}

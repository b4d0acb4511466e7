/* The library's settings and notes, and the stand-ins that have nothing to do with chance or time.
 * Built alone, this file serves a JVM that is not pinned. */
#include "pin.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    atomic_bool are_known;
    _Atomic uint64_t seed;
    atomic_bool is_format_1;
    const char *_Atomic notes;
} settings = {.is_format_1 = true};

/* A stand-in may be called before any constructor has run, by that of another library. */
static void read_settings(void)
{
    const char *seed = settings.are_known ? NULL : getenv(SEED_VARIABLE);
    if (seed) {
        settings.seed = strtoull(seed, NULL, 10);
        settings.is_format_1 = !getenv(FORMAT_VARIABLE);
        settings.notes = getenv(NOTES_VARIABLE);
        settings.are_known = true;
    }
}

/* The program may clear its environment later. */
__attribute__((constructor)) static void start(void)
{
    leave_note(PIN_NOTE_LOADED);
}

uint64_t pinned_seed(void)
{
    read_settings();
    return settings.seed;
}

bool is_format_1(void)
{
    read_settings();
    return settings.is_format_1;
}

bool are_notes_read(void)
{
    read_settings();
    return settings.notes != NULL;
}

void leave_note(enum pin_note note)
{
    static atomic_bool is_left[PIN_NOTE_COUNT];
    if (!are_notes_read() || atomic_exchange(&is_left[note], true)) {
        return;
    }
    const int saved = errno;
    const int fd = open(settings.notes, O_WRONLY | O_CLOEXEC);
    if (fd >= 0) {
        is_left[note] = pwrite(fd, "1", 1, note) == 1;
        close(fd);
    }
    errno = saved;
}

/* The name is asked of the loader, since headers rename functions for a 64-bit time_t. */
any_function *find_real(any_function *_Atomic *found, any_function *stand_in)
{
    union {
        any_function *function;
        void *address;
    } real = {*found}, own = {stand_in};
    Dl_info symbol;
    if (!real.function && dladdr(own.address, &symbol)) {
        real.address = dlsym(RTLD_NEXT, symbol.dli_sname);
        *found = real.function;
    }
    return real.function;
}

/* A program that draws with curses is noted, since a transcript of lines cannot show that. */

STAND_IN void *initscr(void);
STAND_IN void *newterm(const char *type, FILE *out, FILE *in);

union curses_function {
    void *address;
    void *(*initscr)(void);
    void *(*newterm)(const char *, FILE *, FILE *);
};

/* REAL() would not do: an interpreter loads curses for the eyes of one module alone. */
static union curses_function start_curses(const char *name, const void *caller)
{
    leave_note(PIN_NOTE_CURSES);
    union curses_function real = {dlsym(RTLD_NEXT, name)};
    Dl_info module;
    if (!real.address && dladdr(caller, &module)) {
        real.address = dlsym(dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
    }
    return real;
}

void *initscr(void)
{
    return start_curses("initscr", __builtin_return_address(0)).initscr();
}

void *newterm(const char *type, FILE *out, FILE *in)
{
    return start_curses("newterm", __builtin_return_address(0)).newterm(type, out, in);
}

/* Windows takes all that follows `title` as text. A shell would stumble over "title Bob's game"
 * before it came to run the stand-in for that command. */

#define TITLE "title "

STAND_IN int system(const char *command)
{
    const bool is_title = command && strncasecmp(command, TITLE, strlen(TITLE)) == 0;
    return REAL(system)(is_title && !is_format_1() && !strpbrk(command, "&|") ? TITLE : command);
}

/* Options go to a JVM through its launcher. A JVM prints a line about those that it finds in
 * JAVA_TOOL_OPTIONS, which would be part of the program's output. */

#define MAX_OPTIONS 16

/* What main() of java, javac and the other tools calls in libjli, since Java 7. */
STAND_IN int JLI_Launch(int argc, char **argv, int tool_argc, const char **tool_argv,
                        int class_count, const char **classes, const char *full_version,
                        const char *version, const char *program, const char *launcher,
                        unsigned char is_tool, unsigned char has_wildcards,
                        unsigned char is_windowed, int ergonomics);

int JLI_Launch(int argc, char **argv, int tool_argc, const char **tool_argv, int class_count,
               const char **classes, const char *full_version, const char *version,
               const char *program, const char *launcher, unsigned char is_tool,
               unsigned char has_wildcards, unsigned char is_windowed, int ergonomics)
{
    static char **words; /* The JVM keeps them. */
    leave_note(PIN_NOTE_JAVA);
    const char *options = getenv(JAVA_VARIABLE);
    /* With no arguments, a tool prints how to use it. */
    if (options && argc > 1) {
        words = calloc((size_t)argc + MAX_OPTIONS + 1, sizeof *words);
        bool ok = words != NULL;
        int count = 1;
        for (const char *end; ok && count <= MAX_OPTIONS && (end = strchr(options, '\n'));
             options = end + 1) {
            /* A tool hands on to its JVM the options that start with -J. */
            ok = asprintf(&words[count++], "%s%.*s", is_tool ? "-J" : "", (int)(end - options),
                          options) >= 0;
        }
        if (!ok) {
            perror(argv[0]);
            return EXIT_FAILURE;
        }
        /* The program's own options come later, and so they win. */
        words[0] = argv[0];
        memcpy(words + count, argv + 1, (size_t)(argc - 1) * sizeof *words);
        argc += count - 1;
        argv = words;
    }
    return REAL(JLI_Launch)(argc, argv, tool_argc, tool_argv, class_count, classes, full_version,
                            version, program, launcher, is_tool, has_wildcards, is_windowed,
                            ergonomics);
}

/* Hands options to a JVM through its launcher. A JVM prints a line about those that it finds in
 * JAVA_TOOL_OPTIONS, which would be part of the program's output. */
#include "library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_OPTIONS 16

/* What main() of java, javac and the other tools calls in libjli, since Java 7. */
STAND_IN int JLI_Launch(int argc, char **argv, int tool_argc, const char **tool_argv,
                        int class_count, const char **classes, const char *full_version,
                        const char *version, const char *program, const char *launcher,
                        unsigned char is_tool, unsigned char has_wildcards,
                        unsigned char is_windowed, int ergonomics);

/* Returns how many words there are now, or -1 when out of memory. A tool hands on to its JVM
 * the options that start with -J. */
static int add_options(char **words, int count, const char *options, const char *prefix)
{
    for (const char *end; count <= MAX_OPTIONS && (end = strchr(options, '\n'));
         options = end + 1) {
        if (asprintf(&words[count++], "%s%.*s", prefix, (int)(end - options), options) < 0) {
            return -1;
        }
    }
    return count;
}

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
        const int count = words ? add_options(words, 1, options, is_tool ? "-J" : "") : -1;
        if (count < 0) {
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

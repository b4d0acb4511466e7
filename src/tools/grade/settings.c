#include "tools/grade/settings.h"

#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>

static bool ends_path(char byte)
{
    return byte == '\0' || strchr(COMMAND_SEPARATORS, byte);
}

/* Whether `text` stands in the command where a path starts, and with `is_whole`, where it ends. */
static bool command_holds(const char *command, const char *text, bool is_whole)
{
    for (const char *at = command; at && (at = strstr(at, text)); at++) {
        if ((at == command || at[-1] == '/' || ends_path(at[-1])) &&
            (!is_whole || ends_path(at[strlen(text)]))) {
            return true;
        }
    }
    return false;
}

static bool commands_hold(const struct grade_settings *settings, const char *before,
                          const char *name, const char *after)
{
    char *text = format_string("%s%s%s", before, name, after);
    const bool is_whole = after[0] == '\0';
    const bool holds = command_holds(settings->build, text, is_whole) ||
                       command_holds(settings->exec.command, text, is_whole);
    free(text);
    return holds;
}

bool settings_name_file(const struct grade_settings *settings, const char *name)
{
    return words_contain(&settings->sources, name) || commands_hold(settings, "", name, "");
}

bool settings_name_folder(const struct grade_settings *settings, const char *name)
{
    /* The bare name is no sign: -o hw1 names a program, though the folder may be hw1 too. */
    static const char *const takers[] = {"cd ", "-C ", "-I ", "-I", "-S ", "-cp ", "-m ", "find "};
    bool is_named = commands_hold(settings, "", name, "/");
    for (size_t i = 0; i < COUNT_OF(takers); i++) {
        is_named |= commands_hold(settings, takers[i], name, "");
    }
    /* A package of Python's or of Java's. */
    is_named |=
        commands_hold(settings, "-m ", name, ".") || commands_hold(settings, "java ", name, ".");
    for (size_t i = 0; i < settings->sources.count; i++) {
        is_named |= path_lies_in(settings->sources.items[i], name);
    }
    return is_named;
}

size_t settings_write_to(const struct grade_settings *settings, const char *path)
{
    const char *const paths[] = {settings->csv, settings->html, settings->gradebook};
    size_t count = 0;
    for (size_t i = 0; path && i < COUNT_OF(paths); i++) {
        count += paths[i] && strcmp(paths[i], path) == 0;
    }
    return count;
}

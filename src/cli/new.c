#include "cli/commands.h"

#include "cli/values.h"
#include "tools/new.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: gamehost new NAME [OPTION]...\n"
    "Write DIR/NAME/: a small game to make your own, a Makefile and a transcript.\n";

static bool read_language(const char *value, void *target, struct error *error)
{
    const bool is_cxx = span_is_any_case(span_of(value), "c++");
    *(enum scaffold_language *)target = is_cxx ? SCAFFOLD_CXX : SCAFFOLD_C;
    return is_cxx || span_is_any_case(span_of(value), "c") ||
           FAIL(error, "expected c or c++, not '%s'", value);
}

static void print_next_steps(const struct scaffold *scaffold, const char *folder)
{
    const char *name = scaffold->name;
    struct buffer quoted = {0};
    add_quoted(&quoted, folder);
    printf("Wrote %s%s, a Makefile and %s.transcript. Next:\n"
           "\n"
           "    cd %s%s\n"
           "    make play       # build %s.so and play it\n"
           "    make check      # replay the transcript, and validate the plugin\n"
           "    make install    # add it to the games of 'gamehost --list'\n",
           name, scaffold_source_suffix(scaffold), name, folder[0] == '-' ? "./" : "",
           buffer_string(&quoted), name);
    buffer_free(&quoted);
}

static enum status run(const struct command_line *line, struct scaffold scaffold,
                       const char *parent)
{
    if (line->operands.count != 1) {
        return options_refuse(line, "give one name for the new game");
    }
    const char *name = line->operands.items[0];
    struct error error;
    scaffold.name = name;
    if (!scaffold_check_name(name, &error)) {
        return options_refuse(line, "%s", error.message);
    }
    const char *slash = !parent || span_ends_with(span_of(parent), "/") ? "" : "/";
    char *folder = format_string("%s%s%s", parent ? parent : "", slash, name);
    const enum status status = scaffold_write(&scaffold, folder, &error);
    if (status == STATUS_OK) {
        print_next_steps(&scaffold, folder);
    } else {
        complain("%s", error.message);
    }
    free(folder);
    return status;
}

enum status new_main(char **arguments)
{
    struct command_line line = {.command = "new", .usage = usage};
    struct scaffold scaffold = {.language = SCAFFOLD_C};
    const char *parent = NULL;
    const struct option table[] = {
        {"--lang", "LANGUAGE", "c or c++ (default: c)", read_language, &scaffold.language, 0},
        {"--grid", NULL, "start from a board that is played by mouse", read_flag,
         &scaffold.has_grid, 0},
        {"--dir", "DIR", "where to make the folder (default: here)", read_text, &parent, 0},
    };
    options_add(&line, table, COUNT_OF(table));
    enum status status = STATUS_OK;
    if (options_parse(&line, arguments, &status)) {
        status = run(&line, scaffold, parent);
    }
    words_free(&line.operands);
    return status;
}

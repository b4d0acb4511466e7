#include "cli/commands.h"

#include "util/file.h"
#include "util/memory.h"
#include "util/suggest.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* grade is a program of its own, so that a player never loads its libraries. */
static enum status start_grade(char **arguments)
{
    struct words line = {0};
    char *path = find_helper_program("gamehost-grade");
    WORDS_ADD(&line, path);
    words_add_each(&line, (const char *const *)arguments);
    execv(path, line.items);
    complain("cannot run %s: %s", path, strerror(errno));
    free(path);
    words_free(&line);
    return STATUS_FAILED;
}

static const struct {
    const char *name;
    command_main *run;
} commands[] = {
    {"record", record_main}, {"replay", replay_main},     {"autoplay", autoplay_main},
    {"new", new_main},       {"validate", validate_main}, {"grade", start_grade},
};

command_main *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0) {
            return commands[i].run;
        }
    }
    return NULL;
}

void suggest_command(const char *word, struct error *error)
{
    struct suggestion suggestion = {.typed = span_of(word)};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        suggestion_offer(&suggestion, commands[i].name);
    }
    suggestion_add_to(&suggestion, error);
}

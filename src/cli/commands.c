#include "cli/commands.h"

#include "util/memory.h"
#include "util/suggest.h"

static const struct {
    const char *name;
    command_main *run;
} commands[] = {
    {"record", record_main}, {"replay", replay_main},     {"autoplay", autoplay_main},
    {"new", new_main},       {"validate", validate_main}, {"grade", grade_main},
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

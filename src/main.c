/* gamehost: runs the command that the first argument names, or else plays a game. */
#include "cli/commands.h"
#include "host/plugin.h"
#include "util/file.h"

#include <errno.h>
#include <unistd.h>

#define PROGRAM_NAME "gamehost"

/* grade is a program of its own, so that a player never loads its libraries. */
static enum status start_grade(char **arguments)
{
    SCOPED(words) line = {0};
    SCOPED_FREE char *path = find_helper_program("gamehost-grade");
    WORDS_ADD(&line, path);
    words_add_each(&line, (const char *const *)arguments);
    execv(path, line.items);
    complain("cannot run %s: %s", path, strerror(errno));
    return STATUS_FAILED;
}

static const struct subcommand commands[] = {
    {"record", record_main},
    {"replay", replay_main},
    {"grade", start_grade},
    {"autoplay", autoplay_main},
    {"new", new_main},
    {"validate", validate_main},
    {NULL, NULL},
};

static bool is_game(const char *name)
{
    SCOPED(words) folders = {0};
    SCOPED(words) games = {0};
    search_add_standard_folders(&folders);
    search_list(&folders, &games);
    return words_contain(&games, name);
}

static enum status dispatch(char **argv)
{
    const char *name = file_name_of(argv[0]);
    const char *linked_game = span_starts_with(span_of(name), span_of(PROGRAM_NAME)) ? NULL : name;
    for (const struct subcommand *command = commands; argv[1] && command->name; command++) {
        if (strcmp(argv[1], command->name) == 0 && !(linked_game && is_game(linked_game))) {
            return command->run(argv + 2);
        }
    }
    return play_main(argv + 1, linked_game, commands);
}

int main(int argc, char **argv)
{
    return argc < 1 ? STATUS_FAILED : run_command(dispatch, argv);
}

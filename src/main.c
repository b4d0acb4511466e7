#include "cli/process.h"
#include "host/search.h"
#include "util/file.h"

#define PROGRAM_NAME "gamehost"

static bool is_game(const char *name)
{
    struct words folders = {0};
    struct words games = {0};
    search_add_standard_folders(&folders);
    search_list(&folders, &games);
    const bool found = words_contain(&games, name);
    words_free(&games);
    words_free(&folders);
    return found;
}

static enum status dispatch(char **argv)
{
    const char *name = file_name_of(argv[0]);
    const char *linked_game = span_starts_with(span_of(name), span_of(PROGRAM_NAME)) ? NULL : name;
    command_main *command = argv[1] ? find_command(argv[1]) : NULL;
    if (command && !(linked_game && is_game(linked_game))) {
        return command(argv + 2);
    }
    return play_main(argv + 1, linked_game);
}

int main(int argc, char **argv)
{
    return argc < 1 ? STATUS_FAILED : process_run(dispatch, argv);
}

/* One function for each command. `arguments` follow the command's name, and end in NULL. A command
 * complains of whatever goes wrong; run_command() checks that standard output was written. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "util/words.h"

typedef enum status command_main(char **arguments);

struct subcommand {
    const char *name;
    command_main *run;
};

command_main record_main, replay_main, autoplay_main, new_main, validate_main;

/* `linked_game` is the name that the program was called by, or NULL if that is its own. `commands`
 * end in one with no name, and are suggested for a word that is mistyped. */
enum status play_main(char **arguments, const char *linked_game, const struct subcommand *commands);

/* Adds the game's own options and moves to a command's --help. */
enum status print_game_help(const struct words *folders, const char *game);

#endif

/* One function for each command. `arguments` follow the command's name, and end in NULL. A command
 * complains of whatever goes wrong; run_command() checks that standard output was written. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

typedef enum status command_main(char **arguments);

command_main record_main, replay_main, autoplay_main, new_main, validate_main;

/* For a command that options_parse() has ended: returns its status. After --help, it first adds the
 * options and moves of `game`, unless that is NULL. */
enum status end_with_game_help(const struct command_line *line, struct words *folders,
                               const char *game);

#endif

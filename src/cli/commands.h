/* One function for each command. `arguments` follow the command's name, and end in NULL. A command
 * complains of whatever goes wrong; process_run() checks that standard output was written. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "util/words.h"

typedef enum status command_main(char **arguments);

command_main record_main, replay_main, autoplay_main, new_main, validate_main;

/* `linked_game` is the name that the program was called by, or NULL if that is its own. */
enum status play_main(char **arguments, const char *linked_game);

/* --list */
enum status list_games(const struct words *folders);

/* Adds the game's own options and moves to a command's --help. */
enum status print_game_help(const struct words *folders, const char *game);

/* Adds "; did you mean 'replay'?" to the message, if `word` is close to a command. */
void suggest_command(const char *word, struct error *error);

/* The command of that name, or NULL. */
command_main *find_command(const char *name);

#endif

/* What main() does around a command, in gamehost and in gamehost-grade. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "cli/commands.h"

/* Prepares the process, runs the command, and checks that standard output was written. Returns
 * main()'s status. */
int process_run(command_main *command, char **arguments);

#endif

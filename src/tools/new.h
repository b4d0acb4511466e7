/* The folder that `gamehost new` writes. */
#ifndef TOOLS_NEW_H
#define TOOLS_NEW_H

#include "util/base.h"

enum new_game_language {
    LANGUAGE_C,
    LANGUAGE_CXX
};

struct new_game {
    const char *name;
    const char *parent; /* Where its folder goes. NULL for the current one. */
    enum new_game_language language;
    bool has_grid; /* A board that is played by mouse, in the place of a game of lines alone. */
};

/* Whether `name` can stand unquoted in a file name, a Makefile and a command. */
bool new_game_check_name(const char *name, struct error *error);

/* Makes the game's folder, which must not exist, and any missing parents, and prints the next
 * steps. After a failure the folder is gone. */
enum status new_game_write(const struct new_game *wanted, struct error *error);

#endif

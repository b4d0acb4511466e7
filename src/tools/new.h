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
    enum new_game_language language;
    bool has_grid; /* A board that is played by mouse, in the place of a game of lines alone. */
};

/* ".c" or ".cpp". */
const char *new_game_source_suffix(const struct new_game *wanted);

/* Whether `name` can stand unquoted in a file name, a Makefile and a command. */
bool new_game_check_name(const char *name, struct error *error);

/* Makes `folder`, which must not exist, and any missing parents. After a failure it is gone. */
enum status new_game_write(const struct new_game *wanted, const char *folder, struct error *error);

#endif

/* The folder that `gamehost new` writes. */
#ifndef TOOLS_NEW_H
#define TOOLS_NEW_H

#include "util/error.h"

enum scaffold_language {
    SCAFFOLD_C,
    SCAFFOLD_CXX
};

struct scaffold {
    const char *name;
    enum scaffold_language language;
    bool has_grid; /* A board that is played by mouse, in the place of a game of lines alone. */
};

/* ".c" or ".cpp". */
const char *scaffold_source_suffix(const struct scaffold *scaffold);

/* Whether `name` can stand unquoted in a file name, a Makefile and a command. */
bool scaffold_check_name(const char *name, struct error *error);

/* Makes `folder`, which must not exist, and any missing parents. After a failure it is gone. */
enum status scaffold_write(const struct scaffold *scaffold, const char *folder,
                           struct error *error);

#endif

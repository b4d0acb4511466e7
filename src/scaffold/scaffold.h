/* The folder that `gamehost new` writes. */
#ifndef SCAFFOLD_SCAFFOLD_H
#define SCAFFOLD_SCAFFOLD_H

#include "util/error.h"

/* Whether `name` can stand unquoted in a file name, a Makefile and a command. */
bool scaffold_check_name(const char *name, struct error *error);

/* Makes `folder`, which must not exist, and any missing parents. After a failure it is gone. */
enum status scaffold_write(const char *folder, const char *name, struct error *error);

#endif

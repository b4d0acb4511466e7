/* Holds a plugin to the list in imports.h. */
#ifndef TOOLS_VALIDATE_IMPORT_CHECK_H
#define TOOLS_VALIDATE_IMPORT_CHECK_H

#include "tools/validate/child_run.h"

/* Fails the child if the game has an import that is not allowed. True if the runtime of its
 * language has some: from now on, any use of those fails the child, so the game must be played. */
bool import_check_start(struct child *child);

#endif

/* What a plugin must not take from the C and C++ libraries, because it would break replay. */
#ifndef TOOLS_VALIDATE_IMPORTS_H
#define TOOLS_VALIDATE_IMPORTS_H

#include "util/words.h"

/* Parts the imports of `file` into the game's own, and those that the runtime of its language has
 * whether or not the game uses them. Returns a remark on calls to the latter; NULL if the file
 * holds no runtime. */
const char *imports_divide(const struct words *symbols, struct span file, struct words *own,
                           struct words *of_runtime);

/* Adds a line for each kind of import that is not allowed: the names, and what to use instead. */
void imports_describe(struct buffer *out, const struct words *symbols);

#endif

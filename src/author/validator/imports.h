/* What a plugin must not take from the C and C++ libraries, because it would break replay. */
#ifndef VALIDATOR_IMPORTS_H
#define VALIDATOR_IMPORTS_H

#include "util/words.h"

/* Adds a line for each kind of import that is not allowed: the names, and what to use instead. */
void imports_describe(struct buffer *out, const struct words *symbols);

#endif

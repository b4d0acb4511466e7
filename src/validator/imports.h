/* What a plugin takes from the C and C++ libraries, and which of that would break replay. */
#ifndef VALIDATOR_IMPORTS_H
#define VALIDATOR_IMPORTS_H

#include "util/words.h"

/* Adds the names that `file`, an ELF file for this machine, takes from other libraries. False if
 * it has no symbol table that can be read. Any bytes are safe to pass. */
bool imports_read(struct words *names, struct span file);

/* Adds a line for each kind of import that is not allowed: the names, and what to use instead. */
void imports_describe(struct buffer *out, const struct words *symbols);

#endif

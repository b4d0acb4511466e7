/* Reads a shared library's dynamic symbols from its file. */
#ifndef VALIDATOR_SYMBOLS_H
#define VALIDATOR_SYMBOLS_H

#include "util/words.h"

/* Adds the names that `file`, an ELF file for this machine, takes from other libraries. False if
 * it has no symbol table that can be read. Any bytes are safe to pass. */
bool symbols_add_imports(struct words *names, struct span file);

#endif

/* What a plugin must not take from the C and C++ libraries, because it would break replay. */
#ifndef TOOLS_VALIDATE_IMPORTS_H
#define TOOLS_VALIDATE_IMPORTS_H

#include "tools/validate/child.h"

/* Fails the child if the game has an import that is not allowed. True if the runtime of its
 * language has some: from now on, any use of those fails the child, so the game must be played. */
bool import_check_start(struct child *child);

/* Its parts. `file` should be an ELF file for this machine, but any bytes are safe to pass. */

/* Adds the names of what it imports. False if no symbol table can be read. */
bool elf_add_imports(struct words *names, struct span file);

/* Calls `visit` for each place where the loader puts the address of an import. `offset` counts
 * from where the library is loaded. */
void elf_visit_slots(struct span file,
                     void (*visit)(void *context, struct span name, size_t offset), void *context);

/* Adds a line for each kind of import that is not allowed: the names, and what to use instead. */
void imports_describe(struct buffer *out, const struct words *symbols);

#endif

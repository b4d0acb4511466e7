/* Reads what a shared library takes from others. `file` should be an ELF file for this machine,
 * but any bytes are safe to pass. */
#ifndef TOOLS_VALIDATE_ELF_FILE_H
#define TOOLS_VALIDATE_ELF_FILE_H

#include "util/words.h"

/* Adds the names of the functions and variables. False if no symbol table can be read. */
bool elf_add_imports(struct words *names, struct span file);

/* Calls `visit` for each place where the loader puts the address of an import. `offset` counts
 * from where the library is loaded. */
void elf_visit_slots(struct span file,
                     void (*visit)(void *context, struct span name, size_t offset), void *context);

#endif

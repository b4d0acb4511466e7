/* --cache keeps what one submission did in one file, which is named after all that its contents
 * depend on. So runs may share the folder. */
#ifndef TOOLS_GRADE_CACHE_H
#define TOOLS_GRADE_CACHE_H

#include "tools/grade/assignment.h"

/* What every kept build and play depends on: the commands and limits, the variables, gamehost
 * itself, and the tools and files in reach. If any of it changes, so does the key. */
uint64_t cache_key_of_assignment(const struct assignment *assignment);

/* For the caller to free. NULL without --cache, or if the submission's files cannot be read. */
char *cache_path(const struct assignment *assignment, const struct submission *submission);

#endif

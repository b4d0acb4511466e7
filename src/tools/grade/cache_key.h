/* What a kept build or play depends on, beyond its test. If any of it changes, so does the key. */
#ifndef TOOLS_GRADE_CACHE_KEY_H
#define TOOLS_GRADE_CACHE_KEY_H

#include "tools/grade/assignment.h"

/* The commands and limits, the variables, gamehost itself, and the tools and files in reach. */
uint64_t cache_key_of_assignment(const struct assignment *assignment);

/* That, and the submission's name and files. False if they cannot be read. */
bool cache_key_of_submission(const struct assignment *assignment,
                             const struct submission *submission, uint64_t *key);

#endif

/* The variables that a program is given, as lists of NAME=VALUE. */
#ifndef EXEC_ENVIRONMENT_H
#define EXEC_ENVIRONMENT_H

#include "util/words.h"

#include <stdint.h>

/* The folder of the pinning library and of Python's start-up file, in the build tree or installed.
 * For the caller to free; or NULL. */
char *environment_find_runtime(struct error *error);

void environment_inherit(struct words *variables);

/* NULL if it is not set. */
const char *environment_get(const struct words *variables, const char *name);
void environment_set(struct words *variables, const char *name, const char *value);

/* Makes the terminal look the same wherever a transcript is played. */
void environment_add_terminal(struct words *variables, const char *runtime);

/* Pins chance and the clock. */
void environment_add_pin(struct words *variables, const char *runtime, uint64_t seed);

#endif

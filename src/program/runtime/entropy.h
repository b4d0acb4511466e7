#ifndef PROGRAM_RUNTIME_ENTROPY_H
#define PROGRAM_RUNTIME_ENTROPY_H

#include <stddef.h>

/* Takes the next bytes of the one stream that stands in for the system's random numbers. */
void fill_with_entropy(void *bytes, size_t length);

/* For a runtime that may have drawn some while it started, depending on what is installed. */
__attribute__((visibility("default"))) void gamehost_pin_restart_entropy(void);

#endif

#ifndef EXEC_PIN_ENTROPY_H
#define EXEC_PIN_ENTROPY_H

#include <stddef.h>

/* Takes the next bytes of the one stream that stands in for the system's random numbers. */
void fill_with_entropy(void *bytes, size_t length);

#endif

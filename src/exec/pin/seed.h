/* The pinning library is preloaded into a program, and stands in for the C library's sources of
 * chance. What a seed gives is frozen: transcripts depend on every bit. */
#ifndef EXEC_PIN_SEED_H
#define EXEC_PIN_SEED_H

#include <stdint.h>

/* How the host tells the library the seed. sitecustomize.py reads it too. */
#define SEED_VARIABLE "GAMEHOST_PIN_SEED"

/* Marks a function that takes the place of the C library's. */
#define STAND_IN __attribute__((visibility("default")))

uint64_t pinned_seed(void);

#endif

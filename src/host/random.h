/* The games' random numbers. Frozen: saved games depend on every bit. */
#ifndef HOST_RANDOM_H
#define HOST_RANDOM_H

#include <stdint.h>

/* The state starts as the seed. */
struct random {
    uint64_t state;
};

/* Unbiased, from 0 to bound - 1; any 64 bits for a bound of 0. */
uint64_t random_below(struct random *random, uint64_t bound);

/* A seed from the system, for a player who gave none. */
uint64_t random_fresh_seed(void);

#endif

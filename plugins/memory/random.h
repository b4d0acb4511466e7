/* Park and Miller's "minimal standard", the rand() that printed the assignment's sample run. The
 * C library's own differs from one system to the next. */
#ifndef MEMORY_RANDOM_H
#define MEMORY_RANDOM_H

#include <stdint.h>

enum {
    RANDOM_MULTIPLIER = 16807,
    RANDOM_MODULUS = 2147483647,
    RANDOM_STATE_FOR_ZERO = 123459876 /* A state of 0 would stay 0. */
};

struct rand_state {
    uint32_t state;
};

static inline struct rand_state rand_from_seed(uint64_t seed)
{
    const uint32_t state = (uint32_t)(seed % RANDOM_MODULUS);
    return (struct rand_state){state != 0 ? state : RANDOM_STATE_FOR_ZERO};
}

static inline uint32_t rand_next(struct rand_state *random)
{
    random->state = (uint32_t)((uint64_t)random->state * RANDOM_MULTIPLIER % RANDOM_MODULUS);
    return random->state;
}

#endif

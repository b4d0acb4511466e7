#include "host/random.h"

#include <sys/random.h>
#include <time.h>
#include <unistd.h>

/* SplitMix64, by Steele, Lea and Flood. Its mixing makes neighbouring seeds unrelated. */
static uint64_t next_bits(struct random *random)
{
    random->state += UINT64_C(0x9E3779B97F4A7C15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

uint64_t random_below(struct random *random, uint64_t bound)
{
    uint64_t bits = next_bits(random);
    if (bound == 0) {
        return bits;
    }
    /* Keeping the lowest 2^64 mod bound values would favour small results. */
    const uint64_t unfair = (0 - bound) % bound;
    while (bits < unfair) {
        bits = next_bits(random);
    }
    return bits % bound;
}

uint64_t random_fresh_seed(void)
{
    uint64_t seed = 0;
    if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) == (ssize_t)sizeof seed) {
        return seed;
    }
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct random mixer = {(uint64_t)now.tv_sec << 32 ^ (uint64_t)now.tv_nsec ^ (uint64_t)getpid()};
    return next_bits(&mixer);
}

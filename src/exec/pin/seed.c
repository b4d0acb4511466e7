#include "seed.h"

#include <stdatomic.h>
#include <stdlib.h>

/* It may be called before any constructor has run, by that of another library. */
uint64_t pinned_seed(void)
{
    static _Atomic uint64_t seed;
    static atomic_bool is_known;
    const char *text = is_known ? NULL : getenv(SEED_VARIABLE);
    if (text) {
        seed = strtoull(text, NULL, 10);
        is_known = 1;
    }
    return seed;
}

/* The program may clear its environment later. */
__attribute__((constructor)) static void read_seed(void)
{
    pinned_seed();
}

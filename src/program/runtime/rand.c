/* The C library's generators. rand() has a stream to itself, which no other source disturbs. */
#include "library.h"
#include "seed_origin.h"

#include <stdatomic.h>
#include <stdlib.h>

#define MULTIPLIER 16807
#define MODULUS 2147483647
#define STATE_FOR_ZERO 123459876

/* The last seed was the program's own, so the numbers are the C library's. */
static atomic_bool has_own_seed;

/* Park and Miller's "minimal standard". */
static uint32_t next_rand(void)
{
    static _Atomic uint32_t state; /* 0 until the first draw. */
    uint32_t old = state;
    uint32_t next = 0;
    do {
        const uint64_t from = old ? old : pinned_seed() % MODULUS;
        next = (uint32_t)((from ? from : STATE_FOR_ZERO) * MULTIPLIER % MODULUS);
    } while (!atomic_compare_exchange_weak(&state, &old, next));
    remember_source(SOURCE_RAND, next);
    return next;
}

/* A seed from the clock changes nothing: solutions differ in how often they seed, and must all get
 * the same numbers. Returns whether this seed is kept. */
static bool take_seed(unsigned seed, const void *caller)
{
    if (!is_format_1()) {
        has_own_seed = is_own_seed(seed, caller);
    } else if (are_notes_read() && is_own_seed(seed, caller)) {
        leave_note(PIN_NOTE_SEED_IGNORED);
    }
    return has_own_seed;
}

STAND_IN int rand(void)
{
    return has_own_seed ? REAL(rand)() : (int)next_rand();
}

STAND_IN long random(void)
{
    return has_own_seed ? REAL(random)() : (long)next_rand();
}

STAND_IN void srand(unsigned seed)
{
    if (take_seed(seed, __builtin_return_address(0))) {
        REAL(srand)(seed);
    }
}

STAND_IN void srandom(unsigned seed)
{
    if (take_seed(seed, __builtin_return_address(0))) {
        REAL(srandom)(seed);
    }
}

STAND_IN char *initstate(unsigned seed, char *state, size_t size)
{
    take_seed(seed, __builtin_return_address(0));
    return REAL(initstate)(seed, state, size);
}

/* The numbers of drand48() are the same everywhere, so only a seed that cannot repeat is replaced.
 */
STAND_IN void srand48(long seed)
{
    const bool is_replaced =
        !is_format_1() && is_unsteady_seed((uint32_t)seed, __builtin_return_address(0));
    REAL(srand48)(is_replaced ? (long)pinned_seed() : seed);
}

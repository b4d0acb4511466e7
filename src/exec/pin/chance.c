/* Random numbers. rand() has a stream to itself, which no other source disturbs. */
#include "seed.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/types.h>

#define MULTIPLIER 16807
#define MODULUS 2147483647
#define STATE_FOR_ZERO 123459876

#define ENTROPY_LIMIT 256

/* Declared here, since the C library's headers differ in which of them they have. */
STAND_IN int rand(void);
STAND_IN long random(void);
STAND_IN void srand(unsigned seed);
STAND_IN void srandom(unsigned seed);
STAND_IN ssize_t getrandom(void *bytes, size_t length, unsigned flags);
STAND_IN int getentropy(void *bytes, size_t length);
STAND_IN uint32_t arc4random(void);
STAND_IN uint32_t arc4random_uniform(uint32_t bound);
STAND_IN void arc4random_buf(void *bytes, size_t length);

/* std::random_device::_M_getval() of libstdc++, which would ask the processor. */
STAND_IN unsigned random_device_value(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");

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
    return next;
}

/* The high half of SplitMix64, by Steele, Lea and Flood. */
static uint32_t next_bits(void)
{
    static _Atomic uint64_t draws;
    uint64_t bits =
        pinned_seed() + (atomic_fetch_add(&draws, 1) + 1) * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return (uint32_t)((bits ^ (bits >> 31)) >> 32);
}

static void fill(unsigned char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (unsigned char)next_bits();
    }
}

int rand(void)
{
    return (int)next_rand();
}

long random(void)
{
    return (long)next_rand();
}

/* Solutions differ in how often they seed, and must all get the same numbers. */
void srand(unsigned seed)
{
    (void)seed;
}

void srandom(unsigned seed)
{
    (void)seed;
}

ssize_t getrandom(void *bytes, size_t length, unsigned flags)
{
    (void)flags;
    fill(bytes, length);
    return (ssize_t)length;
}

int getentropy(void *bytes, size_t length)
{
    if (length > ENTROPY_LIMIT) {
        errno = EIO;
        return -1;
    }
    fill(bytes, length);
    return 0;
}

uint32_t arc4random(void)
{
    return next_bits();
}

uint32_t arc4random_uniform(uint32_t bound)
{
    return (uint32_t)((uint64_t)next_bits() * bound >> 32);
}

void arc4random_buf(void *bytes, size_t length)
{
    fill(bytes, length);
}

unsigned random_device_value(void *device)
{
    (void)device;
    return next_bits();
}

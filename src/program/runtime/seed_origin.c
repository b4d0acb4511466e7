/* A seed is the program's own unless it can be worked out from what the program was given. A wrong
 * guess in that direction does little harm: the program still repeats itself. */
#include "seed_origin.h"

#include "library.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A constant that is mixed into a seed is taken to lie below this, and a date above it. */
#define SMALL 65536

/* How far before a call its argument is loaded, in bytes of code. */
#define CALL_REACH 16

static _Atomic uint64_t sources[SOURCE_COUNT]; /* 0 until the program has asked. */
static char *const *arguments;

/* glibc hands a constructor the arguments of main(). */
__attribute__((constructor)) static void keep_arguments(int argc, char *const *argv)
{
    arguments = argc > 0 ? argv + 1 : NULL;
}

void remember_source(enum source source, uint64_t value)
{
    atomic_store_explicit(&sources[source], value, memory_order_relaxed);
}

STAND_IN pid_t getpid(void)
{
    const pid_t number = REAL(getpid)();
    remember_source(SOURCE_PROCESS_NUMBER, (uint64_t)number);
    leave_note(PIN_NOTE_PROCESS_NUMBER);
    return number;
}

static bool is_small(uint32_t signed_number)
{
    return signed_number + SMALL < 2 * SMALL;
}

/* The value itself, in a coarser unit or shifted. */
static bool is_part(uint32_t seed, uint64_t value)
{
    for (uint64_t decimal = value, binary = value; binary >= SMALL; decimal /= 10, binary /= 2) {
        if (seed >= SMALL && (seed == (uint32_t)decimal || seed == (uint32_t)binary)) {
            return true;
        }
    }
    return seed == (uint32_t)value;
}

/* The product has wrapped, so this divides by multiplying with an inverse modulo 2^32. */
static bool is_small_multiple(uint32_t seed, uint32_t value)
{
    const int twos = __builtin_ctz(value | SMALL);
    const uint32_t odd = value >> twos | 1;
    uint32_t inverse = odd;
    while (odd * inverse != 1) {
        inverse *= 2 - odd * inverse; /* Newton's method. */
    }
    const uint32_t factor = (seed >> twos) * inverse % SMALL;
    return seed == value * factor || seed == value * (factor - SMALL);
}

/* No modulus divides the clock's first second, or srand(42) would match a transcript's seed 42. */
static bool is_remainder(uint32_t seed, uint64_t value)
{
    static const uint32_t moduli[] = {1000,      1024,      10000,     32767,   32768,
                                      65535,     65536,     100000,    1000000, 10000000,
                                      100000000, INT32_MAX, UINT32_MAX};
    for (size_t i = 0; i < sizeof moduli / sizeof moduli[0]; i++) {
        if (seed == value % moduli[i]) {
            return true;
        }
    }
    return false;
}

static bool is_mixed_with_constant(uint32_t seed, uint64_t value)
{
    if (seed < SMALL || value < SMALL) {
        return is_remainder(seed, value);
    }
    const uint64_t divisor = value / seed;
    return is_small(seed - (uint32_t)value) || is_small_multiple(seed, (uint32_t)value) ||
           (divisor > 0 && divisor < seed / SMALL && value / divisor == seed) ||
           is_remainder(seed, value);
}

static bool is_mixed_with_source(uint32_t seed, uint32_t a)
{
    for (enum source other = 0; other < SOURCE_COUNT; other++) {
        const uint32_t b = (uint32_t)sources[other];
        if (b != 0 && b != a && (seed == a + b || seed == a - b || seed == (a ^ b))) {
            return true;
        }
        if (b != 0 && seed == a * b) {
            return true;
        }
    }
    return false;
}

static bool is_made_of(uint32_t seed, enum source source, uint64_t value)
{
    if (source == SOURCE_PROCESS_NUMBER) {
        /* What is made of this would not repeat, so here the guess goes the other way. */
        return seed >= SMALL || seed == value || is_mixed_with_source(seed, (uint32_t)value);
    }
    return is_part(seed, value) || (seed >= SMALL && is_mixed_with_source(seed, (uint32_t)value)) ||
           (source < SOURCE_FIRST_ERRATIC && is_mixed_with_constant(seed, value));
}

static bool is_computed(uint32_t seed)
{
    for (enum source source = 0; seed != 0 && source < SOURCE_COUNT; source++) {
        const uint64_t value = sources[source];
        if (value != 0 && is_made_of(seed, source, value)) {
            return true;
        }
    }
    return false;
}

/* Whether an instruction just before the call loads this constant as the first argument. */
static bool is_in_code(uint32_t seed, const char *caller)
{
#if defined(__x86_64__)
    unsigned char load[1 + sizeof seed] = {0xBF}; /* mov $seed, %edi */
    memcpy(load + 1, &seed, sizeof seed);
#elif defined(__aarch64__)
    const uint32_t load[] = {0x52800000 | seed % SMALL << 5}; /* mov w0, #low_half */
#else
    const uint32_t load[] = {seed};
#endif
    return memmem(caller - CALL_REACH, CALL_REACH, load, sizeof load) != NULL;
}

static bool is_in_text(uint32_t seed, const char *text, const char *end)
{
    while (text < end) {
        uint32_t number = 0;
        for (; text < end && *text >= '0' && *text <= '9'; text++) {
            number = number * 10 + (uint32_t)(*text - '0');
        }
        if (number == seed) {
            return true;
        }
        text += text < end;
    }
    return false;
}

/* The pinned clock's first microsecond is 1, and so is many a seed. */
static bool is_written_out(uint32_t seed, const void *caller)
{
    for (char *const *word = arguments; word && *word; word++) {
        if (is_in_text(seed, *word, strchr(*word, '\0'))) {
            return true;
        }
    }
    return is_in_code(seed, caller) || is_in_text(seed, stdin->_IO_read_base, stdin->_IO_read_ptr);
}

bool is_own_seed(uint32_t seed, const void *caller)
{
    return !is_computed(seed) || is_written_out(seed, caller);
}

bool is_unsteady_seed(uint32_t seed, const void *caller)
{
    return (sources[SOURCE_PROCESS_NUMBER] != 0 || sources[SOURCE_RUNNING_MOMENT] != 0) &&
           !is_own_seed(seed, caller);
}

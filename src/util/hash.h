/* FNV-1a. It tells of a change or of damage, but not of one that is made to deceive. */
#ifndef UTIL_HASH_H
#define UTIL_HASH_H

#include "util/base.h"

#define HASH_START UINT64_C(0xCBF29CE484222325)
#define HASH_PRIME UINT64_C(0x100000001B3)
#define HASH_FOLD 32

static inline uint64_t hash_byte(uint64_t hash, unsigned char byte)
{
    return (hash ^ byte) * HASH_PRIME;
}

static inline uint64_t hash_number(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number) * HASH_PRIME;
    return hash ^ hash >> HASH_FOLD;
}

/* The length counts too, so that "ab", "c" differs from "a", "bc". */
static inline uint64_t hash_text(uint64_t hash, struct span text)
{
    for (size_t i = 0; i < text.length; i++) {
        hash = hash_byte(hash, (unsigned char)text.bytes[i]);
    }
    return hash_number(hash, text.length);
}

#endif

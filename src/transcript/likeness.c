#include "transcript/likeness.h"

#include <ctype.h>

#define SCATTER UINT32_C(2654435761)

static void add_feature(struct line_digest *digest, uint32_t feature)
{
    const uint32_t bit = (feature * SCATTER) >> 24;
    const uint64_t mask = UINT64_C(1) << bit % 64;
    digest->count += !(digest->bits[bit / 64] & mask);
    digest->bits[bit / 64] |= mask;
}

struct line_digest line_digest_of(struct span line)
{
    struct line_digest digest = {0};
    uint32_t before = '\n';
    for (size_t i = 0; i < line.length; i++) {
        const uint32_t byte = (uint32_t)tolower((unsigned char)line.bytes[i]);
        if (!is_blank(line.bytes[i])) {
            /* Any number looks a little like any other. */
            add_feature(&digest, isdigit((int)byte) ? '0' : byte);
            add_feature(&digest, before << 8 | byte);
            before = byte;
        }
    }
    add_feature(&digest, before << 8 | '\n');
    return digest;
}

/* Dice's coefficient. */
unsigned likeness(const struct line_digest *a, const struct line_digest *b, unsigned most)
{
    unsigned shared = 0;
    for (size_t i = 0; i < DIGEST_WORDS; i++) {
        shared += (unsigned)__builtin_popcountll(a->bits[i] & b->bits[i]);
    }
    return most * 2 * shared / (a->count + b->count);
}

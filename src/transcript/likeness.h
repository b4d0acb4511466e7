/* How much two lines look alike, from a short digest of each. That is quick enough to ask of every
 * line that a '*' covers. */
#ifndef TRANSCRIPT_LIKENESS_H
#define TRANSCRIPT_LIKENESS_H

#include "util/span.h"

#include <stdint.h>

#define DIGEST_WORDS 4

/* One bit for each character and each pair of neighbours, whatever their case and spacing. */
struct line_digest {
    uint64_t bits[DIGEST_WORDS];
    unsigned count;
};

struct line_digest line_digest_of(struct span line);

/* From 0 to `most`. */
unsigned likeness(const struct line_digest *a, const struct line_digest *b, unsigned most);

#endif

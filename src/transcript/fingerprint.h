/* Tells quickly where some expected text cannot stand in the output. That keeps the search after a
 * '*' linear, even where lines repeat: it is Rabin and Karp's rolling hash, over the bytes that no
 * rule in force can overlook. */
#ifndef TRANSCRIPT_FINGERPRINT_H
#define TRANSCRIPT_FINGERPRINT_H

#include "util/span.h"

#include <stdint.h>

struct fingerprint {
    unsigned ignore;
    uint64_t hash;
    size_t length; /* How many bytes of the text count. */

    /* The stretch of output that was tried last. */
    struct span window;
    uint64_t window_hash;
    size_t window_length;
    uint64_t weight; /* Of the next byte to enter it. */
};

struct fingerprint fingerprint_of(struct span text, unsigned ignore);

/* False if `rest` cannot start with the text; otherwise takes that start off. Each call must start
 * no earlier in the output than the one before. */
bool fingerprint_take(struct fingerprint *print, struct span *rest);

#endif

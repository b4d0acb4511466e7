/* Tells whether two differences are the same wording: under --ignore, and whatever their numbers.
 */
#ifndef HARNESS_WORDING_KEY_H
#define HARNESS_WORDING_KEY_H

#include "util/buffer.h"

#include <stdint.h>

/* The output that each side of a difference stands for. */
struct wording_key {
    uint64_t hash; /* The same for any two that agree. */
    struct buffer expected, actual;
};

/* Each of `lines` is '-' or '+' and a transcript's line. */
struct wording_key wording_key_of(struct span lines, unsigned ignore);
void wording_key_free(struct wording_key *key);

bool wording_keys_agree(const struct wording_key *a, const struct wording_key *b, unsigned ignore);

#endif

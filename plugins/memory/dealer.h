/* Deals boards of odd parity. Saved games depend on the boards that a seed deals, so the draws
 * must never change. */
#ifndef MEMORY_DEALER_H
#define MEMORY_DEALER_H

#include "board.h"

struct dealer {
    uint32_t state;
};

struct dealer dealer_from_seed(uint64_t seed);

/* The next board with an odd number of X in every row and every column. */
struct board dealer_deal(struct dealer *dealer);

#endif

/* Judges the outcome of a guess by playing one move more. */
#ifndef MINES_SEQUEL_H
#define MINES_SEQUEL_H

#include "odds.h"

/* Room for the position after a guess. Only `census.steps` has to be set. */
struct sequel {
    struct position position;
    struct census census;
    struct odds odds;
};

/* The outlook of a struct judge whose context is a struct sequel. */
double sequel_outlook(void *context, const struct census *census, int spot, int outcome);

#endif

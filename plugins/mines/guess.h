/* Chooses a guess by looking one or two moves past it. */
#ifndef MINES_GUESS_H
#define MINES_GUESS_H

#include "advice.h"
#include "census.h"

/* Takes a census that has been weighed, of a position with no safe cell, and uses it up. */
struct advice guess_choose(struct census *census);

#endif

/* Chooses a guess by looking one or two moves past it. */
#ifndef MINES_LOOKAHEAD_H
#define MINES_LOOKAHEAD_H

#include "advice.h"
#include "probabilities.h"

/* Takes weighed probabilities, of a position with no safe cell, and uses them up. */
struct advice lookahead_choose(struct probabilities *probs);

#endif

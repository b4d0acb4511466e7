/* Perfect play, by searching the whole game tree once few layouts remain. */
#ifndef MINES_ENDGAME_H
#define MINES_ENDGAME_H

#include "advice.h"
#include "probabilities.h"

/* Takes weighed probabilities, of a position with no safe cell. False if the search is
 * too much work, or there is no memory for it. */
bool endgame_choose(const struct probabilities *probs, struct advice *advice);

#endif

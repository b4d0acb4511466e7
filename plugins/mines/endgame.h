/* Perfect play, by searching the whole game tree once few layouts remain. */
#ifndef MINES_ENDGAME_H
#define MINES_ENDGAME_H

#include "advice.h"
#include "census.h"

/* Takes a census that has been weighed, of a position with no safe cell. False if the search is
 * too much work, or there is no memory for it. */
bool endgame_choose(const struct census *census, struct advice *advice);

#endif

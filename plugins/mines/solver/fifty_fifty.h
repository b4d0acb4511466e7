/* A fifty-fifty: two ways to lay mines in a few cells, which no other cell could ever tell apart.
 */
#ifndef MINES_FIFTY_FIFTY_H
#define MINES_FIFTY_FIFTY_H

#include "candidates.h"

/* Adds to each cell's forced risk, which has to be run sooner or later. Returns a cell that can
 * be a mine only as part of one fifty-fifty, and so is best opened at once; or 0. */
int fifty_fifty_find(struct probabilities *probs, struct risk_map *map);

#endif

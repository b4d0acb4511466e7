/* Toss-ups: two ways to lay mines in a few cells, which no other cell could ever tell apart. */
#ifndef MINES_TOSSUP_H
#define MINES_TOSSUP_H

#include "odds.h"

/* Adds to each cell's doom: a risk that has to be run sooner or later. Returns a cell that can
 * be a mine only as part of one toss-up, and so is best opened at once; or 0. */
int tossup_weigh(struct census *census, struct odds *odds);

#endif

/* How good a position looks, without searching it. */
#ifndef MINES_OUTLOOK_H
#define MINES_OUTLOOK_H

#include "census.h"

/* Takes a census that has been weighed for an outcome of opening `opened`. Returns the chance of
 * winning as a fraction of what it would be with plenty of safe cells to open. */
double outlook_of(const struct census *census, int opened);

#endif

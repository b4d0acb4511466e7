/* Chooses the next cell to open, or rates them all. docs/solver.md describes the methods. */
#ifndef MINES_SOLVER_H
#define MINES_SOLVER_H

#include "advice.h"
#include "position.h"

/* The position must have a safe cell left. Mines that are proven on the way are added to it. */
struct advice solver_advise(struct position *position);

/* Finds the chance of a mine in each covered cell, by spot. It is 0 or 1 only where that is
 * certain. False if there was too much to count, and the rest are estimates. */
bool solver_find_risks(const struct position *position, double risks[static MAX_SPOTS]);

#endif

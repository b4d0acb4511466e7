/* Solves Lights Out. The order of presses does not matter and a second press undoes the first,
 * so a solution is a set of cells. It is held as a board that is lit where one must press. */
#ifndef LIGHTSOUT_SOLVER_H
#define LIGHTSOUT_SOLVER_H

#include "lightsout.h"

bool lightsout_is_solvable(const struct lightsout *board);

/* Finds a solution with the fewest presses. Returns false if there is none. */
bool lightsout_solve(const struct lightsout *board, struct lightsout *presses);

/* A solvable board of this size has 2 to this power solutions. */
int lightsout_nullity(int size);

#endif

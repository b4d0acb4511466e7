/* Chooses the next cell to open. docs/solver.md describes the methods. */
#ifndef MINES_SOLVER_H
#define MINES_SOLVER_H

#include "advice.h"
#include "position.h"

/* The position must have a safe cell left. Mines that are proven on the way are added to it. */
struct advice solver_advise(struct position *position);

#endif

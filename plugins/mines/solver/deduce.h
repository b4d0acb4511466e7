/* The reasoning that a player does at a glance. It works on a board of any size. */
#ifndef MINES_DEDUCE_H
#define MINES_DEDUCE_H

#include "advice.h"
#include "position.h"

/* Looks for a cell that one number, two numbers or the count of mines proves safe. Mines that
 * are proven on the way are added to the position. */
bool deduce_safe_cell(struct position *position, struct advice *advice);

#endif

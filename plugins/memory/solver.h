/* The trick behind the memory game. */
#ifndef MEMORY_SOLVER_H
#define MEMORY_SOLVER_H

#include "board.h"

/* Finds the piece that was flipped, from the board alone. Returns false if none was. */
bool find_flipped_piece(const struct board *board, struct place *place);

#endif

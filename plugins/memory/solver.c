/* Every line is dealt with an odd number of X, so a flip leaves one row and one column even. */
#include "solver.h"

bool find_flipped_piece(const struct board *board, struct place *place)
{
    *place = (struct place){0, 0};
    while (place->row < BOARD_SIDE && board_row_is_odd(board, place->row)) {
        place->row++;
    }
    while (place->column < BOARD_SIDE && board_column_is_odd(board, place->column)) {
        place->column++;
    }
    return place->row < BOARD_SIDE && place->column < BOARD_SIDE;
}

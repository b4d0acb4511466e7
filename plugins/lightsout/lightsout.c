#include "lightsout.h"

void lightsout_from_number(struct lightsout *board, uint64_t number)
{
    board->size = LIGHTSOUT_CLASSIC_SIZE;
    for (int row = 0; row < board->size; row++) {
        for (int column = 0; column < board->size; column++) {
            board->lights[row][column] = number % 2 == 1;
            number >>= 1;
        }
    }
}

/* A place that is off the board has no light to switch. */
static void switch_light(struct lightsout *board, int row, int column)
{
    if (row >= 0 && row < board->size && column >= 0 && column < board->size) {
        board->lights[row][column] = !board->lights[row][column];
    }
}

void toggle(struct lightsout *board, int row, int column)
{
    switch_light(board, row, column);
    switch_light(board, row - 1, column);
    switch_light(board, row + 1, column);
    switch_light(board, row, column - 1);
    switch_light(board, row, column + 1);
}

int lightsout_count_lit(const struct lightsout *board)
{
    int lit = 0;
    for (int row = 0; row < board->size; row++) {
        for (int column = 0; column < board->size; column++) {
            lit += get(board, row, column);
        }
    }
    return lit;
}

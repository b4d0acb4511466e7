/* Numbers the cells of a board in one line, with a margin all round. Every cell then has eight
 * neighbours at fixed distances, and code that reasons about them needs no test for an edge. */
#ifndef MINES_GRID_H
#define MINES_GRID_H

#include "../board.h"

enum {
    NEIGHBOURS = 8,
    GRID_CHUNK = 16, /* A loop over whole chunks is one that compilers vectorize. */
    MAX_SPOTS = (MAX_SIDE + 5) * (MAX_SIDE + 1) + GRID_CHUNK
};

/* A spot is the index of a cell or of a place in the margin. The margin is two rows above, two
 * below, and one column, which serves both sides. */
struct grid {
    int rows, columns;
    int stride;     /* From a spot to the one below it. */
    int first, end; /* All cells lie in this range, which is a whole number of chunks. */
    int size;       /* Of an array that holds the margin too. */
    int around[NEIGHBOURS];
};

static inline struct grid grid_of(int rows, int columns)
{
    const int stride = columns + 1;
    const int margin = 2 * stride + 2;
    const int length = (rows * stride + GRID_CHUNK - 1) / GRID_CHUNK * GRID_CHUNK;
    return (struct grid){
        .rows = rows,
        .columns = columns,
        .stride = stride,
        .first = margin,
        .end = margin + length,
        .size = margin + length + margin,
        .around = {-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1},
    };
}

static inline int grid_spot(const struct grid *grid, struct cell cell)
{
    return grid->first + cell.row * grid->stride + cell.column;
}

static inline struct cell grid_cell(const struct grid *grid, int spot)
{
    return (struct cell){(spot - grid->first) / grid->stride, (spot - grid->first) % grid->stride};
}

/* Whether two spots are the same or neighbours. */
static inline bool grid_touch(const struct grid *grid, int a, int b)
{
    const int distance = a < b ? b - a : a - b;
    return distance <= 1 || (distance >= grid->stride - 1 && distance <= grid->stride + 1);
}

#endif

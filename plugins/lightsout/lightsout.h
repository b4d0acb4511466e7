/* The Lights Out board. Rows and columns count from 0. */
#ifndef LIGHTSOUT_H
#define LIGHTSOUT_H

#include <stdbool.h>
#include <stdint.h>

enum {
    LIGHTSOUT_MIN_SIZE = 2,
    LIGHTSOUT_CLASSIC_SIZE = 5,
    LIGHTSOUT_MAX_SIZE = 20
};

/* A dark board is `{.size = N}`. */
struct lightsout {
    int size;
    bool lights[LIGHTSOUT_MAX_SIZE][LIGHTSOUT_MAX_SIZE];
};

/* Makes the classic board whose lights, in reading order, are the low 25 bits of `number`. */
void lightsout_from_number(struct lightsout *board, uint64_t number);

/* Whether that light is on. */
static inline bool get(const struct lightsout *board, int row, int column)
{
    return board->lights[row][column];
}

/* Presses a light: switches it, and those above, below, left and right of it. */
void toggle(struct lightsout *board, int row, int column);

int lightsout_count_lit(const struct lightsout *board);

#endif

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
    uint32_t rows[LIGHTSOUT_MAX_SIZE]; /* Bit c is column c. Bits off the board are 0. */
};

/* The classic board whose lights, in reading order, are the low 25 bits of `number`. */
struct lightsout lightsout_from_number(uint64_t number);

/* Whether that light is on. */
static inline bool get(const struct lightsout *board, int row, int column)
{
    return (board->rows[row] >> column & 1U) != 0;
}

/* Presses a light: switches it, and those above, below, left and right of it. */
void toggle(struct lightsout *board, int row, int column);

/* Presses at once each light of a row whose bit is set in `columns`. */
void lightsout_toggle_row(struct lightsout *board, int row, uint32_t columns);

int lightsout_count_lit(const struct lightsout *board);

#endif

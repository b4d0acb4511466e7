/* Late in a game, a list of every layout that still fits. */
#ifndef MINES_LAYOUTS_H
#define MINES_LAYOUTS_H

#include "probabilities.h"

enum {
    MAX_LAYOUT_CELLS = 48,
    MAX_LAYOUTS = 1500,
    SHOWS_MINE = 0 /* Any other entry is one more than the number of unknown mines around. */
};

struct layouts {
    int cell_count;
    int spots[MAX_LAYOUT_CELLS];
    int count;
    uint8_t shows[MAX_LAYOUTS][MAX_LAYOUT_CELLS]; /* Past the last cell, SHOWS_MINE. */
};

/* Takes weighed probabilities. False if there are too many cells or layouts. */
bool layouts_list(struct layouts *layouts, const struct probabilities *probs);

#endif

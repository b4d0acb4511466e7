/* Where a game of Lights Out stands. */
#ifndef LIGHTSOUT_STATE_H
#define LIGHTSOUT_STATE_H

#include "lightsout.h"

struct game {
    struct lightsout board;
    struct lightsout dealt; /* The board at the start. */
    uint64_t presses;
    bool has_row; /* A move is half typed. */
    int row;      /* As typed: from 1, or 0 on the way out. */
};

#endif

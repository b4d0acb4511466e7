/* Where a game of Lights Out stands. */
#ifndef LIGHTSOUT_GAME_H
#define LIGHTSOUT_GAME_H

#include "gamehost.h"
#include "lightsout.h"

struct game {
    struct lightsout board;
    struct lightsout dealt; /* The board at the start. */
    uint64_t presses;
    bool has_row; /* A move is half typed. */
    int row;      /* As typed: from 1, or 0 on the way out. */
};

/* In view.c. `state` is a struct game. */
void lightsout_view(const void *state, const struct gamehost_view *view);
void lightsout_hint(const void *state, const struct gamehost_host *host,
                    struct gamehost_hint *hint);

#endif

/* Plays a board for the no-guess dealer, and opens only what it can prove safe.
 *
 * Frozen: what it can prove decides the board that a seed deals. So it shares no code with the
 * hints, which are free to improve, but must always prove at least as much. */
#ifndef MINES_PROVER_H
#define MINES_PROVER_H

#include "../solver/grid.h"

enum knowledge {
    KNOWN_MARGIN,
    KNOWN_NOTHING,
    KNOWN_MINE,
    KNOWN_OPEN
};

/* The arrays are indexed by spot. */
struct prover {
    struct grid grid;
    long steps; /* The work done so far. */
    uint8_t is_mine[MAX_SPOTS];
    uint8_t known[MAX_SPOTS]; /* Of enum knowledge. */
    uint8_t room[MAX_SPOTS];  /* The unknown cells around. */
    uint8_t need[MAX_SPOTS];  /* The mines among those. */
    int unknown_mines, unknown_safe;

    /* Open cells whose surroundings have changed: to look at alone, and then in pairs. */
    struct worklist {
        int count;
        int16_t spots[MAX_SPOTS];
        bool holds[MAX_SPOTS];
    } singles, pairs;
};

/* Forgets all that was proven, and opens `first`. The grid and the mines must be set. */
void prover_begin(struct prover *prover, int first);

/* Reasons as far as it can, and tells whether that clears the board. */
bool prover_reason(struct prover *prover);

/* Puts a mine in a safe cell or takes one away, in mid-play. What was proven may no longer
 * follow, so only a play with no such change shows that a board is fair. */
void prover_flip(struct prover *prover, int spot);

#endif

/* Plays at random, with legal moves and garbage. A seed always gives the same play. */
#ifndef VALIDATOR_RANDOM_PLAYER_H
#define VALIDATOR_RANDOM_PLAYER_H

#include "validator/child_run.h"

/* How often each gamehost_result came back. */
struct result_counts {
    uint64_t results[GAMEHOST_DRAWN + 1];
};

/* Each writes a play into the child's script. This one plays it too, to learn what is legal, and
 * calls every entry between the lines. */
void random_player_play(struct child *child, uint64_t seed, struct result_counts *counts);

/* This one makes up an argument, and no input. */
void random_player_choose_argument(struct child *child, uint64_t seed);

#endif

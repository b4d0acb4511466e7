/* Plays at random, with legal moves and garbage. A seed always gives the same play. */
#ifndef VALIDATOR_PLAYER_H
#define VALIDATOR_PLAYER_H

#include "author/validator/trial.h"

/* How often each gamehost_result came back. */
struct score {
    uint64_t results[GAMEHOST_LEFT + 1];
};

/* Each writes a play into the trial's script. This one plays it too, to learn what is legal, and
 * calls every entry between the lines. */
void player_play(struct trial *trial, uint64_t seed, struct score *score);

/* This one makes up an argument, and no input. */
void player_make_up_argument(struct trial *trial, uint64_t seed);

#endif

/* Plays at random, with legal moves and garbage. A seed always gives the same play. */
#ifndef TOOLS_VALIDATE_RANDOM_PLAYER_H
#define TOOLS_VALIDATE_RANDOM_PLAYER_H

#include "tools/validate/child_run.h"
#include "tools/validate/play_counts.h"

/* Each writes a play into the child's script. This one plays it too, to learn what is legal, and
 * calls every entry between the lines. `preset` and `counts` may be NULL. */
void random_player_play(struct child *child, uint64_t seed, const struct gamehost_preset *preset,
                        struct play_counts *counts);

/* This one makes up an argument, and no input. */
void random_player_choose_argument(struct child *child, uint64_t seed);

#endif

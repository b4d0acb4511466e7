/* Plays a game at random, with legal moves and garbage. A seed always gives the same play. */
#ifndef TOOLS_VALIDATE_PLAYER_H
#define TOOLS_VALIDATE_PLAYER_H

#include "tools/validate/child.h"

enum check_plays {
    PLAYS_RANDOM,   /* The player's own play is the test; the rule only repeats it. */
    PLAYS_ALL,      /* The rule judges each of the player's games. */
    PLAYS_SOME,     /* It judges a share of them, since it plays each twice more. */
    PLAYS_ARGUMENTS /* It judges a game of each preset, and starts with made-up arguments. */
};

/* Makes each game the child's script in turn, for `rule` to judge. */
void play_games(struct child *child, enum check_plays plays, void (*rule)(struct child *child));

#endif

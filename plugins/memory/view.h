/* The memory game on the full screen. */
#ifndef MEMORY_VIEW_H
#define MEMORY_VIEW_H

#include "gamehost.h"

/* `state` is a struct game. Until the guess, nothing but the board's parity tells the answer. */
void memory_view(const void *state, const struct gamehost_view *view);

#endif

/* What the assignment does not ask for: the full screen, and hints. `state` is a struct game. */
#ifndef MEMORY_VIEW_H
#define MEMORY_VIEW_H

#include "gamehost.h"

/* Until the guess, nothing but the board's parity tells the answer. */
void memory_view(const void *state, const struct gamehost_view *view);

void memory_hint(const void *state, const struct gamehost_host *host, struct gamehost_hint *hint);

#endif

/* What the assignment does not ask for: the full screen, and hints. `state` is a struct game. */
#ifndef LIGHTSOUT_VIEW_H
#define LIGHTSOUT_VIEW_H

#include "gamehost.h"

void lightsout_view(const void *state, const struct gamehost_view *view);
void lightsout_hint(const void *state, const struct gamehost_host *host,
                    struct gamehost_hint *hint);

#endif

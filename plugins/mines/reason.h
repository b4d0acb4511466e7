/* The solver's grounds, in a player's words. */
#ifndef MINES_REASON_H
#define MINES_REASON_H

#include "advice.h"
#include "gamehost.h"
#include "position.h"

/* Both add to the end of the hint's reason. */
void reason_add(struct gamehost_hint *hint, const char *text);
void reason_explain(struct gamehost_hint *hint, const struct position *position,
                    const struct advice *advice);

#endif

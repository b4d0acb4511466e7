/* From the game's arguments to its first board. */
#ifndef LIGHTSOUT_SETUP_H
#define LIGHTSOUT_SETUP_H

#include "gamehost.h"
#include "lightsout.h"

/* `argv` ends in NULL. For bad arguments, prints one line and returns false. */
bool lightsout_set_up(struct lightsout *board, const struct gamehost_host *host,
                      const char *const *argv);

#endif

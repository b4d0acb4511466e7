/* The board on the full screen. */
#ifndef MINES_VIEW_H
#define MINES_VIEW_H

#include "gamehost.h"

/* `state` is a struct game. */
void view_game(const void *state, const struct gamehost_view *view);

#endif

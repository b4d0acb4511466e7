/* The board on the full screen. */
#ifndef MINES_VIEW_H
#define MINES_VIEW_H

#include "gamehost.h"

/* `state` is a struct board. */
void view_board(const void *state, const struct gamehost_view *view);

#endif

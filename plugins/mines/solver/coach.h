/* What the solver tells a player on the full screen, besides hints. Both add to a view that has
 * its cells. */
#ifndef MINES_COACH_H
#define MINES_COACH_H

#include "../board.h"
#include "gamehost.h"

/* Notes the chance of a mine on each covered cell. The game must not be over. */
void coach_note_chances(const struct board *board, const struct gamehost_view *view);

/* Says whether the move from `before` to `after` lost by bad luck. If a cell could have been
 * proved safe, it shows that cell. */
void coach_explain_loss(const struct board *before, const struct board *after,
                        const struct gamehost_view *view);

#endif

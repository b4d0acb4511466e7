/* Only for speed: the game deals the same boards without it. */
#ifndef MEMORY_SHORTCUT_H
#define MEMORY_SHORTCUT_H

#include "random.h"

/* Uses up the numbers of the coming deals that would have an even row, as 63 in 64 do. */
void skip_deals_with_an_even_row(struct rand_state *random);

#endif

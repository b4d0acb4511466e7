/* Tells the player which keys apply: in the footer, and at length on a page of its own. */
#ifndef PLAY_TUI_HELP_H
#define PLAY_TUI_HELP_H

#include "play/tui/bindings.h"
#include "play/tui/current_game.h"

/* Lists the keys that work as the next key. Esc stands for those that the game has taken.
 * Returns whether there are any. */
bool help_fill_footer(struct frame *frame, const struct current_game *game,
                      const struct bindings *bindings, const char *quit_label);

/* Returns when the player closes the page. */
void help_show(struct window *window, const struct current_game *game,
               const struct bindings *bindings);

#endif

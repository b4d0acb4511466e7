/* The list of games from which a player chooses, with presets or arguments for each. */
#ifndef PLAY_TUI_MENU_H
#define PLAY_TUI_MENU_H

#include "host/catalog.h"
#include "play/session.h"
#include "play/tui/window.h"

struct menu;

/* Both must outlive the menu, and the catalog must not be empty. */
struct menu *menu_create(const struct catalog *catalog, const struct session_settings *settings);
void menu_destroy(struct menu *menu);

/* Returns the game that the player started, for the caller to close; or NULL if they quit. */
struct session *menu_choose(struct menu *menu, struct window *window);

/* What is added to this is shown until the next key. */
struct buffer *menu_message(struct menu *menu);

#endif

/* What running the menu and drawing it share. */
#ifndef TUI_MENU_STATE_H
#define TUI_MENU_STATE_H

#include "tui/field.h"
#include "tui/menu.h"

#define MENU_KEY_ARGUMENTS 'a'

struct menu {
    const struct catalog *catalog;
    struct session_settings settings;
    int chosen;
    struct field *arguments; /* One for each game. */
    bool is_editing;
    struct buffer message; /* Why the last start failed. */

    /* As last drawn. */
    struct rect list;
    int first_listed;
};

painter menu_draw;

#endif

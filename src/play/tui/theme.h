/* How things look. Not every terminal tells its background, so each look must read on any: a tile
 * or a bar sets both its ink and its paper, and text has the terminal's ink or a middle tone. */
#ifndef PLAY_TUI_THEME_H
#define PLAY_TUI_THEME_H

#include "gamehost.h"

#define OWN_COLOR (-1) /* The terminal's. */

enum palette {
    PALETTE_NONE,
    PALETTE_8,
    PALETTE_256,
    PALETTE_256_LIGHT /* The terminal has said that its background is light. */
};

enum emphasis {
    LOOK_BOLD = 1,
    LOOK_DIM = 2,
    LOOK_REVERSE = 4
};

struct look {
    short ink, paper;
    unsigned emphasis;
};

enum role {
    ROLE_TEXT,
    ROLE_QUIET,
    ROLE_STRONG,
    ROLE_BAR,
    ROLE_BAR_WON,
    ROLE_BAR_LOST,
    ROLE_ACCENT, /* A title, a chosen line. */
    ROLE_COUNT
};

enum tile_state {
    TILE_USUAL,
    TILE_ALTERNATE, /* Every other tile, where there are no gaps to part them. */
    TILE_UNDER_CURSOR
};

struct tile {
    struct look face;
    short edge; /* The colour of its lower side. */
};

struct look theme_look(enum palette palette, enum role role);
struct tile theme_tile(enum palette palette, enum gamehost_style style, enum tile_state state);

/* For what a game prints. */
struct look theme_text(enum palette palette, enum gamehost_style style);

#endif

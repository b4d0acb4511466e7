#include "play/tui/theme.h"

enum {
    BLACK,
    RED,
    GREEN,
    YELLOW,
    BLUE,
    MAGENTA,
    CYAN,
    WHITE,
    /* Past the first 16, a terminal's colour scheme leaves the 256 colours alone. */
    TRUE_BLACK = 16,
    TRUE_WHITE = 231
};

struct shades {
    short ink, paper, alternate, edge, under_cursor;
    unsigned emphasis;
};

static const struct shades shades_256[] = {
    [GAMEHOST_PLAIN] = {253, 237, 238, 235, 253, 0},
    [GAMEHOST_FAINT] = {246, 237, 238, 235, 250, 0},
    [GAMEHOST_STRONG] = {TRUE_WHITE, 240, 241, 238, 253, LOOK_BOLD},
    [GAMEHOST_COVERED] = {17, 68, 69, 25, 153, 0},
    [GAMEHOST_MARKED] = {TRUE_BLACK, 214, 214, 172, 223, LOOK_BOLD},
    [GAMEHOST_LIT] = {58, 220, 221, 178, 229, LOOK_BOLD},
    [GAMEHOST_GOOD] = {TRUE_WHITE, 28, 28, 22, 120, LOOK_BOLD},
    [GAMEHOST_BAD] = {TRUE_WHITE, 160, 160, 124, 217, LOOK_BOLD},
    [GAMEHOST_HUE_1] = {111, 237, 238, 235, 117, LOOK_BOLD},
    [GAMEHOST_HUE_2] = {114, 237, 238, 235, 114, LOOK_BOLD},
    [GAMEHOST_HUE_3] = {210, 237, 238, 235, 210, LOOK_BOLD},
    [GAMEHOST_HUE_4] = {183, 237, 238, 235, 183, LOOK_BOLD},
    [GAMEHOST_HUE_5] = {215, 237, 238, 235, 215, LOOK_BOLD},
    [GAMEHOST_HUE_6] = {80, 237, 238, 235, 80, LOOK_BOLD},
    [GAMEHOST_HUE_7] = {228, 237, 238, 235, 228, LOOK_BOLD},
    [GAMEHOST_HUE_8] = {252, 237, 238, 235, 252, LOOK_BOLD},
    [GAMEHOST_TILE_1] = {TRUE_BLACK, 75, 75, 32, 153, LOOK_BOLD},
    [GAMEHOST_TILE_2] = {TRUE_BLACK, 77, 77, 34, 157, LOOK_BOLD},
    [GAMEHOST_TILE_3] = {TRUE_BLACK, 203, 203, 160, 217, LOOK_BOLD},
    [GAMEHOST_TILE_4] = {TRUE_BLACK, 141, 141, 98, 189, LOOK_BOLD},
    [GAMEHOST_TILE_5] = {TRUE_BLACK, 208, 208, 166, 223, LOOK_BOLD},
    [GAMEHOST_TILE_6] = {TRUE_BLACK, 44, 44, 30, 159, LOOK_BOLD},
    [GAMEHOST_TILE_7] = {TRUE_BLACK, 221, 221, 178, 230, LOOK_BOLD},
    [GAMEHOST_TILE_8] = {TRUE_BLACK, 248, 248, 243, 254, LOOK_BOLD},
};

/* In the place of the grey tiles above. The coloured ones suit either background. */
static const struct shades light_shades_256[GAMEHOST_NO_TILE] = {
    [GAMEHOST_PLAIN] = {236, 254, 253, 251, 248, 0},
    [GAMEHOST_FAINT] = {243, 254, 253, 251, 248, 0},
    [GAMEHOST_STRONG] = {TRUE_BLACK, 251, 250, 247, 246, LOOK_BOLD},
    [GAMEHOST_HUE_1] = {20, 254, 253, 251, 117, LOOK_BOLD},
    [GAMEHOST_HUE_2] = {22, 254, 253, 251, 114, LOOK_BOLD},
    [GAMEHOST_HUE_3] = {124, 254, 253, 251, 210, LOOK_BOLD},
    [GAMEHOST_HUE_4] = {91, 254, 253, 251, 183, LOOK_BOLD},
    [GAMEHOST_HUE_5] = {94, 254, 253, 251, 215, LOOK_BOLD},
    [GAMEHOST_HUE_6] = {23, 254, 253, 251, 80, LOOK_BOLD},
    [GAMEHOST_HUE_7] = {58, 254, 253, 251, 228, LOOK_BOLD},
    [GAMEHOST_HUE_8] = {239, 254, 253, 251, 248, LOOK_BOLD},
};

/* Blue on black cannot be read, so the last two hues differ from others in weight alone. */
static const struct look looks_8[] = {
    [GAMEHOST_PLAIN] = {WHITE, BLACK, 0},          [GAMEHOST_FAINT] = {WHITE, BLACK, LOOK_DIM},
    [GAMEHOST_STRONG] = {WHITE, BLACK, LOOK_BOLD}, [GAMEHOST_COVERED] = {WHITE, BLUE, 0},
    [GAMEHOST_MARKED] = {BLACK, YELLOW, 0},        [GAMEHOST_LIT] = {BLACK, YELLOW, 0},
    [GAMEHOST_GOOD] = {BLACK, GREEN, 0},           [GAMEHOST_BAD] = {WHITE, RED, LOOK_BOLD},
    [GAMEHOST_HUE_1] = {CYAN, BLACK, LOOK_BOLD},   [GAMEHOST_HUE_2] = {GREEN, BLACK, LOOK_BOLD},
    [GAMEHOST_HUE_3] = {RED, BLACK, LOOK_BOLD},    [GAMEHOST_HUE_4] = {MAGENTA, BLACK, LOOK_BOLD},
    [GAMEHOST_HUE_5] = {YELLOW, BLACK, LOOK_BOLD}, [GAMEHOST_HUE_6] = {WHITE, BLACK, LOOK_BOLD},
    [GAMEHOST_HUE_7] = {YELLOW, BLACK, 0},         [GAMEHOST_HUE_8] = {CYAN, BLACK, 0},
    [GAMEHOST_TILE_1] = {WHITE, BLUE, LOOK_BOLD},  [GAMEHOST_TILE_2] = {BLACK, GREEN, 0},
    [GAMEHOST_TILE_3] = {WHITE, RED, LOOK_BOLD},   [GAMEHOST_TILE_4] = {WHITE, MAGENTA, LOOK_BOLD},
    [GAMEHOST_TILE_5] = {RED, YELLOW, 0},          [GAMEHOST_TILE_6] = {BLUE, CYAN, 0},
    [GAMEHOST_TILE_7] = {BLACK, YELLOW, 0},        [GAMEHOST_TILE_8] = {BLACK, WHITE, 0},
};

static struct look colorless(unsigned emphasis)
{
    return (struct look){OWN_COLOR, OWN_COLOR, emphasis};
}

struct look theme_look(enum palette palette, enum role role)
{
    static const struct {
        unsigned emphasis;
        struct look of_8, of_256;
    } bars[] = {
        [ROLE_BAR] = {LOOK_REVERSE, {BLACK, WHITE, 0}, {255, 238, 0}},
        [ROLE_BAR_WON] = {LOOK_REVERSE, {BLACK, GREEN, 0}, {TRUE_WHITE, 28, LOOK_BOLD}},
        [ROLE_BAR_LOST] = {LOOK_REVERSE, {WHITE, RED, LOOK_BOLD}, {TRUE_WHITE, 124, LOOK_BOLD}},
        [ROLE_ACCENT] = {LOOK_REVERSE | LOOK_BOLD,
                         {WHITE, BLUE, LOOK_BOLD},
                         {TRUE_WHITE, 25, LOOK_BOLD}},
    };
    if (role < ROLE_BAR) {
        return colorless(role == ROLE_QUIET ? LOOK_DIM : role == ROLE_STRONG ? LOOK_BOLD : 0);
    }
    if (palette == PALETTE_NONE) {
        return colorless(bars[role].emphasis);
    }
    /* A field is such a bar, and the terminal's dark caret must show in it. */
    if (palette == PALETTE_256_LIGHT && role == ROLE_BAR) {
        return (struct look){235, 252, 0};
    }
    return palette == PALETTE_8 ? bars[role].of_8 : bars[role].of_256;
}

static bool is_hue(enum gamehost_style style)
{
    return style >= GAMEHOST_HUE_1 && style <= GAMEHOST_HUE_8;
}

static unsigned emphasis_of(enum gamehost_style style)
{
    if (style == GAMEHOST_STRONG || is_hue(style)) {
        return LOOK_BOLD;
    }
    if (style >= GAMEHOST_MARKED && style < GAMEHOST_NO_TILE) {
        return LOOK_REVERSE;
    }
    return style == GAMEHOST_FAINT ? LOOK_DIM : 0;
}

struct tile theme_tile(enum palette palette, enum gamehost_style style, enum tile_state state)
{
    if (style == GAMEHOST_NO_TILE) {
        return (struct tile){colorless(0), OWN_COLOR};
    }
    if (palette >= PALETTE_256) {
        const bool is_light = palette == PALETTE_256_LIGHT && light_shades_256[style].paper != 0;
        const struct shades shades = is_light ? light_shades_256[style] : shades_256[style];
        const struct look lit = {TRUE_BLACK, shades.under_cursor, LOOK_BOLD};
        struct look face = {shades.ink, shades.paper, shades.emphasis};
        if (state == TILE_ALTERNATE) {
            face.paper = shades.alternate;
        }
        return (struct tile){state == TILE_UNDER_CURSOR ? lit : face, shades.edge};
    }
    struct look face = palette == PALETTE_8 ? looks_8[style] : colorless(emphasis_of(style));
    if (state == TILE_UNDER_CURSOR) {
        face = palette == PALETTE_8 ? (struct look){BLACK, CYAN, 0}
                                    : colorless(face.emphasis | LOOK_BOLD);
        face.emphasis &= ~(unsigned)LOOK_DIM;
    }
    return (struct tile){face, face.paper};
}

struct look theme_text(enum palette palette, enum gamehost_style style)
{
    static const short middle_tones[] = {33, 34, 196, 135, 166, 37, 136, 244};
    if (palette >= PALETTE_256 && is_hue(style)) {
        return (struct look){middle_tones[style - GAMEHOST_HUE_1], OWN_COLOR, LOOK_BOLD};
    }
    const bool has_color = style >= GAMEHOST_MARKED && style < GAMEHOST_NO_TILE;
    return has_color ? theme_tile(palette, style, TILE_USUAL).face : colorless(emphasis_of(style));
}

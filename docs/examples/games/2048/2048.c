/* 2048. It shows a game that owns the arrow keys, colours whole tiles, and has a score. */
#include <gamehost.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 4,
    CELLS = SIDE * SIDE
};

struct game {
    int tiles[CELLS]; /* Row by row; 0 for an empty cell. */
    int goal, score;
};

/* A slide works on four lines of cells, each starting at the wall that the tiles move to. */
static const struct direction {
    const char *name;
    int key;
    int first, next_line, next_cell;
} directions[] = {
    {"left", GAMEHOST_KEY_LEFT, 0, SIDE, 1},
    {"right", GAMEHOST_KEY_RIGHT, SIDE - 1, SIDE, -1},
    {"up", GAMEHOST_KEY_UP, 0, 1, SIDE},
    {"down", GAMEHOST_KEY_DOWN, CELLS - SIDE, 1, -SIDE},
};

enum {
    DIRECTIONS = sizeof directions / sizeof directions[0]
};

/* The rules */

/* Equal neighbours merge, but a tile merges only once in a slide. */
static void slide_line(struct game *game, int wall, int step)
{
    int end = wall; /* The cell after the tiles that have come to rest. */
    bool may_merge = false;
    for (int from = wall; from != wall + SIDE * step; from += step) {
        const int tile = game->tiles[from];
        game->tiles[from] = 0;
        if (may_merge && game->tiles[end - step] == tile) {
            game->tiles[end - step] += tile;
            game->score += 2 * tile;
            may_merge = false;
        } else if (tile != 0) {
            game->tiles[end] = tile;
            end += step;
            may_merge = true;
        }
    }
}

/* Returns whether any tile moved. */
static bool slide(struct game *game, const struct direction *direction)
{
    const struct game before = *game;
    for (int line = 0; line < SIDE; line++) {
        slide_line(game, direction->first + line * direction->next_line, direction->next_cell);
    }
    return memcmp(before.tiles, game->tiles, sizeof before.tiles) != 0;
}

static void add_tile(struct game *game, const struct gamehost_host *host)
{
    uint64_t cell = 0;
    do {
        cell = host->random_below(host, CELLS);
    } while (game->tiles[cell] != 0);
    game->tiles[cell] = host->random_below(host, 10) == 0 ? 4 : 2;
}

static enum gamehost_result result_of(const struct game *game)
{
    for (int cell = 0; cell < CELLS; cell++) {
        if (game->tiles[cell] >= game->goal) {
            return GAMEHOST_WON;
        }
    }
    for (int i = 0; i < DIRECTIONS; i++) {
        struct game copy = *game;
        if (slide(&copy, &directions[i])) {
            return GAMEHOST_ACCEPTED;
        }
    }
    return GAMEHOST_ENDED;
}

static int64_t score(const void *state)
{
    return ((const struct game *)state)->score;
}

/* Line mode */

static const char *status_of(const struct game *game, char *text, size_t size)
{
    const enum gamehost_result result = result_of(game);
    if (result == GAMEHOST_ENDED) {
        snprintf(text, size, "No tile can move. Score: %d", game->score);
    } else {
        snprintf(text, size,
                 result == GAMEHOST_WON ? "You made %d! Score: %d" : "Make %d. Score: %d",
                 game->goal, game->score);
    }
    return text;
}

static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    for (int cell = 0; cell < CELLS; cell++) {
        host->print(host, game->tiles[cell] != 0 ? "%5d" : "    .", game->tiles[cell]);
        host->print(host, cell % SIDE == SIDE - 1 ? "\n" : " ");
    }
    char status[64];
    host->print(host, "%s\n%s", status_of(game, status, sizeof status),
                result_of(game) == GAMEHOST_ACCEPTED ? "Slide: " : "");
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    char *rest = NULL;
    const long goal = strtol(argc > 0 ? argv[0] : "2048", &rest, 10);
    if (argc > 1 || *rest != '\0' || goal < 8 || goal > 8192 || (goal & (goal - 1)) != 0) {
        host->print(host, "the one argument is the tile to make: 8, 16, 32 and so on to 8192\n");
        return GAMEHOST_REJECTED;
    }
    struct game *game = state;
    game->goal = (int)goal;
    add_tile(game, host);
    add_tile(game, host);
    show(game, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    struct game *game = state;
    for (int i = 0; i < DIRECTIONS; i++) {
        const char *name = directions[i].name;
        if (length == 0 || length > strlen(name) || memcmp(line, name, length) != 0) {
            continue;
        }
        if (!slide(game, &directions[i])) {
            host->print(host, "Nothing can slide %s.\nSlide: ", name);
            return GAMEHOST_REJECTED;
        }
        add_tile(game, host);
        show(game, host);
        return result_of(game);
    }
    host->print(host, "Type left, right, up or down, or its first letter.\nSlide: ");
    return GAMEHOST_REJECTED;
}

/* The full screen */

static enum gamehost_style style_of(int tile)
{
    /* From 2 up, cold colours to hot; from 512 they go round again. */
    static const enum gamehost_style colours[] = {
        GAMEHOST_TILE_8, GAMEHOST_TILE_6, GAMEHOST_TILE_1, GAMEHOST_TILE_2,
        GAMEHOST_TILE_7, GAMEHOST_TILE_5, GAMEHOST_TILE_3, GAMEHOST_TILE_4,
    };
    size_t doublings = 0;
    for (; tile > 2; tile /= 2) {
        doublings++;
    }
    return tile == 0 ? GAMEHOST_FAINT : colours[doublings % (sizeof colours / sizeof colours[0])];
}

static void describe(const void *state, const struct gamehost_view *view)
{
    const struct game *game = state;
    char text[64];
    view->status(view, status_of(game, text, sizeof text));
    view->grid(view, SIDE, SIDE, NULL, NULL);
    for (int cell = 0; cell < CELLS; cell++) {
        const int tile = game->tiles[cell];
        snprintf(text, sizeof text, tile != 0 ? "%d" : ".", tile);
        view->cell(view, cell / SIDE, cell % SIDE, text, style_of(tile), NULL, NULL);
    }
    for (int i = 0; i < DIRECTIONS && result_of(game) == GAMEHOST_ACCEPTED; i++) {
        view->key(view, directions[i].key, "slide", directions[i].name);
    }
}

static const struct gamehost_preset presets[] = {
    {"to 2048", ""},
    {"to 256, a short game", "256"},
    {"to 8192", "8192"},
    {NULL, NULL},
};

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Slide the tiles, and merge equal ones to make 2048",
    .moves = "  left, right, up, down   slide all the tiles; the first letter will do\n",
    .options = "  GOAL   the tile to make, from 8 to 8192 (default 2048)\n",
    .flags = GAMEHOST_NO_CURSOR,
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
    .view = describe,
    .presets = presets,
    .score = score,
};

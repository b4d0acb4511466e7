/* Falling blocks. It shows a game in real time with a score, and panels beside its board. */
#include <gamehost.h>

#include <stdio.h>
#include <string.h>

enum {
    ROWS = 20,
    COLUMNS = 10,
    SHAPES = 7,
    BLOCKS = 4,
    LINES_PER_LEVEL = 10
};

/* A shape's blocks are numbered row by row, in the square that it turns in. */
static const struct shape {
    int side, blocks[BLOCKS];
    enum gamehost_style style;
} shapes[SHAPES] = {
    {4, {4, 5, 6, 7}, GAMEHOST_TILE_6}, {3, {0, 3, 4, 5}, GAMEHOST_TILE_1},
    {3, {2, 3, 4, 5}, GAMEHOST_TILE_5}, {2, {0, 1, 2, 3}, GAMEHOST_TILE_7},
    {3, {1, 2, 3, 4}, GAMEHOST_TILE_2}, {3, {1, 3, 4, 5}, GAMEHOST_TILE_4},
    {3, {0, 1, 4, 5}, GAMEHOST_TILE_3},
};

struct piece {
    int shape, turns, row, column;
};

struct place {
    int row, column;
};

struct game {
    enum gamehost_style well[ROWS][COLUMNS]; /* GAMEHOST_PLAIN where no block lies. */
    struct piece piece;
    int next_shape;
    unsigned drawn; /* A bit for each shape: all seven come before any comes again. */
    int lines;
    int64_t score;
};

/* The rules */

static struct place block_of(struct piece piece, int block)
{
    const struct shape *shape = &shapes[piece.shape];
    struct place at = {shape->blocks[block] / shape->side, shape->blocks[block] % shape->side};
    for (int i = 0; i < piece.turns; i++) {
        at = (struct place){at.column, shape->side - 1 - at.row};
    }
    return (struct place){piece.row + at.row, piece.column + at.column};
}

static bool fits(const struct game *game, struct piece piece)
{
    for (int block = 0; block < BLOCKS; block++) {
        const struct place at = block_of(piece, block);
        if (at.row >= ROWS || at.column < 0 || at.column >= COLUMNS ||
            game->well[at.row][at.column] != GAMEHOST_PLAIN) {
            return false;
        }
    }
    return true;
}

static bool is_over(const struct game *game)
{
    return !fits(game, game->piece);
}

/* Moves the piece if there is room, and returns whether there was. */
static bool shift(const struct game *game, struct piece *piece, int rows, int columns, int turns)
{
    const struct piece moved = {piece->shape, (piece->turns + turns) % 4, piece->row + rows,
                                piece->column + columns};
    if (!fits(game, moved)) {
        return false;
    }
    *piece = moved;
    return true;
}

static void take_next_piece(struct game *game, const struct gamehost_host *host)
{
    const int shape = game->next_shape;
    game->piece = (struct piece){shape, 0, 0, (COLUMNS - shapes[shape].side) / 2};
    game->drawn = game->drawn == (1U << SHAPES) - 1 ? 0 : game->drawn;
    do {
        game->next_shape = (int)host->random_below(host, SHAPES);
    } while (game->drawn & 1U << game->next_shape);
    game->drawn |= 1U << game->next_shape;
}

static int level_of(const struct game *game)
{
    return 1 + game->lines / LINES_PER_LEVEL;
}

static void clear_lines(struct game *game)
{
    static const int64_t points[] = {0, 100, 300, 500, 800};
    int cleared = 0;
    for (int row = 0; row < ROWS; row++) {
        int blocks = 0;
        for (int column = 0; column < COLUMNS; column++) {
            blocks += game->well[row][column] != GAMEHOST_PLAIN;
        }
        if (blocks == COLUMNS) {
            memmove(game->well[1], game->well[0], (size_t)row * sizeof game->well[0]);
            memset(game->well[0], 0, sizeof game->well[0]);
            cleared++;
        }
    }
    game->score += points[cleared] * level_of(game);
    game->lines += cleared;
}

static void land(struct game *game, const struct gamehost_host *host)
{
    for (int block = 0; block < BLOCKS; block++) {
        const struct place at = block_of(game->piece, block);
        game->well[at.row][at.column] = shapes[game->piece.shape].style;
    }
    clear_lines(game);
    take_next_piece(game, host);
}

static struct piece dropped(const struct game *game)
{
    struct piece piece = game->piece;
    while (shift(game, &piece, 1, 0, 0)) {
    }
    return piece;
}

/* Against a wall or a pile, the piece steps aside to turn. */
static void turn(struct game *game)
{
    static const int steps[] = {0, -1, 1, -2, 2};
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        if (shift(game, &game->piece, 0, steps[i], 1)) {
            return;
        }
    }
}

/* False if the line is no move. */
static bool play(struct game *game, const struct gamehost_host *host, const char *line)
{
    if (strcmp(line, "left") == 0 || strcmp(line, "right") == 0) {
        shift(game, &game->piece, 0, line[0] == 'l' ? -1 : 1, 0);
    } else if (strcmp(line, "turn") == 0) {
        turn(game);
    } else if (strcmp(line, "down") == 0) {
        game->score += shift(game, &game->piece, 1, 0, 0);
    } else if (strcmp(line, "drop") == 0) {
        const struct piece landed = dropped(game);
        game->score += (int64_t)2 * (landed.row - game->piece.row);
        game->piece = landed;
        land(game, host);
    } else if (strcmp(line, "tick") != 0) {
        return false;
    } else if (!shift(game, &game->piece, 1, 0, 0)) {
        land(game, host);
    }
    return true;
}

static int64_t score(const void *state)
{
    return ((const struct game *)state)->score;
}

/* Line mode */

static bool covers(struct piece piece, int row, int column)
{
    for (int block = 0; block < BLOCKS; block++) {
        const struct place at = block_of(piece, block);
        if (at.row == row && at.column == column) {
            return true;
        }
    }
    return false;
}

static enum gamehost_style style_at(const struct game *game, int row, int column)
{
    return covers(game->piece, row, column) ? shapes[game->piece.shape].style
                                            : game->well[row][column];
}

static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            host->print(host, style_at(game, row, column) != GAMEHOST_PLAIN ? "[]" : " .");
        }
        host->print(host, "\n");
    }
    host->print(host, "Score: %lld  Lines: %d\n%s", (long long)game->score, game->lines,
                is_over(game) ? "The well is full.\n" : "Move: ");
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    if (argc > 0) {
        host->print(host, "blocks takes no argument, and got '%s'\n", argv[0]);
        return GAMEHOST_REJECTED;
    }
    take_next_piece(state, host);
    take_next_piece(state, host);
    show(state, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    (void)length;
    struct game *game = state;
    const unsigned drawn = game->drawn;
    if (!play(game, host, line)) {
        host->print(host, "Type left, right, turn, down, drop or tick.\nMove: ");
        return GAMEHOST_REJECTED;
    }
    /* Every beat is recorded, so the well is printed only for a new piece. */
    if (game->drawn != drawn && !host->muted) {
        show(game, host);
    } else {
        host->print(host, "Move: ");
    }
    return is_over(game) ? GAMEHOST_ENDED : GAMEHOST_ACCEPTED;
}

/* The full screen */

static void describe_well(const struct game *game, const struct gamehost_view *view)
{
    const struct piece shadow = dropped(game);
    view->grid(view, ROWS, COLUMNS, NULL, NULL);
    view->cell_width(view, 2);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            const enum gamehost_style style = style_at(game, row, column);
            if (style != GAMEHOST_PLAIN) {
                view->cell(view, row, column, "[]", style, NULL, NULL);
            } else if (covers(shadow, row, column)) {
                view->cell(view, row, column, "::", GAMEHOST_PLAIN, NULL, NULL);
            } else {
                view->cell(view, row, column, " .", GAMEHOST_FAINT, NULL, NULL);
            }
        }
    }
}

static void describe_panels(const struct game *game, const struct gamehost_view *view)
{
    const struct piece next = {game->next_shape, 0, 0, 0};
    const struct gamehost_view *panel = view->panel(view, "Next");
    panel->grid(panel, 2, BLOCKS, NULL, NULL);
    panel->cell_width(panel, 2);
    for (int cell = 0; cell < 2 * BLOCKS; cell++) {
        const bool is_block = covers(next, cell / BLOCKS, cell % BLOCKS);
        panel->cell(panel, cell / BLOCKS, cell % BLOCKS, is_block ? "[]" : "",
                    is_block ? shapes[next.shape].style : GAMEHOST_NO_TILE, NULL, NULL);
    }
    char text[64];
    panel = view->panel(view, NULL);
    snprintf(text, sizeof text, "Lines %3d", game->lines);
    panel->caption(panel, text);
    snprintf(text, sizeof text, "Level %3d", level_of(game));
    panel->caption(panel, text);
}

static void describe(const void *state, const struct gamehost_view *view)
{
    const struct game *game = state;
    char status[64];
    snprintf(status, sizeof status, "%sScore: %lld", is_over(game) ? "The well is full. " : "",
             (long long)game->score);
    view->status(view, status);
    describe_well(game, view);
    describe_panels(game, view);
    if (!is_over(game)) {
        view->beat(view, 50 + 2250 / (2 + level_of(game)));
        view->key(view, GAMEHOST_KEY_LEFT, "move", "left");
        view->key(view, GAMEHOST_KEY_RIGHT, "move", "right");
        view->key(view, GAMEHOST_KEY_UP, "turn", "turn");
        view->key(view, GAMEHOST_KEY_DOWN, "lower", "down");
        view->key(view, ' ', "drop", "drop");
    }
}

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Fit the falling blocks into full lines",
    .moves = "  left, right, down   move the piece by one cell\n"
             "  turn, drop          turn it clockwise; let it fall all the way\n"
             "  tick                let it sink; the full screen types this for you\n",
    .flags = GAMEHOST_NO_CURSOR,
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
    .view = describe,
    .beat_line = "tick",
    .score = score,
};

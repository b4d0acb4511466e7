/* Three in a row, to turn into your own board game. gamehost.h explains every entry. */
#include <gamehost.h>

#include <stdio.h>
#include <string.h>

enum {
    SIDE = 3
};

/* All that the game remembers. The host allocates it, zeroed; keep nothing in globals. */
struct game {
    char cells[SIDE][SIDE]; /* 'X', 'O' or '.' */
    int free_cells;
};

static bool has_line(const struct game *game, char player)
{
    int down = 0;
    int up = 0;
    for (int i = 0; i < SIDE; i++) {
        int in_row = 0;
        int in_column = 0;
        for (int j = 0; j < SIDE; j++) {
            in_row += game->cells[i][j] == player;
            in_column += game->cells[j][i] == player;
        }
        if (in_row == SIDE || in_column == SIDE) {
            return true;
        }
        down += game->cells[i][i] == player;
        up += game->cells[i][SIDE - 1 - i] == player;
    }
    return down == SIDE || up == SIDE;
}

static enum gamehost_result result_of(const struct game *game)
{
    return has_line(game, 'X')     ? GAMEHOST_WON
           : has_line(game, 'O')   ? GAMEHOST_LOST
           : game->free_cells == 0 ? GAMEHOST_DRAWN
                                   : GAMEHOST_ACCEPTED;
}

static const char *status_of(const struct game *game)
{
    const enum gamehost_result result = result_of(game);
    return result == GAMEHOST_WON     ? "You win!"
           : result == GAMEHOST_LOST  ? "I win."
           : result == GAMEHOST_DRAWN ? "It is a draw."
                                      : "You are X. Get three in a row.";
}

static void answer_at_random(struct game *game, const struct gamehost_host *host)
{
    char *cell = NULL;
    do {
        const uint64_t row = host->random_below(host, SIDE);
        cell = &game->cells[row][host->random_below(host, SIDE)];
    } while (*cell != '.');
    *cell = 'O';
    game->free_cells--;
}

/* Line mode prints this, and transcripts record it. */
static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    for (int row = 0; row < SIDE; row++) {
        host->print(host, "%.*s\n", SIDE, game->cells[row]);
    }
    const bool goes_on = result_of(game) == GAMEHOST_ACCEPTED;
    host->print(host, "%s\n%s", status_of(game), goes_on ? "Row and column: " : "");
}

/* The full screen draws this. A click on a cell types the line that is given for it. */
static void view(const void *state, const struct gamehost_view *screen)
{
    const struct game *game = state;
    screen->status(screen, status_of(game));
    screen->grid(screen, SIDE, SIDE, "play", NULL);
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            const char text[] = {game->cells[row][column], '\0'};
            const enum gamehost_style style = text[0] == 'X'   ? GAMEHOST_TILE_1
                                              : text[0] == 'O' ? GAMEHOST_TILE_3
                                                               : GAMEHOST_COVERED;
            char move[32];
            snprintf(move, sizeof move, "%d %d", row + 1, column + 1);
            screen->cell(screen, row, column, text, style, text[0] == '.' ? move : NULL, NULL);
        }
    }
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    (void)argv;
    if (argc > 0) {
        host->print(host, "this game takes no arguments\n");
        return GAMEHOST_REJECTED;
    }
    struct game *game = state;
    memset(game->cells, '.', sizeof game->cells);
    game->free_cells = SIDE * SIDE;
    show(game, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    struct game *game = state;
    const int row = length == 3 && line[1] == ' ' ? line[0] - '1' : -1;
    const int column = length == 3 ? line[2] - '1' : -1;
    if (row < 0 || row >= SIDE || column < 0 || column >= SIDE || game->cells[row][column] != '.') {
        host->print(host, "Name a free cell, such as 1 3.\n");
        show(game, host);
        return GAMEHOST_REJECTED;
    }
    game->cells[row][column] = 'X';
    game->free_cells--;
    if (result_of(game) == GAMEHOST_ACCEPTED) {
        answer_at_random(game, host);
    }
    show(game, host);
    return result_of(game);
}

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Get three in a row before the computer does",
    .moves = "  ROW COLUMN   put an X there, as in 1 3\n",
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
    .view = view,
};

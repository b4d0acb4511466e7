/* Lights Out: its turns, and the table that the host loads. */
#include "gamehost.h"
#include "lightsout.h"
#include "screen.h"
#include "setup.h"
#include "state.h"
#include "view.h"

#include <ctype.h>

enum {
    MAX_SIZE_FOR_JOINED_DIGITS = 9,
    TOO_LARGE = 1000 /* Stands for every coordinate from here up. */
};

/* Reading moves */

/* A comma only ever follows a coordinate. Alone on a line, it would pass for half a move. */
static bool is_separator(char c, bool follows_coordinate)
{
    return isspace((unsigned char)c) || (c == ',' && follows_coordinate);
}

/* Reads the number that starts at *cursor, and moves past it. */
static int read_coordinate(const char **cursor, int size)
{
    int value = 0;
    do {
        value = value * 10 + (*(*cursor)++ - '0');
        value = value < TOO_LARGE ? value : TOO_LARGE;
    } while (size > MAX_SIZE_FOR_JOINED_DIGITS && isdigit((unsigned char)**cursor));
    return value;
}

/* Ends the line that says what was wrong, and drops the move. */
static enum gamehost_result ask_again(struct game *game, const struct gamehost_host *host)
{
    game->has_row = false;
    host->print(host, " Enter a row and a column from 1 to %d, or 0 0 to exit.\n" LIGHTSOUT_PROMPT,
                game->board.size);
    return GAMEHOST_REJECTED;
}

static enum gamehost_result reject_character(struct game *game, const struct gamehost_host *host,
                                             char c)
{
    if (c > ' ' && c <= '~') {
        host->print(host, "'%c' is not a digit.", c);
    } else {
        host->print(host, "That character is not a digit.");
    }
    return ask_again(game, host);
}

static enum gamehost_result reject_coordinate(struct game *game, const struct gamehost_host *host,
                                              const char *axis, int value)
{
    if (value < TOO_LARGE) {
        host->print(host, "There is no %s %d.", axis, value);
    } else {
        host->print(host, "There is no such %s.", axis);
    }
    return ask_again(game, host);
}

/* Playing */

static enum gamehost_result end_turn(const struct game *game, const struct gamehost_host *host)
{
    if (lightsout_count_lit(&game->board) == 0) {
        host->style(host, GAMEHOST_GOOD);
        host->print(host, "Congratulations!\n");
        return GAMEHOST_WON;
    }
    lightsout_print_screen(&game->board, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result take_row(struct game *game, const struct gamehost_host *host, int row)
{
    if (row > game->board.size) {
        return reject_coordinate(game, host, "row", row);
    }
    game->has_row = true;
    game->row = row;
    return GAMEHOST_INCOMPLETE;
}

static enum gamehost_result take_column(struct game *game, const struct gamehost_host *host,
                                        int column)
{
    game->has_row = false;
    if (game->row == 0) {
        return column == 0 ? GAMEHOST_LEFT : reject_coordinate(game, host, "row", 0);
    }
    if (column == 0 || column > game->board.size) {
        return reject_coordinate(game, host, "column", column);
    }
    toggle(&game->board, game->row - 1, column - 1);
    game->presses++;
    return end_turn(game, host);
}

static enum gamehost_result take_next(struct game *game, const struct gamehost_host *host,
                                      const char **cursor)
{
    if (!isdigit((unsigned char)**cursor)) {
        return reject_character(game, host, **cursor);
    }
    const int coordinate = read_coordinate(cursor, game->board.size);
    return game->has_row ? take_column(game, host, coordinate) : take_row(game, host, coordinate);
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    (void)argc;
    struct game *game = state;
    if (!lightsout_set_up(&game->board, host, argv)) {
        return GAMEHOST_REJECTED;
    }
    game->dealt = game->board;
    return end_turn(game, host);
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    struct game *game = state;
    bool has_moved = false;
    for (const char *cursor = line; cursor < line + length;) {
        if (is_separator(*cursor, game->has_row || has_moved)) {
            cursor++;
            continue;
        }
        const enum gamehost_result result = take_next(game, host, &cursor);
        if (result == GAMEHOST_ACCEPTED) {
            has_moved = true;
        } else if (result != GAMEHOST_INCOMPLETE) {
            return result == GAMEHOST_REJECTED && has_moved ? GAMEHOST_ACCEPTED : result;
        }
    }
    return has_moved ? GAMEHOST_ACCEPTED : GAMEHOST_INCOMPLETE;
}

static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    lightsout_print_screen(&game->board, host);
}

static const struct gamehost_preset presets[] = {
    {"5 by 5, classic", ""}, {"3 by 3", "--size=3"}, {"4 by 4", "--size=4"}, {"6 by 6", "--size=6"},
    {"7 by 7", "--size=7"},  {"9 by 9", "--size=9"}, {NULL, NULL},
};

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Turn all the lights out; each press switches its neighbours too",
    .moves = "  ROW COL     switch that light and its four neighbours, as in 3 3 or 3,3\n"
             "              (up to size 9, 33 will do)\n"
             "  0 0         exit\n",
    .options = "  NUMBER      the 5 by 5 board, in decimal or 0x hex: bit 0 lights (1,1),\n"
               "              bit 1 (1,2), bit 24 (5,5); without it, a random solvable board\n"
               "  --size=N    a random solvable board of N by N, from 2 to 20 (default 5)\n",
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
    .view = lightsout_view,
    .hint = lightsout_hint,
    .presets = presets,
};

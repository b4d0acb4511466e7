/* Lights Out: its turns, and the table that the host loads. */
#include "gamehost.h"
#include "lightsout.h"
#include "screen.h"
#include "setup.h"
#include "solver.h"

#include <ctype.h>
#include <stdio.h>

enum {
    MAX_SIZE_FOR_JOINED_DIGITS = 9,
    TOO_LARGE = 1000 /* Stands for every coordinate from here up. */
};

struct game {
    struct lightsout board;
    bool has_row; /* A move is half typed. */
    int row;      /* As typed: from 1, or 0 on the way out. */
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
    return lightsout_set_up(&game->board, host, argv) ? end_turn(game, host) : GAMEHOST_REJECTED;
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

/* The full screen and hints */

/* Spells the line that presses a cell. After a half-typed move, only its row can be reached. */
static bool spell_press(const struct game *game, int row, int column, char *line, size_t size)
{
    if (game->has_row) {
        snprintf(line, size, "%d", column + 1);
        return row + 1 == game->row;
    }
    snprintf(line, size, "%d %d", row + 1, column + 1);
    return true;
}

static void describe_status(const struct game *game, const struct gamehost_view *view, int lit)
{
    char status[64];
    if (lit == 0) {
        snprintf(status, sizeof status, "Congratulations! All lights are out.");
    } else if (game->has_row && game->row == 0) {
        snprintf(status, sizeof status, "0 is typed: another 0 exits");
        view->action(view, '0', "exit", "0");
    } else if (game->has_row) {
        snprintf(status, sizeof status, "Finish the move: press a light in row %d", game->row);
    } else {
        snprintf(status, sizeof status, "%d %s on", lit, lit == 1 ? "light" : "lights");
    }
    view->status(view, status);
}

static void describe(const void *state, const struct gamehost_view *view)
{
    const struct game *game = state;
    const struct lightsout *board = &game->board;
    const int lit = lightsout_count_lit(board);
    describe_status(game, view, lit);
    view->grid(view, board->size, board->size, "press", NULL);
    for (int row = 0; row < board->size; row++) {
        for (int column = 0; column < board->size; column++) {
            char line[32];
            const bool can_press = lit > 0 && spell_press(game, row, column, line, sizeof line);
            const bool is_on = get(board, row, column);
            view->cell(view, row, column, is_on ? "#" : ".", is_on ? GAMEHOST_LIT : GAMEHOST_FAINT,
                       can_press ? line : NULL, NULL);
        }
    }
}

static void advise(const void *state, const struct gamehost_host *host, struct gamehost_hint *hint)
{
    (void)host;
    const struct game *game = state;
    struct lightsout presses;
    if (game->has_row) {
        snprintf(hint->reason, sizeof hint->reason, "finish the move");
        return;
    }
    if (!lightsout_solve(&game->board, &presses)) {
        snprintf(hint->reason, sizeof hint->reason,
                 "this board is unsolvable; no presses turn all of its lights out");
        return;
    }
    const int left = lightsout_count_lit(&presses);
    snprintf(hint->reason, sizeof hint->reason, "%d %s left on a shortest solution", left,
             left == 1 ? "press" : "presses");
    for (int row = 0; row < presses.size; row++) {
        for (int column = 0; column < presses.size; column++) {
            if (get(&presses, row, column)) {
                spell_press(game, row, column, hint->move, sizeof hint->move);
                return;
            }
        }
    }
}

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
    .view = describe,
    .hint = advise,
};

/* Sudoku. It shows a game that binds keys to the cell under the cursor, and draws dividers. */
#include <gamehost.h>

#include <stdio.h>
#include <string.h>

#define PROMPT "Row, column and digit: "

enum {
    BOX = 3,
    SIDE = BOX * BOX,
    CELLS = SIDE * SIDE,
    ALL_DIGITS = 0x3FE /* A set of digits has bit 1 for a 1, and so on. */
};

/* Row by row; 0 for an empty cell. */
struct grid {
    uint8_t digits[CELLS];
};

struct game {
    struct grid grid, clues;
};

/* The rules */

/* The digits in the other cells of this one's row, column and box. */
static unsigned digits_seen(const struct grid *grid, int cell)
{
    const int row = cell / SIDE;
    const int column = cell % SIDE;
    const int corner = row / BOX * BOX * SIDE + column / BOX * BOX;
    struct grid others = *grid;
    others.digits[cell] = 0;
    unsigned seen = 0;
    for (int i = 0; i < SIDE; i++) {
        seen |= 1U << others.digits[row * SIDE + i] | 1U << others.digits[i * SIDE + column] |
                1U << others.digits[corner + i / BOX * SIDE + i % BOX];
    }
    return seen & ALL_DIGITS;
}

static bool clashes(const struct grid *grid, int cell)
{
    return digits_seen(grid, cell) >> grid->digits[cell] & 1;
}

/* The cells that are empty or clash. */
static int count_unsolved(const struct grid *grid)
{
    int count = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        count += grid->digits[cell] == 0 || clashes(grid, cell);
    }
    return count;
}

/* Making a puzzle */

static void shuffle(int *items, int count, const struct gamehost_host *host)
{
    for (int i = 0; i < count; i++) {
        const uint64_t other = host->random_below(host, (uint64_t)i + 1);
        items[i] = i;
        items[i] = items[other];
        items[other] = i;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each cell. */
static bool fill_at_random(struct grid *grid, int cell, const struct gamehost_host *host)
{
    if (cell == CELLS) {
        return true;
    }
    int order[SIDE];
    shuffle(order, SIDE, host);
    for (int i = 0; i < SIDE; i++) {
        grid->digits[cell] = (uint8_t)(order[i] + 1);
        if (!clashes(grid, cell) && fill_at_random(grid, cell + 1, host)) {
            return true;
        }
    }
    grid->digits[cell] = 0;
    return false;
}

/* Whether the grid is solved by filling, again and again, a cell that only one digit fits. It then
 * has one solution, and needs no guess. */
static bool is_solvable(struct grid grid)
{
    for (bool has_filled = true; has_filled;) {
        has_filled = false;
        for (int cell = 0; cell < CELLS; cell++) {
            const unsigned fits = grid.digits[cell] ? 0 : ALL_DIGITS & ~digits_seen(&grid, cell);
            for (int digit = 1; digit <= SIDE; digit++) {
                if (fits == 1U << digit) {
                    grid.digits[cell] = (uint8_t)digit;
                    has_filled = true;
                }
            }
        }
    }
    return !memchr(grid.digits, 0, CELLS);
}

/* Empties up to `holes` cells of a full grid. */
static struct grid make_puzzle(int holes, const struct gamehost_host *host)
{
    struct grid grid = {0};
    fill_at_random(&grid, 0, host);
    int order[CELLS];
    shuffle(order, CELLS, host);
    for (int i = 0; i < CELLS && holes > 0; i++) {
        struct grid harder = grid;
        harder.digits[order[i]] = 0;
        if (is_solvable(harder)) {
            grid = harder;
            holes--;
        }
    }
    return grid;
}

/* Line mode */

static char symbol_of(const struct grid *grid, int cell)
{
    return ".123456789"[grid->digits[cell]];
}

static void show(const void *state, const struct gamehost_host *host)
{
    const struct grid *grid = &((const struct game *)state)->grid;
    host->print(host, "    1 2 3   4 5 6   7 8 9\n");
    for (int row = 0; row < SIDE; row++) {
        host->print(host, "%s%d", row % BOX == 0 ? "  +-------+-------+-------+\n" : "", row + 1);
        for (int cell = row * SIDE; cell < (row + 1) * SIDE; cell++) {
            host->print(host, "%s%c%c", cell % BOX == 0 ? " |" : "",
                        clashes(grid, cell) ? '!' : ' ', symbol_of(grid, cell));
        }
        host->print(host, " |\n");
    }
    host->print(host, "  +-------+-------+-------+\n%s",
                count_unsolved(grid) ? PROMPT : "Solved!\n");
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    const bool is_easy = argc == 1 && strcmp(argv[0], "easy") == 0;
    if (argc > 0 && !is_easy) {
        host->print(host, "the only argument is 'easy'\n");
        return GAMEHOST_REJECTED;
    }
    struct game *game = state;
    game->grid = game->clues = make_puzzle(is_easy ? 30 : CELLS, host);
    show(game, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    struct game *game = state;
    char row[2];
    char column[2];
    char digit[2];
    int end = 0;
    if (sscanf(line, " %1[1-9] %1[1-9] %1[0-9] %n", row, column, digit, &end) != 3 ||
        (size_t)end != length) {
        host->print(host, "Type three digits, as in 1 9 5. A last 0 erases the cell.\n" PROMPT);
        return GAMEHOST_REJECTED;
    }
    const int cell = (row[0] - '1') * SIDE + column[0] - '1';
    if (game->clues.digits[cell] != 0) {
        host->print(host, "That cell holds a clue.\n" PROMPT);
        return GAMEHOST_REJECTED;
    }
    game->grid.digits[cell] = (uint8_t)(digit[0] - '0');
    show(game, host);
    return count_unsolved(&game->grid) == 0 ? GAMEHOST_WON : GAMEHOST_ACCEPTED;
}

/* The full screen */

static void describe_cell(const struct game *game, const struct gamehost_view *view, int cell)
{
    const bool is_clash = clashes(&game->grid, cell);
    const char text[] = {symbol_of(&game->grid, cell), is_clash ? '!' : '\0', '\0'};
    const enum gamehost_style style = is_clash                   ? GAMEHOST_BAD
                                      : game->clues.digits[cell] ? GAMEHOST_STRONG
                                      : game->grid.digits[cell]  ? GAMEHOST_HUE_1
                                                                 : GAMEHOST_FAINT;
    view->cell(view, cell / SIDE, cell % SIDE, text, style, NULL, NULL);
}

static void offer_digits(const struct gamehost_view *view, int row, int column)
{
    char line[] = {(char)('1' + row), ' ', (char)('1' + column), ' ', '0', '\0'};
    for (line[4] = '1'; line[4] <= '9'; line[4]++) {
        view->cell_key(view, row, column, line[4], "write", line);
    }
    line[4] = '0';
    view->cell_key(view, row, column, '0', "erase", line);
    view->cell_key(view, row, column, GAMEHOST_KEY_BACKSPACE, "erase", line);
}

static void describe(const void *state, const struct gamehost_view *view)
{
    const struct game *game = state;
    const int unsolved = count_unsolved(&game->grid);
    char status[40];
    snprintf(status, sizeof status, unsolved ? "Cells to go: %d" : "Solved!", unsolved);
    view->status(view, status);
    view->grid(view, SIDE, SIDE, NULL, NULL);
    view->divider(view, BOX, BOX);
    view->divider(view, 2 * BOX, 2 * BOX);
    for (int cell = 0; cell < CELLS; cell++) {
        describe_cell(game, view, cell);
        if (unsolved) {
            offer_digits(view, cell / SIDE, cell % SIDE);
        }
    }
}

static const struct gamehost_preset presets[] = {
    {"normal", ""},
    {"easy", "easy"},
    {NULL, NULL},
};

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Put 1 to 9 in every row, column and box",
    .moves = "  ROW COL DIGIT   write a digit, as in 1 9 5; the digit 0 erases\n",
    .options = "  easy   leave only 30 cells empty\n",
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
    .view = describe,
    .presets = presets,
};

/* Nonograms that need no guess. It shows labels as clues, where the cursor starts, and hints. */
#include <gamehost.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SIDE = 3,
    MOST_SIDE = 15,
    CLUE_SIZE = 2 * MOST_SIDE + 1
};

/* A row or a column, with a bit for each cell. */
struct line {
    unsigned filled, crossed;
};

/* Lines are numbered from 0: the rows, and then the columns. */
struct game {
    int side;
    char clues[2 * MOST_SIDE][CLUE_SIZE]; /* The lengths of the runs: "3 1". */
    char cells[MOST_SIDE][MOST_SIDE];     /* '#', 'x' or '.' */
};

/* The rules */

static int row_of(const struct game *game, int line, int place)
{
    return line < game->side ? line : place;
}

static int column_of(const struct game *game, int line, int place)
{
    return line < game->side ? place : line - game->side;
}

static struct line marks_of(const struct game *game, int line)
{
    struct line marks = {0, 0};
    for (int place = 0; place < game->side; place++) {
        const char cell = game->cells[row_of(game, line, place)][column_of(game, line, place)];
        marks.filled |= (unsigned)(cell == '#') << place;
        marks.crossed |= (unsigned)(cell == 'x') << place;
    }
    return marks;
}

static void write_runs(unsigned filled, char clue[CLUE_SIZE])
{
    int length = 0;
    snprintf(clue, CLUE_SIZE, "0");
    for (int run = 0; filled != 0 || run > 0; filled >>= 1) {
        if (!(filled & 1) && run > 0) {
            length +=
                snprintf(clue + length, CLUE_SIZE - (size_t)length, length ? " %d" : "%d", run);
        }
        run = filled & 1 ? run + 1 : 0;
    }
}

static bool is_solved(const struct game *game)
{
    for (int line = 0; line < 2 * game->side; line++) {
        char runs[CLUE_SIZE];
        write_runs(marks_of(game, line).filled, runs);
        if (strcmp(runs, game->clues[line]) != 0) {
            return false;
        }
    }
    return true;
}

/* The solver */

/* Tries each way to lay the clue's runs from `first` on, beside those `laid`, and keeps in `sure`
 * what all the ways that fit the marks agree on. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each run. */
static void lay_runs(const char *clue, int first, int side, unsigned laid, struct line marks,
                     struct line *sure)
{
    char *rest = NULL;
    const int run = (int)strtol(clue, &rest, 10);
    if (run == 0 && !(marks.filled & ~laid)) {
        sure->filled &= laid;
        sure->crossed &= ~laid;
    }
    for (int place = first; run > 0 && place + run <= side; place++) {
        const unsigned cells = ((1U << run) - 1) << place;
        if (!(cells & marks.crossed)) {
            lay_runs(rest, place + run + 1, side, laid | cells, marks, sure);
        }
    }
}

/* What a line's clue and marks decide. If no way fits, every cell is both filled and crossed. */
static struct line deduce(const struct game *game, int line)
{
    struct line sure = {~0U, ~0U};
    lay_runs(game->clues[line], 0, game->side, 0, marks_of(game, line), &sure);
    return sure;
}

static bool needs_no_guess(struct game game)
{
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (int line = 0; line < 2 * game.side; line++) {
            const struct line sure = deduce(&game, line);
            for (int place = 0; place < game.side; place++) {
                char *cell = &game.cells[row_of(&game, line, place)][column_of(&game, line, place)];
                if (*cell == '.' && (sure.filled | sure.crossed) >> place & 1) {
                    *cell = sure.filled >> place & 1 ? '#' : 'x';
                    has_moved = true;
                }
            }
        }
    }
    return is_solved(&game);
}

static void deal(struct game *game, const struct gamehost_host *host)
{
    do {
        for (int cell = 0; cell < game->side * game->side; cell++) {
            game->cells[cell / game->side][cell % game->side] =
                host->random_below(host, 100) < 65 ? '#' : 'x';
        }
        for (int line = 0; line < 2 * game->side; line++) {
            write_runs(marks_of(game, line).filled, game->clues[line]);
        }
        memset(game->cells, '.', sizeof game->cells);
    } while (is_solved(game) || !needs_no_guess(*game));
}

static void hint(const void *state, const struct gamehost_host *host, struct gamehost_hint *hint)
{
    (void)host;
    const struct game *game = state;
    for (int line = 0; line < 2 * game->side; line++) {
        const struct line sure = deduce(game, line);
        const char *kind = line < game->side ? "row" : "column";
        if (sure.filled & sure.crossed) {
            snprintf(hint->reason, sizeof hint->reason, "the marks in %s %d do not fit its clue",
                     kind, line % game->side + 1);
            return;
        }
        for (int place = 0; place < game->side; place++) {
            const int row = row_of(game, line, place);
            const int column = column_of(game, line, place);
            if (game->cells[row][column] == '.' && (sure.filled | sure.crossed) >> place & 1) {
                const bool fills = sure.filled >> place & 1;
                snprintf(hint->move, sizeof hint->move, "%c %d %d", fills ? 'f' : 'x', row + 1,
                         column + 1);
                snprintf(hint->reason, sizeof hint->reason,
                         "wherever %s lies in %s %d, this cell is %s", game->clues[line], kind,
                         line % game->side + 1, fills ? "filled" : "empty");
                return;
            }
        }
    }
}

/* Line mode */

static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    for (int i = 0; i < game->side && !host->muted; i++) {
        host->print(host, "%2d %.*s  %-*s  column %d: %s\n", i + 1, game->side, game->cells[i],
                    game->side, game->clues[i], i + 1, game->clues[game->side + i]);
    }
    host->print(host, is_solved(game) ? "Solved!\n" : "Move: ");
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    char *rest = NULL;
    const long side = strtol(argc > 0 ? argv[0] : "10", &rest, 10);
    if (argc > 1 || *rest != '\0' || side < LEAST_SIDE || side > MOST_SIDE) {
        host->print(host, "the one argument is the size, from %d to %d\n", LEAST_SIDE, MOST_SIDE);
        return GAMEHOST_REJECTED;
    }
    struct game *game = state;
    game->side = (int)side;
    deal(game, host);
    show(game, host);
    return GAMEHOST_ACCEPTED;
}

static enum gamehost_result feed(void *state, const struct gamehost_host *host, const char *line,
                                 size_t length)
{
    struct game *game = state;
    char *rest = NULL;
    const long row = strtol(line + (length > 0), &rest, 10);
    const long column = strtol(rest, &rest, 10);
    if ((line[0] != 'f' && line[0] != 'x') || *rest != '\0' || row < 1 || row > game->side ||
        column < 1 || column > game->side) {
        host->print(host, "Type f ROW COLUMN to fill a cell, or x ROW COLUMN to cross it.\nMove: ");
        return GAMEHOST_REJECTED;
    }
    char *cell = &game->cells[row - 1][column - 1];
    const char mark = line[0] == 'f' ? '#' : 'x';
    *cell = (char)(*cell == mark ? '.' : mark);
    show(game, host);
    return is_solved(game) ? GAMEHOST_WON : GAMEHOST_ACCEPTED;
}

/* The full screen */

static void describe_cell(const struct game *game, const struct gamehost_view *view, int row,
                          int column)
{
    const char text[] = {game->cells[row][column], '\0'};
    const enum gamehost_style style = text[0] == '#'   ? GAMEHOST_LIT
                                      : text[0] == 'x' ? GAMEHOST_FAINT
                                                       : GAMEHOST_PLAIN;
    char fill[32];
    char cross[32];
    snprintf(fill, sizeof fill, "f %d %d", row + 1, column + 1);
    snprintf(cross, sizeof cross, "x %d %d", row + 1, column + 1);
    view->cell(view, row, column, text, style, fill, cross);
}

static void describe(const void *state, const struct gamehost_view *view)
{
    const struct game *game = state;
    view->status(view, is_solved(game) ? "Solved!" : "Each number is a run of filled cells");
    view->grid(view, game->side, game->side, "fill", "cross");
    view->cursor(view, 0, 0);
    for (int i = 0; i < game->side; i++) {
        view->row_label(view, i, game->clues[i]);
        view->column_label(view, i, game->clues[game->side + i]);
        if (i % 5 == 0) {
            view->divider(view, i, i);
        }
        for (int column = 0; column < game->side; column++) {
            describe_cell(game, view, i, column);
        }
    }
}

static const struct gamehost_preset presets[] = {
    {"10 by 10", ""},
    {"5 by 5", "5"},
    {"15 by 15", "15"},
    {NULL, NULL},
};

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Fill the cells so that each row and column has the runs that its clue gives",
    .moves = "  f ROW COLUMN   fill a cell, or empty it again\n"
             "  x ROW COLUMN   cross out a cell that must stay empty\n",
    .options = "  SIZE   the rows and columns, from 3 to 15 (default 10)\n",
    .state_size = sizeof(struct game),
    .start = start,
    .feed = feed,
    .show = show,
    .view = describe,
    .hint = hint,
    .presets = presets,
};

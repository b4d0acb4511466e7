/* The solver's advice in a player's words. Autoplay asks for millions of hints, so they are put
 * together without printf. */
#include "solver.h"

#include "../move.h"

#include <string.h>

enum {
    SMALL_BOARD = 16 * 16 /* Cells. */
};

static void add_text(struct gamehost_hint *hint, const char *text)
{
    strncat(hint->reason, text, sizeof hint->reason - strlen(hint->reason) - 1);
}

/* For a number from 0 to 99. Returns the end of the text. */
static char *put_number(char *text, int number)
{
    if (number >= 10) {
        *text++ = (char)('0' + number / 10);
    }
    *text++ = (char)('0' + number % 10);
    *text = '\0';
    return text;
}

static void put_cell(char *text, struct cell cell)
{
    text = put_number(text, cell.row + 1);
    *text++ = ' ';
    put_number(text, cell.column + 1);
}

static void add_number(struct gamehost_hint *hint, int number)
{
    char text[sizeof "99"];
    put_number(text, number);
    add_text(hint, text);
}

/* Rounded, but never so far as to look certain. */
static void add_percent(struct gamehost_hint *hint, double chance)
{
    if (chance < 0.01 || chance > 0.99) {
        add_text(hint, chance < 0.01 ? "under 1%" : "over 99%");
        return;
    }
    add_number(hint, uncertain_percent(chance));
    add_text(hint, "%");
}

/* A reason speaks of ten cells at most, which a hint has room for. */
static void mark(struct gamehost_hint *hint, struct cell cell, enum gamehost_style style)
{
    hint->cells[hint->cell_count++] = (struct gamehost_hint_cell){cell.row, cell.column, style};
}

/* Names a cell in the reason, and marks it on the full screen. */
static void add_cell(struct gamehost_hint *hint, const struct position *position, int spot,
                     enum gamehost_style style)
{
    const struct cell cell = grid_cell(&position->grid, spot);
    char text[sizeof "99 99"];
    put_cell(text, cell);
    add_text(hint, text);
    mark(hint, cell, style);
}

static struct spots proven_around(const struct position *position, int spot)
{
    struct spots mines = {0};
    for (int i = 0; i < NEIGHBOURS; i++) {
        if (position->proven[spot + position->grid.around[i]]) {
            spots_add(&mines, spot + position->grid.around[i]);
        }
    }
    return mines;
}

/* "the 2 at 3 4" */
static void add_clue(struct gamehost_hint *hint, const struct position *position, int spot)
{
    add_text(hint, "the ");
    add_number(hint, position->need[spot] + proven_around(position, spot).count);
    add_text(hint, " at ");
    add_cell(hint, position, spot, GAMEHOST_LIT);
}

static void explain_number(struct gamehost_hint *hint, const struct position *position, int clue)
{
    const struct spots mines = proven_around(position, clue);
    add_clue(hint, position, clue);
    add_text(hint, mines.count == 1 ? " has its mine at " : " has its mines at ");
    for (int i = 0; i < mines.count; i++) {
        if (i > 0) {
            add_text(hint, i == mines.count - 1 ? " and " : ", ");
        }
        add_cell(hint, position, mines.at[i], GAMEHOST_BAD);
    }
    add_text(hint, ", so this cell is safe");
}

static void explain_pair(struct gamehost_hint *hint, const struct position *position,
                         const struct advice *advice)
{
    const int need = position->need[advice->clue];
    add_clue(hint, position, advice->partner);
    add_text(hint, " forces the last ");
    if (need > 1) {
        add_number(hint, need);
    }
    add_text(hint, need > 1 ? " mines of " : "mine of ");
    add_clue(hint, position, advice->clue);
    add_text(hint, " into the cells they share, so this cell is safe");
    const struct spots around = position_unknown_around(position, advice->clue);
    for (int i = 0; i < around.count; i++) {
        if (grid_touch(&position->grid, around.at[i], advice->partner)) {
            mark(hint, grid_cell(&position->grid, around.at[i]), GAMEHOST_TILE_4);
        }
    }
}

static void explain_counting(struct gamehost_hint *hint, const struct position *position, int spot)
{
    for (int i = 0; i < NEIGHBOURS; i++) {
        if (position_is_open(position, spot + position->grid.around[i])) {
            add_text(hint, "every way to fit the remaining mines to ");
            add_clue(hint, position, spot + position->grid.around[i]);
            add_text(hint, " and the other numbers leaves this cell safe");
            return;
        }
    }
    add_text(hint, "the numbers need all the remaining mines, so a cell that touches none is safe");
}

static void explain_guess(struct gamehost_hint *hint, const struct advice *advice)
{
    add_text(hint, "a guess, as no cell is sure: the chance of a mine is ");
    add_percent(hint, advice->risk);
    if (advice->method == METHOD_FIFTY_FIFTY) {
        add_text(hint, ", and no other move can lower it");
    } else if (advice->method == METHOD_ENDGAME) {
        add_text(hint, ", and of winning with the best play ");
        add_percent(hint, advice->win_chance);
    }
}

static void explain(struct gamehost_hint *hint, const struct position *position,
                    const struct advice *advice)
{
    switch (advice->method) {
    case METHOD_NUMBER:
        explain_number(hint, position, advice->clue);
        break;
    case METHOD_PAIR:
        explain_pair(hint, position, advice);
        break;
    case METHOD_ALL_PROVEN:
        add_text(hint, "the numbers show where every mine is, so this cell is safe");
        break;
    case METHOD_COUNTING:
        explain_counting(hint, position, advice->spot);
        break;
    case METHOD_FIFTY_FIFTY:
    case METHOD_LOOKAHEAD:
    case METHOD_ENDGAME:
        explain_guess(hint, advice);
        break;
    case METHOD_ESTIMATE:
        add_text(hint, "a guess, with too many layouts to count: an estimate of the chance of a "
                       "mine is ");
        add_percent(hint, advice->risk);
        break;
    }
}

/* How far from the edge an opening wins most often, as measured on the three levels. */
static int inset(const struct board *board, int side)
{
    const int best = board->rows * board->columns > SMALL_BOARD ? 3 : 2;
    return side > 2 * best ? best : (side - 1) / 2;
}

/* A corner is the likeliest cell to be a 0. Where a 0 is certain, one further in opens more. */
static struct cell first_cell(const struct board *board)
{
    if (board->first == FIRST_OPENING && board->mines < board->rows * board->columns - NEIGHBOURS) {
        return (struct cell){inset(board, board->rows), inset(board, board->columns)};
    }
    return (struct cell){0, 0};
}

/* Spells the opening of a cell or, if a flag is in the way, the lifting of that. */
static enum verb spell_opening(const struct board *board, struct cell cell,
                               struct gamehost_hint *hint)
{
    const enum verb verb = board->cover[cell.row][cell.column] == FLAGGED ? VERB_FLAG : VERB_OPEN;
    hint->move[0] = (char)verb;
    hint->move[1] = ' ';
    put_cell(&hint->move[2], cell);
    if (verb == VERB_FLAG) {
        add_text(hint, "lift this flag, to open the cell: ");
    }
    return verb;
}

void hint_give(const struct board *board, struct gamehost_hint *hint)
{
    if (board_awaits_mines(board)) {
        spell_opening(board, first_cell(board), hint);
        add_text(hint, "the first cell opened is never a mine");
        return;
    }
    struct position position;
    position_see(&position, board);
    const struct advice advice = solver_advise(&position);
    const enum verb verb = spell_opening(board, grid_cell(&position.grid, advice.spot), hint);
    hint->is_guess = verb == VERB_OPEN && advice.risk > 0;
    explain(hint, &position, &advice);
}

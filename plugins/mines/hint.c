#include "hint.h"

#include "move.h"
#include "reason.h"
#include "solver.h"

enum {
    SMALL_BOARD = 16 * 16 /* Cells. */
};

void hint_look(const struct board *board, struct position *position)
{
    position_begin(position, board->rows, board->columns, board->mines);
    const int length = (board->columns + GRID_CHUNK - 1) & -GRID_CHUNK;
    for (int row = 0; row < board->rows; row++) {
        const uint8_t *cover = board->cover[row];
        const uint8_t *content = board->content[row];
        uint8_t numbers[ROW_SIZE];
        for (int column = 0; column < length; column++) {
            const uint8_t number = content[column];
            numbers[column] = cover[column] == REVEALED ? number : NO_NUMBER;
        }
        position_show_row(position, row, numbers);
    }
    position_settle(position);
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
    move_spell((struct move){verb, cell}, hint->move);
    if (verb == VERB_FLAG) {
        reason_add(hint, "lift this flag, to open the cell: ");
    }
    return verb;
}

void hint_give(const struct board *board, struct gamehost_hint *hint)
{
    if (board_awaits_mines(board)) {
        spell_opening(board, first_cell(board), hint);
        reason_add(hint, "the first cell opened is never a mine");
        return;
    }
    struct position position;
    hint_look(board, &position);
    const struct advice advice = solver_advise(&position);
    const enum verb verb = spell_opening(board, grid_cell(&position.grid, advice.spot), hint);
    hint->is_guess = verb == VERB_OPEN && advice.risk > 0;
    reason_explain(hint, &position, &advice);
}

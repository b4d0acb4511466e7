#include "view.h"

#include "display.h"
#include "move.h"

#include <stdio.h>

/* The line that a click types, or NULL if the move is bad or would open nothing. */
static const char *click_line(const struct board *board, struct move move,
                              char text[static MOVE_TEXT_SIZE])
{
    if (board_is_over(board) || move_check(board, move) != PROBLEM_NONE) {
        return NULL;
    }
    if (board->cover[move.cell.row][move.cell.column] == REVEALED &&
        board_count_around(board, move.cell, HIDDEN) == 0) {
        return NULL;
    }
    return move_spell(move, text);
}

static void view_cell(const struct board *board, const struct gamehost_view *view, struct cell cell)
{
    const struct face face = display_face(board, cell);
    const char text[] = {face.symbol, '\0'};
    char left[MOVE_TEXT_SIZE];
    char right[MOVE_TEXT_SIZE];
    view->cell(view, cell.row, cell.column, text, face.style,
               click_line(board, (struct move){VERB_OPEN, cell}, left),
               click_line(board, (struct move){VERB_FLAG, cell}, right));
}

void view_board(const void *state, const struct gamehost_view *view)
{
    const struct board *board = state;
    char score[32];
    snprintf(score, sizeof score, "Mines left: %d", board->mines - board->flags);
    view->status(view, board_is_over(board) ? display_ending(board) : score);
    view->grid(view, board->rows, board->columns, "open", "flag");
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            view_cell(board, view, (struct cell){row, column});
        }
    }
}

#include "view.h"

#include "display.h"
#include "move.h"
#include "solver/coach.h"
#include "state.h"

#include <stdio.h>

/* As in text, but that a 0 is blank and a win flags every mine. */
static struct face face_on_screen(const struct board *board, struct cell cell)
{
    if (board_is_won(board) && board->content[cell.row][cell.column] == MINE) {
        return (struct face){'F', GAMEHOST_GOOD};
    }
    const struct face face = display_face(board, cell);
    return face.symbol == '0' ? (struct face){' ', face.style} : face;
}

/* Whether a move on this cell could uncover or flag anything. */
static bool is_in_play(const struct board *board, struct cell cell)
{
    return !board_is_over(board) && (board->cover[cell.row][cell.column] != REVEALED ||
                                     board_count_around(board, cell, HIDDEN) > 0);
}

/* The line that a click types, or NULL if the move is bad. */
static const char *click_line(const struct board *board, struct move move,
                              char text[static MOVE_TEXT_SIZE])
{
    return move_check(board, move) == PROBLEM_NONE ? move_spell(move, text) : NULL;
}

static void view_cell(const struct board *board, const struct gamehost_view *view, struct cell cell)
{
    const struct face face = face_on_screen(board, cell);
    const char text[] = {face.symbol, '\0'};
    if (!is_in_play(board, cell)) {
        view->cell(view, cell.row, cell.column, text, face.style, NULL, NULL);
        return;
    }
    const struct move open = {VERB_OPEN, cell};
    char left[MOVE_TEXT_SIZE];
    char right[MOVE_TEXT_SIZE];
    view->cell(view, cell.row, cell.column, text, face.style, click_line(board, open, left),
               click_line(board, (struct move){VERB_FLAG, cell}, right));
    /* With the wrong count of flags the move is rejected, which tells the player why. */
    if (board->cover[cell.row][cell.column] == REVEALED) {
        view->cell_key(view, cell.row, cell.column, GAMEHOST_KEY_MIDDLE_CLICK,
                       "open around a number", move_spell(open, left));
    }
}

void view_game(const void *state, const struct gamehost_view *view)
{
    const struct game *game = state;
    const struct board *board = &game->board;
    char score[32];
    snprintf(score, sizeof score, "Mines left: %d", board->mines - board->flags);
    view->status(view, board_is_over(board) ? display_ending(board) : score);
    view->grid(view, board->rows, board->columns, "open", "flag");
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            view_cell(board, view, (struct cell){row, column});
        }
    }
    if (board->first != FIRST_AT_RISK && !board_awaits_mines(board)) {
        char line[MOVE_TEXT_SIZE];
        view->opening(view, move_spell((struct move){VERB_OPEN, game->first_opened}, line));
    }
    if (game->before_loss != NULL) {
        coach_explain_loss(game->before_loss, board, view);
    }
}

/* The full screen, and what the solver tells a player there besides hints. */
#include "game.h"

#include "move.h"
#include "solver/solver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNTED_STYLE GAMEHOST_TILE_4

/* Whether the player has just tried to open around a number that lacks its flags, and this is one
 * of the covered cells that the number counts. */
static bool is_counted(const struct board *board, const struct gamehost_view *view,
                       struct cell cell)
{
    if (view->rejected == NULL || board->cover[cell.row][cell.column] == REVEALED) {
        return false;
    }
    struct reader reader = {view->rejected, view->rejected + strlen(view->rejected)};
    struct move move;
    return move_follows(&reader) && move_read(&reader, &move) == PROBLEM_NONE &&
           move_check(board, move) == PROBLEM_FLAG_COUNT && abs(move.cell.row - cell.row) <= 1 &&
           abs(move.cell.column - cell.column) <= 1;
}

/* The chances, and the word on a loss */

#define SAFE_MARK "+"

/* Cold to hot. */
static enum gamehost_style colour_of(double risk)
{
    if (risk < 0.3) {
        return risk < 0.1 ? GAMEHOST_TILE_6 : GAMEHOST_COVERED;
    }
    return risk < 0.55 ? GAMEHOST_TILE_7 : GAMEHOST_TILE_5;
}

static void note_chance(const struct board *board, const struct gamehost_view *view,
                        struct cell cell, double risk)
{
    char text[16] = SAFE_MARK;
    enum gamehost_style style = GAMEHOST_GOOD;
    if (risk >= 1) {
        if (board->cover[cell.row][cell.column] == FLAGGED) {
            return;
        }
        snprintf(text, sizeof text, "*");
        style = GAMEHOST_BAD;
    } else if (risk > 0) {
        /* The leading zero tells a chance from an open number where there is no colour. */
        snprintf(text, sizeof text, "%02d", uncertain_percent(risk));
        style = colour_of(risk);
    }
    view->note(view, cell.row, cell.column, text,
               is_counted(board, view, cell) ? COUNTED_STYLE : style);
}

void view_chances(const void *state, const struct gamehost_view *view)
{
    const struct game *game = state;
    const struct board *board = &game->board;
    if (board_awaits_mines(board)) {
        view->caption(view, "The first cell opened is never a mine.");
        return;
    }
    struct position position;
    double risks[MAX_SPOTS];
    position_see(&position, board);
    const bool is_exact = solver_find_risks(&position, risks);
    for (int row = 0; row < board->rows; row++) {
        for (int column = 0; column < board->columns; column++) {
            const struct cell cell = {row, column};
            if (board->cover[row][column] != REVEALED) {
                note_chance(board, view, cell, risks[grid_spot(&position.grid, cell)]);
            }
        }
    }
    view->caption(view, is_exact ? "The chance of a mine, in percent. " SAFE_MARK
                                   " is safe, and * is a mine."
                                 : "A rough chance of a mine, in percent: there are too many "
                                   "layouts to count.");
}

/* Opening around a number can open several mines. This is the highest of their risks. */
static double risk_taken(struct position *position, const struct board *after)
{
    double risks[MAX_SPOTS];
    solver_find_risks(position, risks);
    double highest = 0;
    for (int row = 0; row < after->rows; row++) {
        for (int column = 0; column < after->columns; column++) {
            if (after->cover[row][column] == REVEALED && after->content[row][column] == MINE) {
                const double risk = risks[grid_spot(&position->grid, (struct cell){row, column})];
                highest = risk > highest ? risk : highest;
            }
        }
    }
    return highest;
}

/* `advised` is the risk of the guess that a hint would have made. */
static void judge_guess(char *line, size_t size, double taken, double advised)
{
    if (taken == 1) {
        snprintf(line, size, "A guess was needed, but that cell could be proved a mine.");
    } else if (uncertain_percent(taken) <= uncertain_percent(advised)) {
        snprintf(line, size, "Bad luck: a guess was needed, and yours had a %d%% risk.",
                 uncertain_percent(taken));
    } else {
        snprintf(line, size,
                 "Bad luck: a guess was needed. Yours had a %d%% risk, and the hint's %d%%.",
                 uncertain_percent(taken), uncertain_percent(advised));
    }
}

/* Says whether the move from `before` to `after` lost by bad luck. If a cell could have been
 * proved safe, it shows that cell. */
static void explain_loss(const struct board *before, const struct board *after,
                         const struct gamehost_view *view)
{
    struct position position;
    position_see(&position, before);
    const struct advice advice = solver_advise(&position);
    char line[96];
    if (advice.risk == 0) {
        const struct cell cell = grid_cell(&position.grid, advice.spot);
        view->cell(view, cell.row, cell.column, SAFE_MARK, GAMEHOST_GOOD, NULL, NULL);
        snprintf(line, sizeof line,
                 "No guess was needed: cell %d %d, marked " SAFE_MARK ", could be proved safe.",
                 cell.row + 1, cell.column + 1);
    } else if (advice.method == METHOD_ESTIMATE) {
        snprintf(line, sizeof line,
                 "There were too many layouts to tell whether a guess was needed.");
    } else {
        judge_guess(line, sizeof line, risk_taken(&position, after), advice.risk);
    }
    view->caption(view, line);
}

/* The board */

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

/* The line that a click types, or NULL if the move is bad. With the wrong count of flags it is
 * typed all the same, since its rejection tells the player why. */
static const char *click_line(const struct board *board, struct move move,
                              char text[static MOVE_TEXT_SIZE])
{
    const enum problem problem = move_check(board, move);
    return problem == PROBLEM_NONE || problem == PROBLEM_FLAG_COUNT ? move_spell(move, text) : NULL;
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
    view->cell(view, cell.row, cell.column, text,
               is_counted(board, view, cell) ? COUNTED_STYLE : face.style,
               click_line(board, open, left),
               click_line(board, (struct move){VERB_FLAG, cell}, right));
    if (board->cover[cell.row][cell.column] == REVEALED) {
        view->cell_key(view, cell.row, cell.column, GAMEHOST_KEY_MIDDLE_CLICK,
                       "open around a number", move_spell(open, left));
    }
}

static void tell_3bv(const struct board *board, const struct gamehost_view *view)
{
    const int value = board_3bv(board);
    char line[64];
    if (view->milliseconds > 0) {
        snprintf(line, sizeof line, "3BV: %d   3BV a second: %.2f", value,
                 value * 1000.0 / (double)view->milliseconds);
    } else {
        snprintf(line, sizeof line, "3BV: %d", value);
    }
    view->caption(view, line);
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
    if (board_is_won(board)) {
        tell_3bv(board, view);
    }
    if (game->before_loss != NULL) {
        explain_loss(game->before_loss, board, view);
    }
}

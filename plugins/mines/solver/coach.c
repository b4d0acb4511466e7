#include "coach.h"

#include "solver.h"

#include <stdio.h>

#define SAFE_MARK "+"

/* Cold to hot. It also parts the digits of cells that touch, where they are two columns wide. */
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
    if (risk == 0) {
        view->note(view, cell.row, cell.column, SAFE_MARK, GAMEHOST_GOOD);
    } else if (risk < 1) {
        /* The leading zero tells a chance from an open number where there is no colour. */
        char text[16];
        snprintf(text, sizeof text, "%02d", uncertain_percent(risk));
        view->note(view, cell.row, cell.column, text, colour_of(risk));
    } else if (board->cover[cell.row][cell.column] != FLAGGED) {
        view->note(view, cell.row, cell.column, "*", GAMEHOST_BAD);
    }
}

void coach_note_chances(const struct board *board, const struct gamehost_view *view)
{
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

void coach_explain_loss(const struct board *before, const struct board *after,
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

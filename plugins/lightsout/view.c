/* What the assignment does not ask for: the full screen, and hints. */
#include "game.h"

#include "solver.h"

#include <stdio.h>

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

/* Par is the fewest presses that solve the board as it was dealt. The host counts the presses
 * themselves, as moves. */
static void describe_par(const struct game *game, const struct gamehost_view *view, int lit)
{
    struct lightsout solution;
    char text[96];
    if (lightsout_solve(&game->dealt, &solution)) {
        const int par = lightsout_count_lit(&solution);
        snprintf(text, sizeof text, "Par: %d%s", par,
                 lit == 0 && game->presses == (uint64_t)par ? "   A perfect game!" : "");
    } else {
        snprintf(text, sizeof text, "This board cannot be solved.");
    }
    view->caption(view, text);
}

void lightsout_view(const void *state, const struct gamehost_view *view)
{
    const struct game *game = state;
    const struct lightsout *board = &game->board;
    const int lit = lightsout_count_lit(board);
    describe_status(game, view, lit);
    describe_par(game, view, lit);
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

void lightsout_hint(const void *state, const struct gamehost_host *host, struct gamehost_hint *hint)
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

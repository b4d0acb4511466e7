/* Minesweeper: the turns of a game, and the plugin's table. */
#include "board.h"
#include "display.h"
#include "move.h"
#include "options.h"
#include "setup.h"
#include "solver/hint.h"
#include "view.h"

static void show(const void *state, const struct gamehost_host *host)
{
    Display_Board(state, host);
    display_prompt(state, host);
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    (void)argc;
    if (!options_apply(state, host, argv)) {
        return GAMEHOST_REJECTED;
    }
    show(state, host);
    return GAMEHOST_ACCEPTED;
}

/* Plays an opening or a flag, or leaves the board as it is and says why not. */
static enum problem play_move(struct board *board, const struct gamehost_host *host,
                              struct move move)
{
    const enum problem problem = move_check(board, move);
    if (problem != PROBLEM_NONE) {
        return problem;
    }
    if (move.verb == VERB_FLAG) {
        board_toggle_flag(board, move.cell);
    } else if (board->cover[move.cell.row][move.cell.column] == REVEALED) {
        board_open_around(board, move.cell);
    } else {
        if (board_awaits_mines(board) && !Setup_Board(board, host, move.cell)) {
            return PROBLEM_NO_FAIR_BOARD;
        }
        board_open(board, move.cell);
    }
    return PROBLEM_NONE;
}

/* Plays the moves of one input line, up to the first bad one or the end of the game. */
static enum gamehost_result Play_Game(void *state, const struct gamehost_host *host,
                                      const char *line, size_t length)
{
    struct board *board = state;
    struct reader reader = {line, line + length};
    enum gamehost_result result = GAMEHOST_REJECTED;
    if (!move_follows(&reader)) {
        display_prompt(board, host);
    }
    while (move_follows(&reader)) {
        struct move move;
        enum problem problem = move_read(&reader, &move);
        if (problem == PROBLEM_NONE && move.verb == VERB_EXIT) {
            return GAMEHOST_LEFT;
        }
        if (problem == PROBLEM_NONE) {
            problem = play_move(board, host, move);
        }
        if (problem != PROBLEM_NONE) {
            move_explain(board, host, move, problem);
            display_prompt(board, host);
            break;
        }
        host->write(host, "\n", 1);
        show(board, host);
        if (board_is_over(board)) {
            return board->exploded ? GAMEHOST_LOST : GAMEHOST_WON;
        }
        result = GAMEHOST_ACCEPTED;
    }
    return result;
}

static void hint(const void *state, const struct gamehost_host *host, struct gamehost_hint *advice)
{
    (void)host;
    hint_give(state, advice);
}

const struct gamehost_game gamehost_plugin = {
    .abi_version = GAMEHOST_ABI_VERSION,
    .size = sizeof(struct gamehost_game),
    .summary = "Minesweeper: open every cell that hides no mine",
    .moves = "  o ROW COL   open a cell; ROW COL alone does the same\n"
             "              on a number with that many flags around it, open the rest\n"
             "  f ROW COL   set or lift a flag\n"
             "  x           exit\n",
    .options = "  --level=LEVEL    beginner (9x9, 10 mines), intermediate (16x16, 40)\n"
               "                   or expert (16x30, 99); without it, 10x10 with 10 to 15\n"
               "  --rows=N         2 to 99\n"
               "  --cols=N         2 to 99\n"
               "  --mines=N        1 to one fewer than the cells; a size alone gets an eighth\n"
               "  --layout=ROWS    exactly these mines, as in '..*/.../*..'\n"
               "  --first=opening  no mine in or around the first cell opened (the default)\n"
               "  --first=safe     no mine in the first cell opened\n"
               "  --no-guess       a board that reasoning alone clears from the first opening\n",
    .state_size = sizeof(struct board),
    .start = start,
    .feed = Play_Game,
    .show = show,
    .view = view_board,
    .hint = hint,
};

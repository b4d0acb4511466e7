/* Minesweeper: the turns of a game, and the plugin's table. */
#include "game.h"

#include "move.h"
#include "solver/solver.h"

#include <stdlib.h>

static void show(const void *state, const struct gamehost_host *host)
{
    const struct game *game = state;
    Display_Board(&game->board, host);
    display_prompt(&game->board, host);
}

static enum gamehost_result start(void *state, const struct gamehost_host *host, int argc,
                                  const char *const *argv)
{
    (void)argc;
    struct game *game = state;
    if (!options_apply(&game->board, host, argv)) {
        return GAMEHOST_REJECTED;
    }
    show(state, host);
    return GAMEHOST_ACCEPTED;
}

static void remember_before_loss(struct game *game)
{
    game->before_loss = malloc(sizeof *game->before_loss);
    if (game->before_loss != NULL) {
        *game->before_loss = game->board;
    }
}

static enum problem open_cell(struct game *game, const struct gamehost_host *host, struct cell cell)
{
    struct board *board = &game->board;
    if (board_awaits_mines(board)) {
        if (!Setup_Board(board, host, cell)) {
            return PROBLEM_NO_FAIR_BOARD;
        }
        game->first_opened = cell;
    }
    if (board_is_fatal(board, cell)) {
        remember_before_loss(game);
    }
    if (board->cover[cell.row][cell.column] == REVEALED) {
        board_open_around(board, cell);
    } else {
        board_open(board, cell);
    }
    return PROBLEM_NONE;
}

/* Plays an opening or a flag, or leaves the board as it is and says why not. */
static enum problem play_move(struct game *game, const struct gamehost_host *host, struct move move)
{
    const enum problem problem = move_check(&game->board, move);
    if (problem != PROBLEM_NONE) {
        return problem;
    }
    if (move.verb == VERB_FLAG) {
        board_toggle_flag(&game->board, move.cell);
        return PROBLEM_NONE;
    }
    return open_cell(game, host, move.cell);
}

/* Plays the moves of one input line, up to the first bad one or the end of the game. */
static enum gamehost_result Play_Game(void *state, const struct gamehost_host *host,
                                      const char *line, size_t length)
{
    struct game *game = state;
    const struct board *board = &game->board;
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
            problem = play_move(game, host, move);
        }
        if (problem != PROBLEM_NONE) {
            move_explain(board, host, move, problem);
            display_prompt(board, host);
            break;
        }
        host->write(host, "\n", 1);
        show(game, host);
        if (board_is_over(board)) {
            return board->exploded ? GAMEHOST_LOST : GAMEHOST_WON;
        }
        result = GAMEHOST_ACCEPTED;
    }
    return result;
}

static void finish(void *state)
{
    const struct game *game = state;
    free(game->before_loss);
}

static void hint(const void *state, const struct gamehost_host *host, struct gamehost_hint *advice)
{
    (void)host;
    const struct game *game = state;
    hint_give(&game->board, advice);
}

static const struct gamehost_preset presets[] = {
    {"classic", ""},
    {"beginner", "--level=beginner"},
    {"intermediate", "--level=intermediate"},
    {"expert", "--level=expert"},
    {"classic, no guessing", "--no-guess"},
    {"beginner, no guessing", "--level=beginner --no-guess"},
    {"intermediate, no guessing", "--level=intermediate --no-guess"},
    {"expert, no guessing", "--level=expert --no-guess"},
    {NULL, NULL},
};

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
    .state_size = sizeof(struct game),
    .start = start,
    .feed = Play_Game,
    .show = show,
    .finish = finish,
    .view = view_game,
    .hint = hint,
    .presets = presets,
    .notes_name = "chances",
    .notes = view_chances,
};

/* What the assignment does not ask for: the full screen, and hints. */
#include "game.h"

#include <stdio.h>

/* The same at every stage: a shorter text would let the tiles grow between the two looks. */
#define INSTRUCTIONS                                                                               \
    "For two: your helper randomizes the board until they like it. Glance at it, "                 \
    "look away while they flip one piece, and then guess which one it was."

static void describe_status(const struct game *game, const struct gamehost_view *view)
{
    const char row = row_name(game->flipped.row);
    const char column = column_name(game->flipped.column);
    char status[80];
    if (game->has_row) {
        snprintf(status, sizeof status, "Finish the move: choose a piece in row %c",
                 row_name(game->row));
    } else if (game->stage == CHOOSING) {
        snprintf(status, sizeof status, "Look away while a helper flips one piece");
    } else if (game->stage == GUESSING) {
        snprintf(status, sizeof status, "What piece do you think it was?");
    } else if (is_same_place(game->guess, game->flipped)) {
        snprintf(status, sizeof status, "Congratulations, you did it! It was %c%c.", row, column);
    } else {
        snprintf(status, sizeof status, "Sorry, it was %c%c, not %c%c.", row, column,
                 row_name(game->guess.row), column_name(game->guess.column));
    }
    view->status(view, status);
}

static enum gamehost_style style_of(const struct game *game, struct place place)
{
    if (game->stage == GUESSED && is_same_place(place, game->flipped)) {
        return GAMEHOST_GOOD;
    }
    if (game->stage == GUESSED) {
        return is_same_place(place, game->guess) ? GAMEHOST_BAD : GAMEHOST_FAINT;
    }
    return board_piece(game->board, place) == 'X' ? GAMEHOST_HUE_1 : GAMEHOST_HUE_3;
}

/* After a half-typed move only its row can be reached, by the column alone. */
static void describe_cell(const struct game *game, const struct gamehost_view *view,
                          struct place place)
{
    const bool is_answer = game->stage == GUESSED && is_same_place(place, game->flipped);
    char text[sizeof "[X]"];
    snprintf(text, sizeof text, is_answer ? "[%c]" : "%c", board_piece(game->board, place));

    const char whole_move[] = {row_name(place.row), column_name(place.column), '\0'};
    const char rest_of_move[] = {column_name(place.column), '\0'};
    const char *line = game->has_row ? rest_of_move : whole_move;
    const bool can_play = game->stage != GUESSED && (!game->has_row || game->row == place.row);
    view->cell(view, place.row, place.column, text, style_of(game, place), can_play ? line : NULL,
               NULL);
}

void memory_view(const void *state, const struct gamehost_view *view)
{
    const struct game *game = state;
    describe_status(game, view);
    view->caption(view, INSTRUCTIONS);
    if (game->stage == CHOOSING && !game->has_row) {
        view->action(view, 'r', "randomize", "r");
    }
    view->grid(view, BOARD_SIDE, BOARD_SIDE, game->stage == CHOOSING ? "flip" : "guess", NULL);
    for (int row = 0; row < BOARD_SIDE; row++) {
        const char label[] = {row_name(row), '\0'};
        view->row_label(view, row, label);
        for (int column = 0; column < BOARD_SIDE; column++) {
            describe_cell(game, view, (struct place){row, column});
        }
    }
}

static void mark_lines(struct gamehost_hint *hint, struct place crossing)
{
    for (int row = 0; row < BOARD_SIDE; row++) {
        for (int column = 0; column < BOARD_SIDE; column++) {
            if (row == crossing.row || column == crossing.column) {
                hint->cells[hint->cell_count++] =
                    (struct gamehost_hint_cell){row, column, GAMEHOST_LIT};
            }
        }
    }
}

void memory_hint(const void *state, const struct gamehost_host *host, struct gamehost_hint *hint)
{
    (void)host;
    const struct game *game = state;
    struct place place;
    if (game->has_row) {
        snprintf(hint->reason, sizeof hint->reason, "finish the move");
    } else if (!board_find_flip(&game->board, &place)) {
        snprintf(hint->reason, sizeof hint->reason, "no piece has been flipped yet");
    } else {
        const char row = row_name(place.row);
        const char column = column_name(place.column);
        snprintf(hint->move, sizeof hint->move, "%c%c", row, column);
        snprintf(hint->reason, sizeof hint->reason,
                 "row %c and column %c hold an even number of X; all were dealt odd", row, column);
        mark_lines(hint, place);
    }
}

/* The lines that a game has been fed, grouped into steps that can be taken back. Feeding them to
 * a fresh game gives the current position. Rejected lines are kept too, because one may have
 * dropped a half-typed move. A zeroed history is empty. */
#ifndef HOST_HISTORY_H
#define HOST_HISTORY_H

#include "gamehost.h"
#include "util/buffer.h"

struct history_step {
    size_t move_start; /* Where the move's own lines begin, after any rejected ones. */
    size_t end;
};

struct history {
    struct buffer text; /* The steps' lines, each with a newline. */
    struct history_step *steps;
    size_t step_count, step_capacity;
    size_t done; /* The steps after these can be redone. */

    struct buffer loose; /* The lines since the last step. */
    size_t half_start;   /* Where in them a half-typed move begins; their length if none does. */
};

/* Whether a move is half typed once `line` has come to `result`. A blank line may continue a move,
 * but never begins one. */
bool is_mid_move_after(bool was_mid_move, struct span line, enum gamehost_result result);

void history_add(struct history *history, struct span line, enum gamehost_result result);
bool history_is_mid_move(const struct history *history);

/* Each is false if there is nothing to do. Undo drops a half-typed move before it takes a step. */
bool history_undo(struct history *history);
bool history_redo(struct history *history);

/* The lines that lead to the current position: first those of the steps, then the loose ones. */
struct span history_step_lines(const struct history *history);
struct span history_loose_lines(const struct history *history);

#define OFF_THE_STEPS SIZE_MAX

/* How much of `text` those lines are; OFF_THE_STEPS if the loose ones are not in it. */
size_t history_position(const struct history *history);

void history_clear(struct history *history);
void history_free(struct history *history);

#endif

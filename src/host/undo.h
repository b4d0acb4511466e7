/* Undo, redo and restart, for any game. A game is a function of its setup and its lines, so the way
 * back is to start it again and feed it fewer. An `undoable` play keeps the lines in a `history`,
 * and has its subject `go_to` a position there. */
#ifndef HOST_UNDO_H
#define HOST_UNDO_H

#include "host/subject.h"

struct history_step {
    size_t move_start; /* Where the move's own lines begin, after any rejected ones. */
    size_t end;
};

/* The lines that a game has been fed, grouped into steps that can be taken back. Feeding them to
 * a fresh game gives the current position. Rejected lines are kept too, because one may have
 * dropped a half-typed move. A zeroed history is empty. */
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

/* These lines, and then the loose ones, lead to the current position. */
struct span history_step_lines(const struct history *history);

/* The move that a redo would play, less its last newline. There must be one. */
struct span history_next_move(const struct history *history);

void history_free(struct history *history);

/* In format 1, no line may follow the end of a game. */
#define FORMAT_OF_UNDO_AFTER_END 2

/* A zeroed struct is ready for its first play. It must not move during one. */
struct undoable {
    struct subject *subject; /* Borrowed. Send it lines only through the play. */
    struct launch launch;    /* Its output limit is what is left. */
    struct history history;
    bool has_undone; /* Or redone, or restarted. Dropping half a move is none of these. */
    struct reply refusal;
    struct error cause;
};

/* Stops any play in progress. What `launch` points to must last until this one is stopped. */
const struct reply *undoable_start(struct undoable *play, struct subject *subject,
                                   const struct launch *launch);

/* Whether `line` may follow the reply `last` in a transcript of this format: any line while the
 * game waits, and :undo or :restart once it has ended. */
bool undoable_takes(unsigned format, const struct reply *last, struct span line);

/* Takes a line as it was typed or recorded: a move, :undo, :redo or :restart. One that cannot be
 * carried out, and any other host command, gets a refusal. */
const struct reply *undoable_line(struct undoable *play, struct span line);

void undoable_hint(struct undoable *play, struct gamehost_hint *hint);

/* Both are harmless when there is no play. */
void undoable_stop(struct undoable *play);
void undoable_free(struct undoable *play);

#endif

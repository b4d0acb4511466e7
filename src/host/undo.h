/* Undo, redo and restart, for any game. A game is a function of its setup and its lines, so the way
 * back is to start it again and feed it fewer. An `undoable` play keeps the lines in a `history`,
 * and asks its subject to go to a position there: a plugin by `rewind`, a program by `rerun`. */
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

/* A beat joins the step before it, so that undo goes back to before the player's last move. */
void history_add_beat(struct history *history, struct span line, enum gamehost_result result);

bool history_is_mid_move(const struct history *history);

/* Each is false if there is nothing to do. Undo drops a half-typed move before it takes a step. */
bool history_undo(struct history *history);
bool history_redo(struct history *history);

/* The lines that lead to the current position: first those of the steps, then the loose ones. */
struct span history_step_lines(const struct history *history);
struct span history_loose_lines(const struct history *history);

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

/* A plugin's way back. It is played again muted. To keep a run of undos from costing that each
 * time, the screens before the position are kept on the way. An undo that finds its screen leaves
 * the instance behind, to catch up when it is needed.
 *
 * Zero it but for the first two, which are borrowed. */
struct rewind {
    struct instance *instance;
    const struct setup *setup;

    const struct history *history; /* NULL but during a run of undos and redos. */
    size_t position;               /* The instance's, in the history's text. */
    size_t screens_wanted;         /* From the next play. */

    struct kept_screen *screens; /* What undoing each step from `first_step` on shows. */
    size_t first_step, screen_count, screen_capacity, screen_bytes;
};

/* Returns the screen at the history's position, or the answer with which the game ended. */
const struct answer *rewind_go_to(struct rewind *rewind, const struct history *history);

/* Brings the instance to where the last rewind_go_to() went, and ends the run. It must come before
 * any other use of the instance, and any change to the history but an undo or a redo. */
void rewind_catch_up(struct rewind *rewind);

/* Ends the run and frees the screens, for an instance that is to be finished or started anew. */
void rewind_forget(struct rewind *rewind);

/* A program's way back. A pinned program is a function of its seed and its input too, but that is
 * checked and not trusted: a second process plays the lines, and must print what the first did.
 * Every line is a step, so turn N is the one after N steps. A zeroed struct holds no turn. */
struct rerun {
    struct buffer outputs;
    size_t *turn_ends;
    size_t turn, turn_capacity;
};

/* Notes what the program printed in this turn, and forgets the turns that could have been redone.
 */
void rerun_keep_turn(struct rerun *rerun, size_t turn, struct span output);

/* Takes a second process, which has just started with `*reply`, to the history's position. False
 * if it prints anything else than the first did; `*turn` and `*reply` then tell where and what. */
bool rerun_go_to(struct rerun *rerun, const struct history *history, struct subject *second,
                 const struct reply **reply, size_t *turn);

void rerun_free(struct rerun *rerun);

#endif

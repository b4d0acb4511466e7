/* A play of a subject, with :undo, :redo and :restart. They work for any game, because they play
 * it again from its seed. A subject that is no game gets every line as it is. */
#ifndef HOST_UNDOABLE_H
#define HOST_UNDOABLE_H

#include "host/history.h"
#include "host/subject.h"

/* In format 1, no line may follow the end of a game. */
#define FORMAT_OF_UNDO_AFTER_END 2

/* A zeroed struct is ready for its first play. It must not move during one. */
struct undoable {
    struct subject *subject; /* Borrowed. Send it lines only through the play. */
    struct launch launch;    /* Its output limit is what is left. */
    struct history history;
    bool has_undone; /* Or redone, or restarted. */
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

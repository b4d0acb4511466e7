/* A game with a history. Undo works for any game, because it plays the game again from its seed. */
#ifndef HOST_UNDOABLE_H
#define HOST_UNDOABLE_H

#include "host/colon_command.h"
#include "host/instance.h"

struct undoable;

struct undoable *undoable_create(const struct gamehost_game *game);
void undoable_destroy(struct undoable *play);

/* For its settings, its view and whether it is over. Feed it only through the play. */
struct instance *undoable_instance(const struct undoable *play);

/* As instance_start(). */
const struct answer *undoable_start(struct undoable *play, uint64_t seed,
                                    const struct words *arguments);

/* Takes a line as it was typed or recorded: a move, :undo, :redo or :restart. NULL, with nothing
 * changed, if that cannot be carried out or is another host command. The game must not be over. */
const struct answer *undoable_line(struct undoable *play, struct span line, struct error *refusal);

void undoable_hint(struct undoable *play, struct gamehost_hint *hint);

/* The steps that lead to the current position. */
size_t undoable_step_count(const struct undoable *play);

#endif

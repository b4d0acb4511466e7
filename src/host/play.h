/* A game with a history. Undo works for any game, because it plays the game again from its seed. */
#ifndef HOST_PLAY_H
#define HOST_PLAY_H

#include "host/command.h"
#include "host/instance.h"

struct play;

struct play *play_create(const struct gamehost_game *game);
void play_destroy(struct play *play);

/* For its settings, its view and whether it is over. Feed it only through the play. */
struct instance *play_instance(const struct play *play);

/* As instance_start(). */
const struct answer *play_start(struct play *play, uint64_t seed, const struct words *arguments);

/* Takes a line as it was typed or recorded: a move, :undo, :redo or :restart. NULL, with nothing
 * changed, if that cannot be carried out or is another host command. The game must not be over. */
const struct answer *play_line(struct play *play, struct span line, struct error *refusal);

void play_hint(struct play *play, struct gamehost_hint *hint);

/* The steps that lead to the current position. */
size_t play_step_count(const struct play *play);

#endif

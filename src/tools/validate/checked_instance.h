/* A game instance for the validator. Each call is noted and timed, and one that breaks the contract
 * in a way that shows at once ends the child. */
#ifndef TOOLS_VALIDATE_CHECKED_INSTANCE_H
#define TOOLS_VALIDATE_CHECKED_INSTANCE_H

#include "host/scene.h"
#include "tools/validate/child_run.h"
#include "util/file_set.h"

struct checked_instance;

struct checked_instance *checked_create(struct child *child);
void checked_destroy(struct checked_instance *checked);
void checked_set_muted(struct checked_instance *checked, bool muted);

/* Starts afresh, with the arguments of the child's script. */
const struct answer *checked_start(struct checked_instance *checked, uint64_t seed);

const struct answer *checked_feed(struct checked_instance *checked, struct span line);
const struct answer *checked_show(struct checked_instance *checked);

/* Each is valid until it is next called. A scene is empty if the game has no view; a hint, if the
 * game has none or a move is half typed, when the host asks for none. */
const struct scene *checked_view(struct checked_instance *checked);
const struct gamehost_hint *checked_hint(struct checked_instance *checked);

/* These add to the last view: any notes that the game has now; the cells of the last hint. */
const struct scene *checked_add_notes(struct checked_instance *checked);
const struct scene *checked_add_hint(struct checked_instance *checked);

const struct file_set *checked_files(const struct checked_instance *checked); /* Those it read. */
bool checked_is_mid_move(const struct checked_instance *checked);
bool checked_is_over(const struct checked_instance *checked);

/* Takes the next line off `rest`, a tail of the child's script, and notes that it was reached. */
struct span checked_take_line(struct checked_instance *checked, struct span *rest);

#endif

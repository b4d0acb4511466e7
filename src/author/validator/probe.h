/* An instance under watch. Each call is noted and timed, and one that breaks the contract in a way
 * that shows at once ends the trial. */
#ifndef VALIDATOR_PROBE_H
#define VALIDATOR_PROBE_H

#include "author/validator/trial.h"
#include "host/scene.h"

struct probe;

struct probe *probe_create(struct trial *trial);
void probe_destroy(struct probe *probe);
void probe_set_muted(struct probe *probe, bool muted);

/* Starts afresh, with the arguments of the trial's script. */
const struct answer *probe_start(struct probe *probe, uint64_t seed);

const struct answer *probe_feed(struct probe *probe, struct span line);
const struct answer *probe_show(struct probe *probe);

/* Each is valid until it is next called. A scene is empty if the game has no view; a hint, if the
 * game has none or a move is half typed, when the host asks for none. */
const struct scene *probe_view(struct probe *probe);
const struct gamehost_hint *probe_hint(struct probe *probe);

bool probe_is_over(const struct probe *probe);

/* Takes the next line off `rest`, a tail of the trial's script, and notes that it was reached. */
struct span probe_take_line(struct probe *probe, struct span *rest);

#endif

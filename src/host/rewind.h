/* Brings a plugin's instance to another position in its history.
 *
 * An instance cannot be copied, so the only way back is to play it again from the start, muted. To
 * keep a run of undos from costing that each time, the screens before the position are kept on the
 * way. An undo that finds its screen leaves the instance behind, to catch up when it is needed. */
#ifndef HOST_REWIND_H
#define HOST_REWIND_H

#include "host/history.h"
#include "host/instance.h"
#include "transcript/transcript.h"

/* Zero it but for the first two, which are borrowed. */
struct rewind {
    struct instance *instance;
    const struct setup *setup;

    const struct history *history; /* NULL but during a run of undos and redos. */
    size_t position;               /* The instance's, as history_position() gives it. */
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

#endif

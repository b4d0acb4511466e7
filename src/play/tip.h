/* The faint line that leads a player on a terminal to :help and to the full screen. */
#ifndef PLAY_TIP_H
#define PLAY_TIP_H

#include "play/session.h"

/* The tip that is due with the session's last reply, or NULL. `typed` is NULL at the start. */
const char *tip_for(const struct session *session, const struct span *typed);

/* Adds the tip in the place of the prompt that the cursor stands after, and then that again. */
void tip_add(struct buffer *out, const char *tip, struct span prompt, bool has_color);

#endif

/* Turns the play that led to a fault into a short transcript. */
#ifndef TOOLS_VALIDATE_REPRODUCER_H
#define TOOLS_VALIDATE_REPRODUCER_H

#include "tools/validate/checks.h"

/* Replaces `fault` with one of the same kind and a shorter script. False, with nothing changed,
 * if the script alone does not bring the fault back in a fresh process. */
bool reproducer_shrink(const struct validator_settings *settings, const struct plugin_check *check,
                       struct child_notes *fault);

/* Plays the fault's script once more, in a child, and adds all that it printed before any fault. */
void reproducer_write(struct buffer *out, const struct validator_settings *settings,
                      const char *title, const struct child_notes *fault);

#endif

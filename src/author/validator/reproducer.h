/* Writes the play that led to a fault as a transcript. */
#ifndef VALIDATOR_REPRODUCER_H
#define VALIDATOR_REPRODUCER_H

#include "author/validator/trial.h"

/* Plays the script once more, in a child, and adds all that it printed before any fault. */
void reproducer_write(struct buffer *out, const struct trial_settings *settings, const char *title,
                      const struct script *script);

#endif

/* Makes the play that led to a fault as short as it can. */
#ifndef VALIDATOR_SHRINK_H
#define VALIDATOR_SHRINK_H

#include "author/validator/checks.h"

/* Replaces `fault` with one of the same kind and a shorter script. False, with nothing changed,
 * if the script alone does not bring the fault back in a fresh process. */
bool shrink(const struct trial_settings *settings, const struct check *check,
            struct trial_notes *fault);

#endif

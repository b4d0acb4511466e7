/* Names the smallest option that would accept a failure. */
#ifndef HARNESS_ADVICE_H
#define HARNESS_ADVICE_H

#include "harness/explain.h"

/* For a play that --ignore=line-breaks would accept. */
void advise_on_white_space(struct explanation *out, const struct comparison *comparison);

/* Adds nothing if no option would accept this mismatch. */
void advise(struct explanation *out, const struct comparison *comparison, struct mismatch mismatch);

#endif

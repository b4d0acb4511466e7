/* The checks that compare all of the output at once. */
#ifndef HARNESS_CHECK_WHOLE_H
#define HARNESS_CHECK_WHOLE_H

#include "harness/finding.h"

/* A plain pair says nothing of turns or of the exit status. An update's bytes lie in `scratch`. */
void check_pair(struct finding *finding, struct buffer *scratch);

/* For a transcript whose subject cannot tell when it waits for input. */
void check_unsure(struct finding *finding);

#endif

/* The full check: output is compared turn by turn, so the right text at the wrong moment fails. */
#ifndef HARNESS_CHECK_TURNS_H
#define HARNESS_CHECK_TURNS_H

#include "harness/finding.h"
#include "transcript/revision.h"

/* False, with a warning and no verdict, if the subject is unsure when it waits. An update's new
 * bytes lie in `revision`. */
bool check_turns(struct finding *finding, struct revision *revision);

#endif

/* --checker: the teacher's program, which is shown a play as JSON and judges it by rules. */
#ifndef HARNESS_CHECKER_H
#define HARNESS_CHECKER_H

#include "harness/explain.h"

/* False if the settings name a checker that is not there to run. */
bool checker_find(const struct check_settings *settings, struct error *error);

/* Passed; or, with an explanation, wrong-output, or unusable if the checker itself went wrong. */
enum verdict checker_run(const struct check_settings *settings, const struct test_case *test_case,
                         const struct play *play, struct explanation *out);

#endif

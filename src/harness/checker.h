/* --checker: the teacher's program, which is shown a play as JSON and judges it by rules. After
 * '! continue' it also chooses the moves. */
#ifndef HARNESS_CHECKER_H
#define HARNESS_CHECKER_H

#include "harness/explain.h"

/* False if the settings name a checker that is not there to run. */
bool checker_find(const struct check_settings *settings, struct error *error);

/* Passed; or, with an explanation, wrong-output, or unusable if the checker itself went wrong. */
enum verdict checker_run(const struct check_settings *settings, const struct test_case *test_case,
                         const struct play *play, struct explanation *out);

struct checker;

/* For a play that has got to the end of its transcript. All three must outlive the checker. */
struct checker *checker_start(const struct check_settings *settings,
                              const struct test_case *test_case, struct play *play);

/* Shows it this turn of the play, and gets the next move, which is valid until the next call. False
 * once the play is over, and then the play has the verdict. */
bool checker_next_move(struct checker *checker, size_t turn, struct move *move);
void checker_stop(struct checker *checker);

/* Whether the checker, shown a kept play, makes the same moves and no more. If so, the play has its
 * verdict afresh. */
bool checker_repeats(const struct check_settings *settings, const struct test_case *test_case,
                     struct play *play);

#endif

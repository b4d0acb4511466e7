/* --checker: the teacher's program, which is shown a play as JSON and judges it by rules. After
 * '! continue' it also chooses the moves. Its verdict, and the words for that, go into the play. */
#ifndef HARNESS_CHECKER_H
#define HARNESS_CHECKER_H

#include "harness/find.h"
#include "harness/result.h"

/* False if the settings name a checker that is not there to run. */
bool checker_find(const struct check_settings *settings, struct error *error);

/* Shows it a play that is over. */
void checker_judge(const struct check_settings *settings, const struct test_case *test_case,
                   struct play *play);

/* One that plays on. It borrows the first three. */
struct checker {
    const struct check_settings *settings;
    const struct test_case *test_case;
    struct play *play;
    struct program *program;   /* NULL if it could not be started. */
    const struct reply *reply; /* Its last, or NULL. */
    struct buffer json, move, reason;
    struct buffer printed; /* Of which the first `taken` bytes have been dealt with. */
    size_t taken;
};

/* For a play that has got to the end of its transcript. */
struct checker checker_start(const struct check_settings *settings,
                             const struct test_case *test_case, struct play *play);
void checker_free(struct checker *checker);

/* Shows it this turn of the play, and gets the next move, which is valid until the next call. False
 * once the play is over, and then the play has the verdict. */
bool checker_next_move(struct checker *checker, size_t turn, struct move *move);

#endif

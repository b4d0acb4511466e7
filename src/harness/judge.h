/* Gives the verdict on a play. It needs the transcript and the settings, and no subject. */
#ifndef HARNESS_JUDGE_H
#define HARNESS_JUDGE_H

#include "harness/explain.h"

/* Zero it but for `settings`. */
struct judge {
    const struct check_settings *settings;
    struct comparison comparison;
    struct buffer pair_output;
    struct explanation explanation;
};

void judge_free(struct judge *judge);

/* `play` is NULL for a case that has a problem. Writes no file and runs nothing. The result is
 * valid until the next call, and while the case is. */
const struct result *judge_play(struct judge *judge, const struct test_case *test_case,
                                const struct play *play);

/* What --update would make of the case from this play, whatever the wordings. If the verdict is
 * VERDICT_UPDATED, RESULT_NEW_BYTES is the whole new transcript, even if nothing changed. Any other
 * says why there is none. The play must have gone on past its wrong turns. */
const struct result *judge_update(struct judge *judge, const struct test_case *test_case,
                                  const struct play *play);

/* Follows judge_play() on the same play if there is a `check` header, and gives the final result.
 */
const struct result *judge_ask_checker(struct judge *judge, struct play *play);

/* Whether a program that prints nothing could pass. One that must face the checker could not. */
bool silence_passes(const struct test_case *test_case, const struct check_settings *settings);

#endif

/* Gives the verdict on a play. It needs the transcript and the settings, and no subject. */
#ifndef HARNESS_JUDGE_H
#define HARNESS_JUDGE_H

#include "harness/cases.h"
#include "harness/play.h"
#include "harness/result.h"
#include "harness/settings.h"

struct judge;

/* `settings` must outlive the judge. */
struct judge *judge_create(const struct check_settings *settings);
void judge_destroy(struct judge *judge);

/* `play` is NULL for a case that was not played, being unusable or cut short. Writes no file. The
 * result is valid until the next call, and while the case is. */
const struct result *judge_play(struct judge *judge, const struct test_case *test_case,
                                const struct play *play);

#endif

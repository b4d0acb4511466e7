/* Runs a subject on a test's input, into a play. */
#ifndef HARNESS_RUN_H
#define HARNESS_RUN_H

#include "harness/find.h"
#include "harness/result.h"
#include "harness/settings.h"

/* How far a check has got. It holds no pointer, so it can lie in shared memory, where it tells the
 * parent of a worker that has died which case and turn did it. */
struct check_progress {
    struct position position;
    bool is_loaded; /* The case at that position has been read. */
    size_t turn;
    bool is_judging;
};

/* The case must have a transcript. Unless the settings ask for the rest, the run stops at a turn
 * that no rule could accept. `progress` may be NULL. */
void play_run(struct play *play, struct subject *subject, const struct test_case *test_case,
              const struct check_settings *settings, struct check_progress *progress);

/* Adds bytes that stand for all that a run takes from the case and the settings. What the case
 * expects is no part of them. */
void play_add_key(struct buffer *out, const struct test_case *test_case,
                  const struct check_settings *settings);

/* Whether a play that was kept under the same key is what a new run would give. */
bool play_serves(const struct play *play, const struct test_case *test_case,
                 const struct check_settings *settings);

#endif

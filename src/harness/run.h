/* Runs a subject on a test's input, into a play. */
#ifndef HARNESS_RUN_H
#define HARNESS_RUN_H

#include "harness/find.h"
#include "harness/result.h"
#include "util/pool.h"

/* Where a worker died, and how. The next one plays the case again and stops short of that turn, so
 * that the failure can be shown with its seed and with the moves that a checker made. */
struct death {
    bool is_known;
    uint64_t seed;
    size_t turn;
    struct worker_end end;
};

/* How far a check has got. It can lie in shared memory, where it tells the parent of a worker that
 * has died which case and turn did it. */
struct check_progress {
    struct position position;
    bool is_loaded; /* The case at that position has been read. */
    bool is_varied; /* Its transcript alone does not say what is played. */
    uint64_t seed;
    size_t turn;
    bool is_judging;
    struct death death;
    struct worker *worker; /* The process to kill at a deadline, or NULL. */
};

/* 0 seconds means none. */
void set_deadline(const struct check_progress *progress, double seconds);

/* Matching has its own deadline, since some expressions take longer than the output is long. */
void begin_matching(struct check_progress *progress, const struct test_case *test_case,
                    const struct play *play, const struct check_settings *settings);

/* For a subject that is "the game" or "the worker": how it ended the worker's process. */
enum verdict describe_death(struct error *cause, const char *noun, struct worker_end end,
                            const struct check_settings *settings);

/* The case must have a transcript. Unless the settings ask for the rest, the run stops at a turn
 * that no rule could accept. `progress` may be NULL. */
void play_run(struct play *play, struct subject *subject, const struct test_case *test_case,
              const struct check_settings *settings, struct check_progress *progress);

/* Adds bytes that stand for all that a run takes from the case and the settings. What the case
 * expects is no part of them. */
void play_add_key(struct buffer *out, const struct test_case *test_case,
                  const struct check_settings *settings);

/* Whether a play that was kept under the same key is what a new run would give. If a checker
 * played on in it, that is shown the play, and must make the same moves and no more. The play then
 * has its verdict afresh. */
bool play_serves(struct play *play, const struct test_case *test_case,
                 const struct check_settings *settings);

#endif

/* Plays one transcript against a subject, and judges it. */
#ifndef HARNESS_CHECK_H
#define HARNESS_CHECK_H

#include "harness/result.h"
#include "harness/trail.h"
#include "subject/subject.h"

#define DEFAULT_TIMEOUT 10
#define DEFAULT_MAX_OUTPUT (16 * MIB)

struct check_settings {
    const char *game; /* If not NULL, it is played whatever the transcript names. */
    unsigned ignore;
    double timeout;
    size_t max_output; /* Beyond the expected length. */
    bool updates;      /* Work out the edit that would make a failing transcript pass. */
};

struct checker;

/* All three must outlive the checker. The trail is kept up to date as a check goes on. */
struct checker *checker_create(const struct check_settings *settings, struct subject *subject,
                               struct trail *trail);
void checker_destroy(struct checker *checker);

/* Writes no file. The result is valid until the next call, and while the case is. */
const struct result *checker_run(struct checker *checker, const struct test_case *test_case);

#endif

/* The state of one check, and the words for what it finds. Shared by the ways to check. */
#ifndef HARNESS_FINDING_H
#define HARNESS_FINDING_H

#include "harness/check.h"
#include "transcript/match.h"

struct finding {
    const struct check_settings *settings;
    struct subject *subject;
    struct trail *trail;

    const struct test_case *test_case;
    const struct transcript *transcript;
    struct launch launch;
    unsigned ignore;

    enum verdict verdict;
    struct buffer message, detail, warnings;

    /* While only white space has differed: what else would have to be ignored for a pass. */
    unsigned would_ignore;
    bool is_beyond_ignoring;

    size_t edit_offset;
    struct span old_bytes, new_bytes;
};

/* Sets the verdict, and starts its message with the trail's turn at `line`. Returns the message. */
struct buffer *finding_fail(struct finding *finding, enum verdict verdict, size_t line);

/* The same, for what concerns no one turn. */
struct buffer *finding_fail_at(struct finding *finding, enum verdict verdict, const char *path,
                               size_t line);

void finding_add_fault(struct finding *finding, const struct reply *reply);

/* False, with the finding made, unless the reply is the ending that the transcript expects. */
bool finding_check_ending(struct finding *finding, const struct reply *reply);

/* For output that does not match: whether more than white space differs. If not, it is noted. */
bool finding_is_substantial(struct finding *finding, const struct expectation *expected,
                            struct span actual, enum extent extent);

/* Adds the end of the subject's standard error, if there is any. */
void finding_add_errors(struct finding *finding, const struct reply *reply);

/* Ends the message of a white-space verdict with the --ignore that would accept it. */
void finding_add_advice(struct finding *finding);

#endif

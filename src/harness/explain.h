/* The words for a failure. Everything is added as visible text, as util/text.h makes it. */
#ifndef HARNESS_EXPLAIN_H
#define HARNESS_EXPLAIN_H

#include "harness/compare.h"

/* Adds "FILE:LINE: what went wrong" to `message`, and whole lines to `detail`. */
void explain_mismatch(struct buffer *message, struct buffer *detail,
                      const struct comparison *comparison, struct mismatch mismatch);

/* The same, for a play that printed nothing and failed, and so updates nothing. */
void explain_silent_failure(struct buffer *message, struct buffer *detail,
                            const struct comparison *comparison);

/* Adds the end of the subject's standard error, if there is any. */
void explain_errors(struct buffer *detail, const struct play *play);

/* Adds "FILE:LINE: ". */
void add_file_and_line(struct buffer *out, const char *path, size_t line);

/* Adds "FILE:LINE: turn 2, after the input '1 1': ", with the line at which that turn starts. */
void add_turn_start(struct buffer *out, const struct test_case *test_case, size_t turn);

#endif

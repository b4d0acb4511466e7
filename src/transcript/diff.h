/* Draws a bounded unified diff in the transcript's own notation. That shows what a plain diff
 * hides: a space at the end of a line, a tab, a missing newline, the length of a blank run. */
#ifndef TRANSCRIPT_DIFF_H
#define TRANSCRIPT_DIFF_H

#include "transcript/transcript.h"

/* Where in an expectation the first difference is. */
struct difference {
    size_t offset;                 /* In the transcript's output. */
    const struct pattern *pattern; /* NULL unless it is at a pattern. */
};

/* Adds whole lines of visible text. */
struct difference diff_add(struct buffer *out, const struct expectation *expected,
                           struct span actual, struct rules rules);

#endif

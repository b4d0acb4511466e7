/* Draws a bounded unified diff in the transcript's own notation. That shows what a plain diff
 * hides: a space at the end of a line, a tab, a missing newline, the length of a blank run. */
#ifndef TRANSCRIPT_DIFF_H
#define TRANSCRIPT_DIFF_H

#include "transcript/align.h"

/* In the place of a diff, two screens are shown whole, each under its line. */
#define EXPECTED_SCREEN_LINE "@@ the expected screen @@"
#define ACTUAL_SCREEN_LINE "@@ the actual screen @@"

/* Where in an expectation the first difference is. */
struct difference {
    size_t offset;                 /* In the transcript's output. */
    const struct pattern *pattern; /* NULL unless it is at a pattern. */
};

/* Adds whole lines of visible text. A '-' line that is broken is shown in the place of a diff. */
struct difference diff_add(struct buffer *out, const struct expectation *expected,
                           struct span actual, struct rules rules);

/* The same for an alignment that has been made, and perhaps sifted. */
struct difference diff_add_alignment(struct buffer *out, const struct alignment *alignment);

#endif

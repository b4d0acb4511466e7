/* A bounded unified diff in the transcript's own notation. That shows what a plain diff hides: a
 * space at the end of a line, a tab, a missing newline, the length of a blank run.
 *
 * A diff is a run of bytes that holds no pointer, so it can be kept or sent to another process.
 * Only diff_add_line() and diff_take_line() know their layout. */
#ifndef TRANSCRIPT_DIFF_H
#define TRANSCRIPT_DIFF_H

#include "transcript/align.h"

#define MOST_CHARACTERS 210

enum diff_kind {
    DIFF_ROW, /* "-| text" */
    DIFF_SCREEN_ROW,
    DIFF_SIDE_NAME, /* "--- expected" */
    DIFF_HUNK,      /* "@@ -1,2 +1,2 @@" */
    DIFF_SCREEN,    /* In the place of hunks, two screens are shown whole, each under this. */
    DIFF_NOTE       /* "... and 3 more" */
};

enum diff_side {
    DIFF_NEITHER,
    DIFF_EXPECTED,
    DIFF_ACTUAL
};

struct diff_line {
    enum diff_kind kind;
    enum diff_side side;
    struct span text;    /* Visible text, with the sign and without a newline. */
    struct span partner; /* The other side's row, if this is one that changed; or empty. */
};

void diff_add_line(struct buffer *diff, struct diff_line line);

/* False at the end. The line points into `rest`. */
bool diff_take_line(struct span *rest, struct diff_line *line);

/* Where in an expectation the first difference is. */
struct difference {
    size_t offset;                 /* In the transcript's output. */
    const struct pattern *pattern; /* NULL unless it is at a pattern. */
};

/* A '-' line that is broken is shown in the place of a diff. */
struct difference diff_add(struct buffer *diff, const struct expectation *expected,
                           struct span actual, struct rules rules);

/* The same for an alignment that has been made. */
struct difference diff_add_alignment(struct buffer *diff, const struct alignment *alignment);

/* Adds one difference that is given as lines of visible text, each with '-' or '+' before it. */
void diff_add_difference(struct buffer *diff, struct span lines);

/* An escape such as \x1b counts as one, and so does a letter with its accents. */
struct character {
    struct span text;
    size_t width;
    bool differs;
    bool follows_gap; /* The other row has more before it. */
};

struct characters {
    struct character items[MOST_CHARACTERS + 1]; /* An empty one follows the last. */
    size_t count;
};

/* Splits the line, and marks where it differs from its partner if the two are like enough. */
void diff_characters(struct characters *row, const struct diff_line *line);

enum diff_form {
    DIFF_PLAIN,
    DIFF_CARETS, /* With a line of ^ under each change. */
    DIFF_COLORED
};

/* Adds the diff as whole lines of text. */
void diff_print(struct buffer *out, struct span diff, enum diff_form form);

#endif

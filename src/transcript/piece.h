/* One line of an expectation or of output: the unit that matching, the diff and the update share.
 */
#ifndef TRANSCRIPT_PIECE_H
#define TRANSCRIPT_PIECE_H

#include "transcript/transcript.h"

enum piece_kind {
    PIECE_END,
    PIECE_LINE,
    PIECE_PROMPT, /* Text with no newline after it. */
    PIECE_ANY,
    PIECE_REGEX
};

struct piece {
    enum piece_kind kind;
    struct span text;
    const struct pattern *pattern;
};

/* Each takes the first piece off `rest`. */
struct piece take_expected(struct expectation *rest);
struct piece take_actual(struct span *rest);

/* Whether `actual` is the one line that `expected` asks for. */
bool piece_matches(const struct piece *expected, const struct piece *actual, struct rules rules);

/* Whether the piece counts for nothing under `ignore`. */
bool piece_is_ignored(const struct piece *piece, unsigned ignore);

/* Whether the line matches as it is, or without some of what is overlooked. */
bool line_matches_regex(struct span line, struct regex *regex, unsigned ignore);

#endif

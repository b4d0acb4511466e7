/* Compares what a turn printed with what was expected. `ignore` holds flags of enum ignore. */
#ifndef TRANSCRIPT_MATCH_H
#define TRANSCRIPT_MATCH_H

#include "transcript/ignore.h"
#include "transcript/transcript.h"

enum extent {
    MATCH_ALL,
    MATCH_START /* More output may follow what is expected. */
};

bool output_matches(const struct expectation *expected, struct span actual, unsigned ignore,
                    enum extent extent);

/* For output that does not match. */
enum likeness {
    LIKE_NOT,
    LIKE_IF_IGNORING,    /* It would match with more ignored. */
    LIKE_BUT_LINE_BREAKS /* Only white space differs, but no flag covers it. */
};

/* For LIKE_IF_IGNORING, sets `more` to the least that would have to be ignored too. */
enum likeness output_likeness(const struct expectation *expected, struct span actual,
                              unsigned ignore, enum extent extent, unsigned *more);

/* The parts of a comparison, which the diff and the update share. */

enum piece_kind {
    PIECE_END,
    PIECE_LINE,
    PIECE_PROMPT, /* Text with no newline after it. */
    PIECE_ANY,
    PIECE_REGEX
};

/* One line of an expectation, or of output. */
struct piece {
    enum piece_kind kind;
    struct span text;
    const struct pattern *pattern;
};

/* Each takes the first piece off `rest`. */
struct piece take_expected(struct expectation *rest);
struct piece take_actual(struct span *rest);

/* Whether `actual` is the one line that `expected` asks for. */
bool piece_matches(const struct piece *expected, const struct piece *actual, unsigned ignore);

/* Whether the piece counts for nothing under `ignore`. */
bool piece_is_ignored(const struct piece *piece, unsigned ignore);

#endif

/* Decides whether what a turn printed is what was expected, in time that follows its length. */
#ifndef TRANSCRIPT_MATCH_H
#define TRANSCRIPT_MATCH_H

#include "transcript/transcript.h"

enum extent {
    MATCH_ALL,
    MATCH_START /* More output may follow what is expected. */
};

bool output_matches(const struct expectation *expected, struct span actual, struct rules rules,
                    enum extent extent);

/* The first '-' line that the output breaks, or NULL. Sets `line` to the line that does. */
const struct pattern *find_broken_ban(const struct expectation *expected, struct span actual,
                                      unsigned ignore, struct span *line);

/* Takes the turn's input line off the start of whichever side repeats it, if echo is ignored. */
void drop_echo(struct expectation *expected, struct span *actual, struct rules rules);

/* Whether two texts are the same. Each is one line without its end, unless line breaks are
 * ignored. */
bool texts_agree(struct span expected, struct span actual, struct rules rules);

#define NO_BYTE (-1)

/* Takes off the next byte that `ignore` can never ignore, in lower case if case is ignored. Two
 * texts that agree with no tolerance have the same such bytes. */
int take_significant_byte(struct span *rest, unsigned ignore);

enum piece_kind {
    PIECE_END,
    PIECE_LINE,
    PIECE_PROMPT, /* Text with no newline after it. */
    PIECE_ANY,
    PIECE_REGEX
};

/* One line of an expectation or of output: the unit of matching, the diff and the update. */
struct piece {
    enum piece_kind kind;
    struct span text; /* Of a regular expression, its source, with a NUL after it. */
    const struct pattern *pattern;
};

/* The text before the first pattern, or all of it. */
static inline struct span leading_text(const struct expectation *expected)
{
    const size_t end = expected->pattern_count > 0 ? expected->patterns->offset : expected->end;
    return (struct span){expected->output + expected->start, end - expected->start};
}

/* Each takes the first piece off `rest`. */
struct piece take_expected(struct expectation *rest);
struct piece take_actual(struct span *rest);

/* Whether `actual` is the one line that `expected` asks for. */
bool piece_matches(const struct piece *expected, const struct piece *actual, struct rules rules);

/* Whether the piece counts for nothing under `ignore`. */
bool piece_is_ignored(const struct piece *piece, unsigned ignore);

#endif

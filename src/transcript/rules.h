/* The differences that a comparison can be told to overlook. */
#ifndef TRANSCRIPT_RULES_H
#define TRANSCRIPT_RULES_H

#include "util/buffer.h"
#include "util/error.h"

enum ignore {
    IGNORE_NOTHING = 0,
    IGNORE_TRAILING_SPACE = 1 << 0,
    IGNORE_SPACE = 1 << 1,
    IGNORE_BLANK_LINES = 1 << 2,
    IGNORE_LINE_BREAKS = 1 << 3,
    IGNORE_CASE = 1 << 4,
    IGNORE_PUNCTUATION = 1 << 5,
    IGNORE_ESCAPES = 1 << 6,
    IGNORE_ECHO = 1 << 7,
    IGNORE_EXIT_STATUS = 1 << 8,
    IGNORE_LOOSE = IGNORE_LINE_BREAKS | IGNORE_CASE | IGNORE_PUNCTUATION | IGNORE_ESCAPES |
                   IGNORE_ECHO | IGNORE_EXIT_STATUS
};

/* Zeroed, they ask for the very same bytes. */
struct rules {
    unsigned ignore; /* Flags of enum ignore. */
    double tolerance;
};

/* Adds the flags of a list such as "case, blank-lines". */
bool ignore_parse(struct span list, unsigned *flags, struct error *error);

/* Adds the flags' names, as ignore_parse() reads them. */
void ignore_add_names(struct buffer *out, unsigned flags);

bool tolerance_parse(struct span text, double *tolerance, struct error *error);

/* All that either overlooks. */
static inline struct rules rules_join(struct rules a, struct rules b)
{
    return (struct rules){a.ignore | b.ignore,
                          a.tolerance > b.tolerance ? a.tolerance : b.tolerance};
}

/* Each of these also counts the wider flags that cover it. */

static inline bool ignores_space(unsigned ignore)
{
    return (ignore & (IGNORE_SPACE | IGNORE_LINE_BREAKS)) != 0;
}

static inline bool ignores_trailing_space(unsigned ignore)
{
    return (ignore & IGNORE_TRAILING_SPACE) || ignores_space(ignore);
}

static inline bool ignores_blank_lines(unsigned ignore)
{
    return (ignore & (IGNORE_BLANK_LINES | IGNORE_LINE_BREAKS)) != 0;
}

#endif

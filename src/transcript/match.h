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

#endif

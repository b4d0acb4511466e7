/* The expression of a '/' or '-' line: POSIX extended, over bytes. */
#ifndef TRANSCRIPT_REGEX_H
#define TRANSCRIPT_REGEX_H

#include "util/base.h"

struct regex;

enum regex_reach {
    REGEX_WHOLE_LINE,
    REGEX_ANYWHERE
};

/* NULL if `source` is no expression, or one that would take too much memory. */
struct regex *regex_create(struct span source, enum regex_reach reach, struct error *error);
void regex_destroy(struct regex *regex);

/* A NUL follows it. */
struct span regex_source(const struct regex *regex);
bool regex_matches(struct regex *regex, struct span line, bool in_any_case);

#endif

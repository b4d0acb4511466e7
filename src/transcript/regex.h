/* The expression of a '/' line: POSIX extended, over bytes, matching a line whole. */
#ifndef TRANSCRIPT_REGEX_H
#define TRANSCRIPT_REGEX_H

#include "util/error.h"
#include "util/span.h"

struct regex;

/* NULL if `source` is no expression, or one that would take too much memory. */
struct regex *regex_create(struct span source, struct error *error);
void regex_destroy(struct regex *regex);

const char *regex_source(const struct regex *regex);
bool regex_matches(struct regex *regex, struct span line, bool in_any_case);

#endif

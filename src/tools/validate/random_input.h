/* Made-up input. Each function adds to `line`, and none adds a newline. */
#ifndef TOOLS_VALIDATE_RANDOM_INPUT_H
#define TOOLS_VALIDATE_RANDOM_INPUT_H

#include "host/random.h"
#include "util/buffer.h"

/* What may well be a move: small numbers, letters, and words of `vocabulary`. */
void add_random_guess(struct buffer *line, struct random *random, struct span vocabulary);

/* What trips parsers up: huge numbers, format strings, any bytes, long lines. */
void add_random_garbage(struct buffer *line, struct random *random);

/* `move`, cut short, doubled, or with one part changed. */
void add_random_near_miss(struct buffer *line, struct random *random, struct span move);

/* Garbage, or an option that `help` names with garbage for its value. Holds no NUL. */
void add_random_argument(struct buffer *line, struct random *random, struct span help);

#endif

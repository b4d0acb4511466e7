/* Makes up input that may show a fault, and shrinks a play that does. */
#ifndef TOOLS_INPUTS_H
#define TOOLS_INPUTS_H

#include "host/random.h"
#include "util/base.h"

/* The first word that reaches past a random place. Empty if there is none. */
struct span pick_word(struct random *random, struct span text);

/* Each of these adds to `line`, and none adds a newline. */

/* What may well be a move: small numbers, letters, and words of `vocabulary`. */
void add_random_guess(struct buffer *line, struct random *random, struct span vocabulary);

/* What trips parsers up: huge numbers, format strings, any bytes, long lines. */
void add_random_garbage(struct buffer *line, struct random *random);

/* `move`, cut short, doubled, or with one part changed. */
void add_random_near_miss(struct buffer *line, struct random *random, struct span move);

/* Garbage, or an option that `help` names with garbage for its value. Holds no NUL. */
void add_random_argument(struct buffer *line, struct random *random, struct span help);

/* Plays without the turns from `first` to before `end`. If the fault is still there, it keeps that
 * shorter play. Returns how many turns the play now has. */
typedef size_t shrink_attempt(void *context, size_t first, size_t end);

/* Drops runs of a play's `count` turns, ever shorter ones, until no single turn can go. */
void shrink_play(size_t count, shrink_attempt *try_without, void *context);

#endif

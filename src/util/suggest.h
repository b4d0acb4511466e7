/* "Did you mean": offer every known word, then add the nearest to an error. */
#ifndef UTIL_SUGGEST_H
#define UTIL_SUGGEST_H

#include "util/error.h"
#include "util/span.h"

struct suggestion {
    struct span typed;
    const char *nearest; /* Borrowed. NULL while no word was near enough. */
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *word);

/* Adds "; did you mean 'word'?" to the message, if there is such a word. */
void suggestion_add_to(const struct suggestion *suggestion, struct error *error);

#endif

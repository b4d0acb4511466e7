#include "util/suggest.h"

#include <ctype.h>

#define LONGEST_WORD 40

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edits between two words, where swapping neighbours counts as one. */
static size_t edit_distance(struct span a, struct span b)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const size_t replace =
                cost[i - 1][j - 1] + !same_letter(a.bytes[i - 1], b.bytes[j - 1]);
            cost[i][j] = least(replace, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a.bytes[i - 1], b.bytes[j - 2]) &&
                same_letter(a.bytes[i - 2], b.bytes[j - 1])) {
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a.length][b.length];
}

void suggestion_offer(struct suggestion *suggestion, const char *word)
{
    const struct span typed = suggestion->typed;
    const struct span known = span_of(word);
    if (typed.length > LONGEST_WORD || known.length > LONGEST_WORD) {
        return;
    }
    const size_t distance = edit_distance(typed, known);
    const bool is_abbreviation = typed.length >= 4 && span_starts_with(known, typed);
    const bool is_near = distance <= (known.length <= 6 ? 1U : 2U) || is_abbreviation;
    if (is_near && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = word;
        suggestion->distance = distance;
    }
}

void suggestion_add_to(const struct suggestion *suggestion, struct error *error)
{
    if (suggestion->nearest) {
        set_error(error, "%s; did you mean '%s'?", error->message, suggestion->nearest);
    }
}

/* The risk of each cell, and a short list of the guesses that deserve a closer look. */
#ifndef MINES_CANDIDATES_H
#define MINES_CANDIDATES_H

#include "probabilities.h"

enum {
    SHORTLIST_SIZE = 12
};

/* The arrays are indexed by spot. */
struct risk_map {
    double share; /* Of the layouts that fit. */
    double risk[MAX_SPOTS];
    double forced_risk[MAX_SPOTS]; /* The part of the risk that is a mine in a fifty-fifty. */
};

/* The best cells so far, best first. */
struct shortlist {
    int count;
    struct candidate {
        int spot;
        double score;
    } best[SHORTLIST_SIZE + 1];
};

/* Takes weighed probabilities. Leaves every forced risk at 0. */
void risk_map_read(struct risk_map *map, const struct probabilities *probs);

/* Ranks the uncertain cells by a cheap stand-in for their score as a guess. */
struct shortlist shortlist_guesses(const struct risk_map *map, const struct frontier *frontier);

/* Cells with equal scores are nearly always alike in every way, so only the first is kept. */
void shortlist_add(struct shortlist *list, int spot, double score);

#endif

/* Finds where a play departs from its transcript. */
#ifndef HARNESS_COMPARE_H
#define HARNESS_COMPARE_H

#include "harness/cases.h"
#include "harness/play.h"
#include "transcript/match.h"

struct comparison {
    const struct test_case *test_case;
    const struct transcript *transcript;
    const struct play *play;
    struct rules rules;

    /* A pair, or a play whose turns are not known, is compared as one turn with this output. */
    bool is_whole;
    struct span whole_output;
};

/* One turn's output, beside what was expected of it. */
struct passage {
    struct expectation expected;
    struct span actual;
    enum extent extent;
};

enum mismatch_kind {
    MISMATCH_NONE,
    MISMATCH_OUTPUT,
    MISMATCH_FAULT,
    MISMATCH_UNREAD_INPUT,
    MISMATCH_ENDING
};

struct mismatch {
    enum mismatch_kind kind;
    size_t turn;
};

struct passage comparison_passage(const struct comparison *comparison, size_t turn);
bool passage_matches(const struct passage *passage, struct rules rules);

/* The first mismatch in `first_turn` or later. */
struct mismatch compare_from(const struct comparison *comparison, size_t first_turn);

/* The same for the way the play ended alone. */
struct mismatch compare_endings(const struct comparison *comparison);

#endif

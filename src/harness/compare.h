/* Finds where a play departs from its transcript. A part is a turn or a written file, numbered as
 * the transcript numbers them. */
#ifndef HARNESS_COMPARE_H
#define HARNESS_COMPARE_H

#include "harness/find.h"
#include "harness/wordings.h"

/* The most that a failure's advice ever suggests. */
#define WIDEST_RULES ((struct rules){IGNORE_LOOSE, 0.01})

struct comparison {
    const struct test_case *test_case;
    const struct transcript *transcript;
    const struct play *play;
    struct rules rules;
    const struct wordings *wordings; /* May be NULL. */

    /* A pair, or a play whose turns are not known, is compared as one turn with this output. */
    bool is_whole;
    struct span whole_output;
};

enum mismatch_kind {
    MISMATCH_NONE,
    MISMATCH_OUTPUT,
    MISMATCH_FAULT,
    MISMATCH_UNREAD_INPUT,
    MISMATCH_ENDING,
    MISMATCH_NO_FILE
};

struct mismatch {
    enum mismatch_kind kind;
    size_t part;
};

/* Under the settings' rules and wordings. A pair's output is not yet made plain. */
static inline struct comparison comparison_of(const struct test_case *test_case,
                                              const struct play *play,
                                              const struct check_settings *settings)
{
    return (struct comparison){
        .test_case = test_case,
        .transcript = test_case->transcript,
        .play = play,
        .rules = case_rules(test_case, settings),
        .wordings = settings->wordings,
        .is_whole = play->is_whole || test_case->is_pair,
        .whole_output = play_printed(play),
    };
}

/* The same comparison, with more overlooked. */
static inline struct comparison comparison_with(struct comparison comparison, struct rules more)
{
    comparison.rules = rules_join(comparison.rules, more);
    return comparison;
}

/* The first part from `part` on that the play finished, or SIZE_MAX. */
size_t next_finished_part(const struct comparison *comparison, size_t part);

struct passage comparison_passage(const struct comparison *comparison, size_t part);
bool part_matches(const struct comparison *comparison, size_t part);

/* The first mismatch of all; that in the way the play ended; that of the first file not left. */
struct mismatch compare(const struct comparison *comparison);
struct mismatch compare_endings(const struct comparison *comparison);
struct mismatch find_missing_file(const struct comparison *comparison);

#endif

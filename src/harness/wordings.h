/* --wordings: the differences that a class has shown, and what the teacher has decided of each. A
 * person edits their file, so it is only ever added to. */
#ifndef HARNESS_WORDINGS_H
#define HARNESS_WORDINGS_H

#include "harness/result.h"
#include "transcript/align.h"

/* Where two entries are the same under --ignore, the later of these holds; but DECISION_ACCEPT_FOR
 * always holds for those whom it names. From DECISION_ACCEPT on, they hold for all. */
enum decision {
    DECISION_UNDECIDED,
    DECISION_ACCEPT_FOR,
    DECISION_ACCEPT,
    DECISION_DEDUCT,
    DECISION_REJECT
};

/* The output that each side of a difference stands for. */
struct wording_key {
    uint64_t hash; /* The same for any two that agree. */
    struct buffer expected, actual;
};

struct wording {
    enum decision decision;
    char *lines; /* Each is '-' or '+' and a transcript's line. They are not yet visible text. */
    struct wording_key key;
    struct wording *next_in_bucket;
    size_t order;

    size_t line;        /* Of its decision in the file. */
    struct words names; /* After "accept for". */
    double cost;        /* After "deduct". */

    /* Where it has been counted. The texts are visible. */
    size_t submissions, tests;
    char *first;       /* "list.transcript, turn 2" */
    char *input;       /* That led to it there. */
    struct buffer who; /* "ann, bob" */
    bool may_be_chance;
    size_t last_submission, last_test;
    size_t last_charged; /* The submission that paid for it last. */
};

/* What the teacher is told of a wording that may be chance. */
#define CHANCE_ADVICE                                                                              \
    "the program's random numbers are the likely cause; to mark a game of chance, end the test "   \
    "with '! continue' and let a checker play"

struct wordings;

/* Entries are compared under `ignore`. */
struct wordings *wordings_create(unsigned ignore);
void wordings_destroy(struct wordings *wordings); /* May be NULL. */

/* Says whose tests are judged, counted and charged from now on. Until then, they are nobody's. */
void wordings_begin_submission(struct wordings *wordings, const char *name);

/* One part's output, beside what was expected of it. */
struct passage {
    struct expectation expected;
    struct span actual;
    struct rules rules;
    enum extent extent;
};

static inline bool passage_matches(const struct passage *passage)
{
    return output_matches(&passage->expected, passage->actual, passage->rules, passage->extent);
}

/* Aligns it, and makes each accepted difference agree. False if there was none, or if a '-' line is
 * broken. `wordings` may be NULL. Free the alignment either way. */
bool wordings_align(const struct wordings *wordings, const struct passage *passage,
                    struct alignment *alignment);

struct wording_list {
    struct buffer *out;       /* A result's RESULT_WORDINGS. */
    struct span place, input; /* Of the passage, as visible text. */
    const struct transcript *transcript;
    bool has_same_dice; /* As the test, going by the turns before. */
};

/* In a worker: adds the passage's differences to the list. False if one that is not accepted is in
 * a number, so that the game has probably gone another way. */
bool wordings_list(const struct wordings *wordings, const struct passage *passage,
                   struct wording_list *list);

/* In its parent: counts a result of the submission, and adds the differences that are new. */
void wordings_count(struct wordings *wordings, const struct result *result, bool uses_random);

/* In a worker: adds the accepted differences that have a cost to a result's RESULT_DEDUCTIONS. */
void wordings_list_deductions(const struct wordings *wordings, const struct passage *passage,
                              struct buffer *deductions);

/* In its parent: sets `deducted` to the cost of those that the submission has not yet paid for. If
 * `diff` is not NULL, adds each to it, as its student may see it. */
void wordings_charge(struct wordings *wordings, struct result *result, struct buffer *diff);

/* Those that have been counted, the most common first, and then NULL. Free the array. */
const struct wording **wordings_most_common(const struct wordings *wordings);

/* Adds the file's entries; one that is not there has none. An error starts with the file's name. */
bool wordings_load(struct wordings *wordings, const char *path, struct error *error);

/* Fails for a name after "accept for" that is none of these. */
bool wordings_check_names(const struct wordings *wordings, const char *path,
                          const struct words *names, struct error *error);

struct wordings_summary {
    size_t added;
    size_t undecided; /* Of those that were counted. */
    size_t by_chance; /* Of the undecided. */
};

/* Appends each counted entry that the file does not hold by now. */
bool wordings_save(const struct wordings *wordings, const char *path,
                   struct wordings_summary *summary, struct error *error);

/* As the file spells it. */
const char *decision_name(enum decision decision);

#endif

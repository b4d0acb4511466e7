/* --wordings: the differences that a class has shown, and what the teacher has decided of each. A
 * person edits their file, so it is only ever added to. */
#ifndef HARNESS_WORDINGS_H
#define HARNESS_WORDINGS_H

#include "harness/result.h"
#include "transcript/align.h"

/* Where two entries are the same under --ignore, the later of these holds. */
enum decision {
    DECISION_UNDECIDED,
    DECISION_ACCEPT,
    DECISION_REJECT
};

struct wording {
    enum decision decision;
    char *lines; /* Each is '-' or '+' and a transcript's line. They are not yet visible text. */
    size_t line; /* Of its decision in the file; 0 if it is not there. */

    /* Where it has been counted. */
    size_t submissions, tests;
    char *first; /* "list.transcript, turn 2", as visible text. */
};

struct wordings;

/* Entries are compared under `ignore`. */
struct wordings *wordings_create(unsigned ignore);
void wordings_destroy(struct wordings *wordings); /* May be NULL. */

/* Aligns a turn's output, and makes each accepted difference agree. False if there was none, or if
 * a '-' line is broken. Free the alignment either way. */
bool wordings_align(const struct wordings *wordings, const struct expectation *expected,
                    struct span actual, struct rules rules, struct alignment *alignment);

/* For output that does not match: whether all of its differences are accepted. */
bool wordings_accept(const struct wordings *wordings, const struct expectation *expected,
                     struct span actual, struct rules rules);

/* In a worker: adds the output's differences to a result's RESULT_WORDINGS. */
void wordings_list(struct buffer *differences, struct span place,
                   const struct expectation *expected, struct span actual, struct rules rules);

/* In its parent: counts the results of one submission, and adds the differences that are new. */
void wordings_count(struct wordings *wordings, const struct result *results, size_t count);

/* Those that have been counted, the most common first, and then NULL. Free the array. */
const struct wording **wordings_most_common(const struct wordings *wordings);

/* Adds the file's entries; one that is not there has none. An error starts with the file's name. */
bool wordings_load(struct wordings *wordings, const char *path, struct error *error);

struct wordings_summary {
    size_t added;
    size_t undecided; /* Of those that were counted. */
};

/* Appends each counted entry that the file does not hold by now. */
bool wordings_save(const struct wordings *wordings, const char *path,
                   struct wordings_summary *summary, struct error *error);

/* As the file spells it. */
const char *decision_name(enum decision decision);

#endif

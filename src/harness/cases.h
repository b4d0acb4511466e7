/* Walks through the transcripts of a list of files. A file that cannot be read or parsed, in any
 * part, is one case. */
#ifndef HARNESS_CASES_H
#define HARNESS_CASES_H

#include "harness/file_list.h"
#include "harness/settings.h"
#include "host/verdict.h"

/* Where a case starts. With only `file` set, it is that file's first. */
struct position {
    size_t file;
    size_t offset, line;
};

struct test_case {
    const char *path;
    struct position position, next;
    const struct transcript *transcript; /* NULL if the file cannot be read or parsed. */

    /* "FILE:LINE: cause" if nothing could pass it, and the verdict that it gets. Otherwise NULL. */
    const char *problem;
    enum verdict problem_verdict;

    /* The file that holds the expected output, which an update would change, and its bytes. */
    const char *expected_path;
    struct span file;

    bool is_pair;
    bool lacks_output; /* A pair whose expected output is yet to be written. */
};

static inline double case_points(const struct test_case *test_case)
{
    return test_case->transcript ? test_case->transcript->points : 1;
}

/* Whether a transcript lacks its ending. */
static inline bool case_is_cut_short(const struct test_case *test_case)
{
    return !test_case->is_pair && test_case->transcript->ending.kind == ENDING_NONE;
}

/* Whether the transcript may leave its subject waiting for input. */
bool case_is_open_ended(const struct test_case *test_case);

/* NULL if none is named. */
static inline const char *case_game(const struct test_case *test_case,
                                    const struct check_settings *settings)
{
    const struct buffer *named = &test_case->transcript->game;
    return settings->game ? settings->game : named->length > 0 ? named->bytes : NULL;
}

/* The options' rules and the transcript's own. */
static inline struct rules case_rules(const struct test_case *test_case,
                                      const struct check_settings *settings)
{
    return rules_join(settings->rules, test_case->transcript->rules);
}

/* Adds "FILE: title" as visible text, with ":LINE" for all but a file's first transcript. */
void add_case_name(struct buffer *out, const struct test_case *test_case, bool with_title);

struct cases;

/* Both must outlive the walk. */
struct cases *cases_create(const struct file_list *files, const struct check_settings *settings);
void cases_destroy(struct cases *cases);

/* The case is valid until the next call. The one that follows is at its `next`. */
const struct test_case *cases_load(struct cases *cases, struct position position);

#endif

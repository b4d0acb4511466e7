/* Walks through the transcripts of a list of files. A file that cannot be read or parsed, in any
 * part, is one case. */
#ifndef HARNESS_CASES_H
#define HARNESS_CASES_H

#include "harness/file_list.h"
#include "transcript/transcript.h"

/* Where a case starts. With only `file` set, it is that file's first. */
struct position {
    size_t file;
    size_t offset, line;
};

struct test_case {
    const char *path;
    struct position position, next;
    const struct transcript *transcript; /* NULL if the file is unusable. */
    const char *problem;                 /* Then "FILE:LINE: cause". */
    bool is_pair;
    bool lacks_output; /* A pair whose NAME.out is yet to be written. */
    struct span file;  /* The bytes that an update would change: for a pair, those of NAME.out. */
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

/* Adds "FILE: title" as visible text, with ":LINE" for all but a file's first transcript. */
void add_case_name(struct buffer *out, const struct test_case *test_case, bool with_title);

struct cases;

/* `files` must outlive the walk. With `allows_no_output`, a pair may lack NAME.out. */
struct cases *cases_create(const struct file_list *files, bool allows_no_output);
void cases_destroy(struct cases *cases);

/* The case is valid until the next call. The one that follows is at its `next`. */
const struct test_case *cases_load(struct cases *cases, struct position position);

#endif

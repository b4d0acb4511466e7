/* --explore: looks for input on which a program that passes every test differs from the reference.
 *
 * Each variation of a test expects what --update would write from the reference, and is replayed on
 * each program. Those that expose the same programs at the same prompt make one finding, which is
 * shrunk, replayed on every program once more, and written as a transcript. */
#ifndef TOOLS_EXPLORE_H
#define TOOLS_EXPLORE_H

#include "harness/find.h"
#include "harness/result.h"
#include "transcript/diff.h"

#define DEFAULT_TRIES 300
#define MOST_TRIES 10000

struct explore_settings {
    const char *folder;    /* For the findings. NULL if there is to be no search. */
    const char *reference; /* A command, a plugin's file, or NULL for each transcript's game. */
    uint64_t tries;
    bool is_unpinned;
    unsigned jobs;
};

/* The programs that have passed every test. */
struct explored {
    struct subject *subject; /* The only one; or else NULL, and the rest is set. */
    const struct words *names;

    /* As play_run(). A worker plays one program with it, and then calls `close`. */
    void (*play)(void *context, size_t program, const struct test_case *test_case,
                 const struct check_settings *settings, struct play *play);
    void (*close)(void *context);
    void *context;
};

/* Its texts are visible ones. */
struct finding {
    const char *heading; /* For the first of those that stand apart; or NULL. */
    struct span title;
    struct buffer path;
    struct buffer notes;   /* Whole lines: who fails, the input, and what went wrong. */
    struct result failure; /* The first program's, for its diff and its detail. */
};

struct explore;

/* NULL if the reference is missing or fails a test, or if there is nothing to vary. All arguments
 * must outlive it. */
struct explore *explore_create(const struct explore_settings *settings,
                               const struct check_settings *check, const struct file_list *files,
                               const struct words *plugin_folders, struct error *error);

/* Searches, and writes the findings. After Ctrl-C it writes what it has, unshrunk, and returns.
 * Complains, and is false, if any part of the work failed. */
bool explore_run(struct explore *explore, const struct explored *programs);

/* NULL after the last. */
const struct finding *explore_finding(const struct explore *explore, size_t index);

/* Adds "3 findings from 300 variations, tried on the 14 submissions with full marks". */
void explore_add_totals(struct buffer *out, const struct explore *explore);

/* The totals and each finding, on the standard output or else on standard error. */
void explore_print(const struct explore *explore, bool is_on_output, bool is_colored);

/* If a signal cut the search short, it now ends the process. `explore` may be NULL. */
void explore_finish(struct explore *explore);

#endif

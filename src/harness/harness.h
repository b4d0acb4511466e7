/* The transcript harness. Each test goes through five steps, with a file for each:
 *
 *     find     the files, and the cases in them
 *     run      the subject on a case's input, into a play
 *     judge    the play, by comparing it with the case, into a result
 *     explain  a failure in words
 *     report   the results */
#ifndef HARNESS_HARNESS_H
#define HARNESS_HARNESS_H

#include "harness/run.h"

struct check_plan {
    const struct check_settings *settings;
    const struct file_list *files;
    size_t end; /* The file to stop before. */
    struct subject *subject;

    /* The process that the loop runs in, to have it killed if a plugin hangs or matching takes too
     * long. May be NULL. */
    struct worker *worker;

    /* Stands in for play_run() with `subject`, as a cache does. May be NULL. */
    void (*get_play)(void *context, const struct test_case *test_case, struct play *play,
                     struct check_progress *progress);

    /* False ends the loop, with the progress still at this result's case. */
    result_taker *take;
    void *context;
};

/* Starts at the progress's position, and keeps it up to date. Writes no file. */
void check_cases(const struct check_plan *plan, struct check_progress *progress);

/* Checks all of the files in `jobs` workers, and hands over the results in order, each once its
 * update has been written. With 0 there is no worker, and so no timeout for a plugin and no cure
 * for its crash. False if the results are not complete, other than by the wish of `take`. */
bool replay_files(const struct check_plan *plan, unsigned jobs, struct error *error);

/* As play_run(), but a plugin gets a process of its own for the play, as a program has. */
void play_apart(struct play *play, struct subject *subject, const struct test_case *test_case,
                const struct check_settings *settings);

/* For the parent of a worker that has died in check_cases(): says why it has no results. */
void check_describe_death(struct error *cause, const struct file_list *files,
                          const struct check_settings *settings, struct check_progress *progress,
                          struct worker_end end);

#endif

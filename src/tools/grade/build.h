/* A submission, copied to a workspace of its own and built there, to have tests played in it. */
#ifndef TOOLS_GRADE_BUILD_H
#define TOOLS_GRADE_BUILD_H

#include "harness/run.h"
#include "tools/grade/copy.h"

/* Zero it but for the assignment. It must stay where it is. */
struct build {
    const struct assignment *assignment;
    struct subject *subject; /* NULL until it is ready to play. */
    struct failure failure;

    struct sandbox *sandbox; /* May be NULL. */
    char *top;               /* The sandbox's disk, or else a folder in the scratch folder. */
    char *folder;            /* Commands run in it. */
    char *built;             /* The folder as it was built, if plays may change that; or NULL. */
    struct workspace workspace;
    bool keeps_wrappers; /* As in a struct copy. */

    int status;        /* Of the last command; -1 unless it exited. */
    struct buffer log; /* The start of all that it printed, in visible lines. */
    struct buffer notes;
};

/* Before anyone is marked: fails unless commands run, and the programs that the teacher's commands
 * name are there. Warns of what will not be as the teacher expects. */
bool build_try_commands(const struct assignment *assignment, struct error *error);

/* Adds the packed result, whose warnings are the notes on the submission's files, and returns its
 * verdict: passed, not built, or unusable if this machine failed. */
enum verdict build_submission(struct build *build, const struct submission *submission,
                              struct buffer *packed);

/* For --explore, which comes back to a submission but builds it only once: it is copied to the
 * scratch folder, and from there to a new workspace. The first warns if it fails. */
void build_keep(struct build *build, const struct submission *submission);
bool build_restore(struct build *build, const struct submission *submission);
bool build_is_kept(const struct assignment *assignment, const struct submission *submission);

/* As play_run(), as often as is wanted. If the sandbox fails, the play ends as unusable. */
void build_play(struct build *build, const struct test_case *test_case,
                const struct check_settings *settings, struct play *play,
                struct check_progress *progress);

/* Leaves it ready for another submission. */
void build_free(struct build *build);

#endif

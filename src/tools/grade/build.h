/* A submission, copied to a workspace of its own and built there, in which tests are then played.
 */
#ifndef TOOLS_GRADE_BUILD_H
#define TOOLS_GRADE_BUILD_H

#include "harness/run.h"
#include "tools/grade/assignment.h"

struct build;

/* Before anyone is marked: fails unless commands run, and the programs that the teacher's commands
 * name are there. Warns of what will not be as the teacher expects. */
bool build_try_commands(const struct assignment *assignment, struct error *error);

/* Adds the build's packed result, and is NULL unless that is a pass. The result's warnings are the
 * notes on the submission's files. An unusable one means that this machine failed. */
struct build *build_create(const struct assignment *assignment, const struct submission *submission,
                           struct buffer *result);

/* For --explore, which comes back to a submission but builds it only once: it is copied to the
 * scratch folder, and from there to a new workspace. */
bool build_keep(const struct build *build, const struct submission *submission,
                struct error *error);
bool build_is_kept(const struct assignment *assignment, const struct submission *submission);
struct build *build_restore(const struct assignment *assignment,
                            const struct submission *submission, struct error *error);

/* As play_run(), as often as is wanted. If the sandbox fails, the play ends as unusable. */
void build_play(struct build *build, const struct test_case *test_case,
                const struct check_settings *settings, struct play *play,
                struct check_progress *progress);

/* `build` may be NULL. */
void build_destroy(struct build *build);

#endif

#include "tools/grade/grade.h"

#include "tools/grade/cache_key.h"
#include "tools/grade/grading.h"
#include "tools/grade/sandbox_setup.h"
#include "util/folder.h"
#include "util/guard.h"

#include <errno.h>
#include <stdlib.h>

/* In any case, as a teacher would type a name. */
static bool is_chosen(const struct grade_settings *settings, const struct submission *submission)
{
    return !settings->only || strcasestr(submission->name, settings->only);
}

/* Fills `chosen` with those of --only that fall in the shard. */
static bool choose(const struct assignment *assignment, const struct submission **chosen,
                   size_t *count, struct error *error)
{
    const struct grade_settings *settings = assignment->settings;
    const struct submissions *class = &assignment->class;
    size_t total = 0;
    for (size_t i = 0; i < class->count; i++) {
        total += is_chosen(settings, &class->items[i]);
    }
    const struct shard shard = settings->shard.count > 0 ? settings->shard : (struct shard){1, 1};
    const size_t first = shard_start(shard, total);
    const size_t end = shard_start((struct shard){shard.index + 1, shard.count}, total);
    for (size_t i = 0, rank = 0; i < class->count && rank < end; i++) {
        if (is_chosen(settings, &class->items[i]) && rank++ >= first) {
            chosen[(*count)++] = &class->items[i];
        }
    }
    if (total == 0) {
        return FAIL(error, "--only: no submission's name holds '%s'", settings->only);
    }
    return settings->format != REPORT_GRADESCOPE || *count == 1 ||
           FAIL(error, "--format=gradescope gives the score of one submission, not of %zu", *count);
}

/* `path` may be NULL. */
static bool make_own_folder(struct assignment *assignment, const char *path, struct error *error)
{
    if (!path) {
        return true;
    }
    char *resolved = folder_make(path, ACCESSPERMS) ? realpath(path, NULL) : NULL;
    const bool ok = resolved || FAIL(error, "cannot make the folder %s: %s", path, strerror(errno));
    if (ok) {
        WORDS_ADD(&assignment->own_folders, resolved);
    }
    free(resolved);
    return ok;
}

static bool find_class(struct assignment *assignment, struct error *error)
{
    const struct grade_settings *settings = assignment->settings;
    return settings->submission
               ? submissions_take_one(&assignment->class, settings->submission, error)
               : submissions_find(&assignment->class, settings->submissions, settings->lms,
                                  assignment->scratch, &assignment->own_folders, error);
}

/* All that can be wrong with the teacher's part comes to light here, before anyone is marked. */
static bool prepare(struct assignment *assignment, struct grading_plan *plan, struct error *error)
{
    const struct grade_settings *settings = assignment->settings;
    WORDS_ADD(&assignment->own_folders, assignment->scratch);
    if (!make_own_folder(assignment, settings->cache, error) ||
        !make_own_folder(assignment, settings->feedback, error) || !find_class(assignment, error)) {
        return false;
    }
    plan->chosen = allocate(assignment->class.count, sizeof(const struct submission *));
    if (!choose(assignment, plan->chosen, &plan->count, error)) {
        return false;
    }
    if (settings->roster) {
        plan->gradebook =
            gradebook_create(settings, &assignment->class, assignment->rubric.total, error);
    }
    const bool ok = (!settings->roster || plan->gradebook) && sandbox_set_up(assignment, error);
    assignment->cache_key = ok && settings->cache ? cache_key_of_assignment(assignment) : 0;
    return ok;
}

static void remove_scratch(void *folder)
{
    folder_remove(folder);
}

static enum status grade_in_scratch(struct assignment *assignment)
{
    struct error error;
    char *scratch = assignment->scratch = temporary_folder_create(&error);
    if (!scratch) {
        complain("%s", error.message);
        return STATUS_FAILED;
    }
    struct guard_hook hook = {.run = remove_scratch, .context = scratch};
    guard_add(&hook);
    struct grading_plan plan = {.assignment = assignment};
    enum status status = STATUS_USAGE;
    if (prepare(assignment, &plan, &error)) {
        status = grading_run(&plan);
    } else {
        complain("%s", error.message);
    }
    gradebook_destroy(plan.gradebook);
    free(plan.chosen);
    if (!folder_remove(scratch)) {
        complain("warning: cannot remove %s: %s", scratch, strerror(errno));
    }
    guard_remove(&hook);
    free(scratch);
    return status;
}

enum status grade_class(const struct grade_settings *settings, const struct file_list *transcripts)
{
    struct assignment assignment = {.settings = settings};
    enum status status = STATUS_USAGE;
    if (rubric_load(&assignment.rubric, transcripts, settings)) {
        status = grade_in_scratch(&assignment);
    } else {
        complain("nobody was graded");
    }
    submissions_free(&assignment.class);
    rubric_free(&assignment.rubric);
    words_free(&assignment.own_folders);
    words_free(&assignment.secrets);
    words_free(&assignment.mounts);
    return status;
}

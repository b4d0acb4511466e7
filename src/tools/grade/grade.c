#include "tools/grade/grade.h"

#include "harness/wordings.h"
#include "host/plugin.h"
#include "tools/grade/build.h"
#include "tools/grade/cache.h"
#include "tools/grade/sheets.h"
#include "util/guard.h"

#include <errno.h>

struct grading {
    const struct assignment *assignment;
    const struct submission **chosen;
    size_t count;
    unsigned jobs;
    struct sheets sheets;
    struct progress progress;
    size_t delivered, ungraded, not_built;
    struct error first_build_failure;

    /* For --explore. */
    struct words plugin_folders, names;
    struct build restored; /* In a worker. */
};

/* Fills `chosen` with those of --only that fall in the shard. */
static bool choose(struct grading *grading, struct error *error)
{
    const struct grade_settings *settings = grading->assignment->settings;
    const struct submissions *class = &grading->assignment->class;
    grading->chosen = allocate(class->count, sizeof(const struct submission *));
    size_t total = 0;
    for (size_t i = 0; i < class->count; i++) {
        /* In any case, as a teacher would type a name. */
        if (!settings->only || strcasestr(class->items[i].name, settings->only)) {
            grading->chosen[total++] = &class->items[i];
        }
    }
    if (total == 0) {
        return FAIL(error, "--only: no submission's name holds '%s'", settings->only);
    }
    const struct shard shard = settings->shard.count > 0 ? settings->shard : (struct shard){1, 1};
    const size_t end = shard_start((struct shard){shard.index + 1, shard.count}, total);
    for (size_t i = shard_start(shard, total); i < end; i++) {
        grading->chosen[grading->count++] = grading->chosen[i];
    }
    return settings->format != REPORT_GRADESCOPE || grading->count == 1 ||
           FAIL(error, "--format=gradescope gives the score of one submission, not of %zu",
                grading->count);
}

static void give_no_mark(struct grading *grading, const char *cause)
{
    complain("%s was not graded: %s", grading->chosen[grading->delivered++]->name, cause);
    grading->ungraded++;
}

/* For the next of the chosen. False if there is no point in going on. */
static bool enter_mark(struct grading *grading, struct span packed)
{
    SCOPED(mark) mark = {0};
    struct error error;
    if (!mark_read(&mark, grading->assignment, grading->chosen[grading->delivered], packed,
                   &error)) {
        give_no_mark(grading, error.message);
        return true;
    }
    grading->delivered++;
    if (!mark_was_built(&mark) && grading->not_built++ == 0) {
        struct span log = mark.build.texts[RESULT_DETAIL];
        const struct span cause =
            log.length > 0 ? span_take(&log, '\n') : mark.build.texts[RESULT_MESSAGE];
        set_error(&grading->first_build_failure, "%.*s", SPAN_WHOLE(cause));
    }
    return sheets_add(&grading->sheets, &mark);
}

static void run_task(void *context, size_t task, struct worker *worker)
{
    const struct grading *grading = context;
    SCOPED(buffer) packed = {0};
    mark_submission(grading->assignment, grading->chosen[task], worker, &packed);
    worker_send(worker, buffer_span(&packed));
}

static bool deliver_task(void *context, const struct pool_result *result)
{
    struct grading *grading = context;
    if (result->end.fate == WORKER_RETURNED) {
        return enter_mark(grading, buffer_span(result->sent));
    }
    struct error how;
    const struct assignment *assignment = grading->assignment;
    check_describe_death(&how, assignment->rubric.files, &assignment->settings->check,
                         result->notes, result->end);
    give_no_mark(grading, how.message);
    return true;
}

static void mark_in_workers(struct grading *grading)
{
    const struct pool_plan plan = {
        .task_count = grading->count,
        .jobs = grading->jobs,
        .notes_size = sizeof(struct check_progress),
        .context = grading,
        .run = run_task,
        .deliver = deliver_task,
        .progress = &grading->progress,
        .units_per_task = 1,
    };
    struct error error;
    if (!pool_run(&plan, &error)) {
        complain("%s", error.message);
    }
}

static void mark_here(struct grading *grading)
{
    for (bool goes_on = true; goes_on && grading->delivered < grading->count;) {
        SCOPED(buffer) packed = {0};
        progress_show(&grading->progress, grading->delivered);
        mark_submission(grading->assignment, grading->chosen[grading->delivered], NULL, &packed);
        progress_erase(&grading->progress);
        goes_on = enter_mark(grading, buffer_span(&packed));
    }
}

static void play_explored(void *context, size_t program, const struct test_case *test_case,
                          const struct check_settings *settings, struct play *play)
{
    struct grading *grading = context;
    struct build *build = &grading->restored;
    if (build->subject || build_restore(build, grading->chosen[program])) {
        build_play(build, test_case, settings, play, NULL);
    } else {
        play_make_unusable(play, build->failure.cause.message);
    }
}

static void close_explored(void *context)
{
    build_free(&((struct grading *)context)->restored);
}

/* Leaves in `chosen` only those that pass every test. */
static bool explore_class(struct grading *grading)
{
    struct words *names = &grading->names;
    for (size_t i = 0; i < grading->count; i++) {
        if (build_is_kept(grading->assignment, grading->chosen[i])) {
            grading->chosen[names->count] = grading->chosen[i];
            WORDS_ADD(names, grading->chosen[i]->name);
        }
    }
    const struct explored programs = {NULL, names, play_explored, close_explored, grading};
    return explore_run(grading->assignment->explore, &programs);
}

/* When nobody's builds, the command is the likelier culprit. */
static void warn_if_none_built(const struct grading *grading)
{
    const char *build = grading->assignment->settings->build;
    if (grading->count > 1 && grading->not_built == grading->count) {
        complain("warning: no submission was built; for the first: %s",
                 grading->first_build_failure.message);
        if (build && strpbrk(build, "*?$&|;<>") && !strstr(build, "sh -c")) {
            complain("a command is not run by a shell; for that, write --build=\"sh -c '...'\"");
        }
    }
}

static bool save_wordings(const struct check_settings *settings)
{
    const char *path = settings->wordings_path;
    struct wordings_summary summary = {0};
    struct error error;
    if (path && !wordings_save(settings->wordings, path, &summary, &error)) {
        complain("the new wordings were not saved: %s", error.message);
        return false;
    }
    if (summary.undecided > 0) {
        complain("%s: %zu undecided (%zu new); accept or reject each, and grade again", path,
                 summary.undecided, summary.added);
    }
    if (summary.by_chance > 0) {
        complain("%s: for %zu of them, " CHANCE_ADVICE, path, summary.by_chance);
    }
    return true;
}

static enum status mark_class(struct grading *grading)
{
    const struct grade_settings *settings = grading->assignment->settings;
    if (!sheets_open(&grading->sheets)) {
        return STATUS_FAILED;
    }
    /* Adopts and ends what a worker leaves if it is killed. */
    struct process_tree orphans;
    process_tree_open(&orphans);
    grading->progress = progress_start("submissions", grading->count);
    if (settings->is_in_process) {
        mark_here(grading);
    } else {
        mark_in_workers(grading);
    }
    process_tree_end(&orphans);
    const bool is_complete = grading->delivered == grading->count;
    const bool explores = grading->assignment->explore && is_complete;
    const bool is_explored = !explores || explore_class(grading);
    process_tree_end(&orphans);
    process_tree_close(&orphans);

    const bool is_written = sheets_close(&grading->sheets, is_complete);
    if (explores) {
        const bool is_free =
            settings->format == REPORT_TEXT && settings_write_to(settings, "-") == 0;
        explore_print(grading->assignment->explore, is_free, is_free && settings->is_colored);
    }
    const bool is_saved = save_wordings(&settings->check);
    warn_if_none_built(grading);
    if (grading->ungraded > 0) {
        complain("%zu submission%s got no mark", grading->ungraded, plural(grading->ungraded));
    }
    const size_t strays = grading->assignment->class.strays;
    if (strays > 0) {
        complain("%zu of the entries in %s belong%s to no student", strays, settings->submissions,
                 strays == 1 ? "s" : "");
    }
    const bool has_everyone = is_complete && grading->ungraded == 0 && strays == 0;
    return has_everyone && is_written && is_saved && is_explored ? STATUS_OK : STATUS_FAILED;
}

/* One student's run has no path for the wordings, and knows nobody else's name. */
static bool check_names_in_wordings(const struct assignment *assignment, struct error *error)
{
    const struct check_settings *check = &assignment->settings->check;
    SCOPED(words) names = {0};
    for (size_t i = 0; i < assignment->class.count; i++) {
        WORDS_ADD(&names, assignment->class.items[i].shown);
    }
    return !check->wordings_path ||
           wordings_check_names(check->wordings, check->wordings_path, &names, error);
}

/* All that can be wrong with the teacher's part comes to light here, before anyone is marked. */
static bool prepare(struct assignment *assignment, struct grading *grading, struct error *error)
{
    const struct grade_settings *settings = assignment->settings;
    if (!assignment_load_class(assignment, error)) {
        return false;
    }
    if (!choose(grading, error)) {
        return false;
    }
    if (!check_names_in_wordings(assignment, error)) {
        return false;
    }
    if (!sheets_prepare(&grading->sheets, assignment, grading->chosen, grading->count, error)) {
        return false;
    }
    const unsigned jobs = MIN(settings->jobs, (unsigned)grading->count);
    grading->jobs = settings->is_in_process ? 1 : MAX(jobs, 1);
    assignment->max_threads = sandbox_share_threads(&grading->jobs, PROCESS_LIMIT, error);
    if (assignment->max_threads == 0 || !build_try_commands(assignment, error)) {
        return false;
    }
    if (settings->explore->folder) {
        search_add_standard_folders(&grading->plugin_folders);
        assignment->explore =
            explore_create(settings->explore, &settings->check, assignment->rubric.files,
                           &grading->plugin_folders, error);
        if (!assignment->explore) {
            return false;
        }
    }
    assignment->cache_key = settings->cache ? cache_key_of_assignment(assignment) : 0;
    return true;
}

static void remove_scratch(void *folder)
{
    folder_remove(folder);
}

enum status grade_class(const struct grade_settings *settings, const struct file_list *transcripts)
{
    SCOPED(assignment) assignment = {.settings = settings};
    if (!assignment_load_tests(&assignment, transcripts)) {
        complain("nobody was graded");
        return STATUS_USAGE;
    }
    struct error error;
    SCOPED_FREE char *scratch = assignment.scratch = temporary_folder_create(&error);
    if (!scratch) {
        complain("%s", error.message);
        return STATUS_FAILED;
    }
    struct guard_hook hook = {.run = remove_scratch, .context = scratch};
    guard_add(&hook);
    struct grading grading = {&assignment, .restored.assignment = &assignment};
    enum status status = STATUS_USAGE;
    if (prepare(&assignment, &grading, &error)) {
        status = mark_class(&grading);
    } else {
        complain("%s", error.message);
    }
    explore_finish(assignment.explore);
    words_free(&grading.plugin_folders);
    words_free(&grading.names);
    sheets_free(&grading.sheets);
    free(grading.chosen);
    if (!folder_remove(scratch)) {
        complain("warning: cannot remove %s: %s", scratch, strerror(errno));
    }
    guard_remove(&hook);
    return status;
}

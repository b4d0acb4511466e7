#include "harness/runner.h"

#include "harness/batch.h"
#include "harness/update.h"
#include "util/guard.h"
#include "util/progress.h"
#include "util/text.h"

/* The batches do not depend on the number of workers, so neither can any result. */
#define FEWEST_BATCHES 32
#define LARGEST_BATCH 1024

struct runner {
    const struct run *run;
    size_t batch_size;
    struct progress progress;
    size_t files_done;
    bool is_cancelled;
};

static struct batch batch_of(const struct runner *runner, size_t task)
{
    const struct run *run = runner->run;
    const size_t first = task * runner->batch_size;
    const size_t end = first + runner->batch_size;
    return (struct batch){run->settings, run->subject, run->files, first,
                          end < run->files->count ? end : run->files->count};
}

/* Takes the packed results of one file off `rest`, and tells whether any holds an edit. */
static struct span take_file(struct span *rest, size_t file, bool *has_edit)
{
    const struct span all = *rest;
    struct result result;
    for (struct span ahead = all; result_unpack(&ahead, &result) && result.file == file;) {
        *has_edit = *has_edit || result.verdict == VERDICT_UPDATED;
        *rest = ahead;
    }
    return span_slice(all, 0, all.length - rest->length);
}

static void hand_over_file(struct runner *runner, struct span results, bool has_edit)
{
    const struct run *run = runner->run;
    struct error error;
    struct buffer failure = {0};
    if (has_edit && !update_file(file_list_path(run->files, runner->files_done), results, &error)) {
        add_visible(&failure, span_of(error.message));
    }
    for (struct result result; !runner->is_cancelled && result_unpack(&results, &result);) {
        if (result.verdict == VERDICT_UPDATED && failure.length > 0) {
            result.verdict = VERDICT_WRONG_OUTPUT;
            result.texts[RESULT_MESSAGE] = buffer_span(&failure);
            result.texts[RESULT_WARNINGS] = span_of("");
        }
        runner->is_cancelled = !run->take(run->context, &result);
    }
    buffer_free(&failure);
}

/* False if the run is to end: by request, or because a file has no result. */
static bool hand_over(struct runner *runner, struct span results, size_t end)
{
    progress_erase(&runner->progress);
    for (; runner->files_done < end && !runner->is_cancelled; runner->files_done++) {
        bool has_edit = false;
        const struct span of_file = take_file(&results, runner->files_done, &has_edit);
        if (of_file.length == 0) {
            return false;
        }
        hand_over_file(runner, of_file, has_edit);
    }
    return !runner->is_cancelled;
}

static void run_task(void *context, size_t task, struct worker *worker)
{
    const struct batch batch = batch_of(context, task);
    batch_run(&batch, worker);
}

static bool task_goes_on(void *context, const struct pool_result *stint)
{
    const struct batch batch = batch_of(context, stint->task);
    return batch_goes_on(&batch, stint);
}

static bool deliver_task(void *context, const struct pool_result *result)
{
    return hand_over(context, buffer_span(result->sent), batch_of(context, result->task).end);
}

static bool run_in_workers(struct runner *runner, struct error *error)
{
    const size_t count = runner->run->files->count;
    const size_t even_share = count / FEWEST_BATCHES + 1;
    runner->batch_size = even_share < LARGEST_BATCH ? even_share : LARGEST_BATCH;
    const struct pool_plan plan = {
        .task_count = (count + runner->batch_size - 1) / runner->batch_size,
        .jobs = runner->run->jobs,
        .notes_size = batch_notes_size(),
        .context = runner,
        .run = run_task,
        .goes_on = task_goes_on,
        .deliver = deliver_task,
        .progress = &runner->progress,
        .units_per_task = runner->batch_size,
    };
    return pool_run(&plan, error);
}

static void run_here(struct runner *runner)
{
    const struct run *run = runner->run;
    struct trail trail;
    struct cases *cases = cases_create(run->files, run->settings->updates);
    struct checker *checker = checker_create(run->settings, run->subject, &trail);
    struct buffer results = {0};
    for (struct position at = {0}; at.file < run->files->count && !runner->is_cancelled;) {
        const struct test_case *test_case = cases_load(cases, at);
        result_pack(&results, checker_run(checker, test_case));
        at = test_case->next;
        if (at.offset == 0) {
            hand_over(runner, buffer_span(&results), at.file);
            buffer_clear(&results);
            progress_show(&runner->progress, at.file);
        }
    }
    buffer_free(&results);
    checker_destroy(checker);
    cases_destroy(cases);
}

bool run_checks(const struct run *run, struct error *error)
{
    struct runner runner = {.run = run, .progress = progress_start("files", run->files->count)};
    bool ok = true;
    if (run->is_in_process) {
        guard_forbid_exit();
        run_here(&runner);
        guard_blame(NULL);
    } else {
        ok = run_in_workers(&runner, error);
    }
    progress_erase(&runner.progress);
    return ok && (runner.is_cancelled || runner.files_done == run->files->count ||
                  FAIL(error, "a worker lost the result of %s",
                       file_list_path(run->files, runner.files_done)));
}

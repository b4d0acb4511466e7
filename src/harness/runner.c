/* The files are cut into batches. Each is checked in a worker process, and in as many more as its
 * faults take.
 *
 * A plugin runs inside the worker, so one transcript can spoil the next. A failure therefore counts
 * only as the first case of a process: any other makes the worker stop, and is played again. */
#include "harness/runner.h"

#include "harness/update.h"
#include "util/guard.h"
#include "util/pool.h"
#include "util/text.h"

/* The batches do not depend on the number of workers, so neither can any result. */
#define FEWEST_BATCHES 32
#define LARGEST_BATCH 1024
#define OUTBOX_SIZE (32 * KIB)

struct runner {
    const struct replay_plan *plan;
    size_t batch_size;
    struct progress progress;
    size_t files_done;
    bool is_cancelled;
    struct buffer held; /* With no workers, the packed results of the file in hand. */
};

/* Shared with the parent. */
struct batch_notes {
    struct check_progress progress;
    bool is_used; /* This process has played a case before the one in hand. */

    /* Results wait here, where a crash does not lose them: a write for each would double the cost
     * of a small transcript. */
    size_t outbox_length;
    char outbox[OUTBOX_SIZE];
};

struct sender {
    const struct replay_plan *plan;
    struct worker *worker;
    struct batch_notes *notes;
    struct buffer packed;
};

static size_t batch_start(const struct runner *runner, size_t batch)
{
    const size_t start = batch * runner->batch_size;
    return start < runner->plan->files->count ? start : runner->plan->files->count;
}

static struct check_plan check_plan_of(const struct runner *runner, result_taker *take,
                                       void *context)
{
    const struct replay_plan *plan = runner->plan;
    return (struct check_plan){
        .settings = plan->settings,
        .files = plan->files,
        .end = plan->files->count,
        .subject = plan->subject,
        .take = take,
        .context = context,
    };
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
    const struct replay_plan *plan = runner->plan;
    struct error error;
    struct buffer failure = {0};
    if (has_edit && !update_file(plan->files, runner->files_done, results, &error)) {
        add_visible(&failure, span_of(error.message));
    }
    for (struct result result; !runner->is_cancelled && result_unpack(&results, &result);) {
        if (result.verdict == VERDICT_UPDATED && failure.length > 0) {
            result.verdict = VERDICT_WRONG_OUTPUT;
            result.earned = 0;
            result.texts[RESULT_MESSAGE] = result.texts[RESULT_CAUSE] = buffer_span(&failure);
            result.texts[RESULT_WARNINGS] = span_of("");
        }
        runner->is_cancelled = !plan->take(plan->context, &result);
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

/* A pool's notes start as zeros. */
static struct batch_notes *begin_notes(const struct runner *runner, size_t batch,
                                       struct batch_notes *notes)
{
    if (notes->progress.position.file < batch_start(runner, batch)) {
        notes->progress.position.file = batch_start(runner, batch);
    }
    return notes;
}

static void post(struct worker *worker, struct batch_notes *notes, struct span packed)
{
    if (packed.length > OUTBOX_SIZE - notes->outbox_length) {
        worker_send(worker, (struct span){notes->outbox, notes->outbox_length});
        notes->outbox_length = 0;
    }
    if (packed.length > OUTBOX_SIZE) {
        worker_send(worker, packed);
    } else {
        memcpy(notes->outbox + notes->outbox_length, packed.bytes, packed.length);
        notes->outbox_length += packed.length;
    }
}

static bool blames_subject(enum verdict verdict)
{
    return verdict != VERDICT_PASSED && verdict != VERDICT_CUT_SHORT && verdict != VERDICT_UNUSABLE;
}

static bool send_result(void *context, const struct result *result)
{
    struct sender *sender = context;
    if (sender->notes->is_used && blames_subject(result->verdict)) {
        return false;
    }
    buffer_clear(&sender->packed);
    result_pack(&sender->packed, result);
    post(sender->worker, sender->notes, buffer_span(&sender->packed));
    sender->notes->is_used |= !sender->plan->subject->is_isolated;
    return true;
}

static void run_batch(void *context, size_t batch, struct worker *worker)
{
    const struct runner *runner = context;
    struct sender sender = {
        runner->plan, worker, begin_notes(runner, batch, worker_notes(worker)), {0}};
    struct check_plan plan = check_plan_of(runner, send_result, &sender);
    plan.end = batch_start(runner, batch + 1);
    plan.worker = worker;
    check_cases(&plan, &sender.notes->progress);
    buffer_free(&sender.packed);
}

static bool batch_goes_on(void *context, const struct pool_result *attempt)
{
    const struct runner *runner = context;
    const size_t end = batch_start(runner, attempt->task + 1);
    struct batch_notes *notes = begin_notes(runner, attempt->task, attempt->notes);
    struct check_progress *progress = &notes->progress;
    if (notes->outbox_length <= OUTBOX_SIZE) {
        buffer_add(attempt->sent, (struct span){notes->outbox, notes->outbox_length});
    }
    const bool has_died = attempt->end.fate != WORKER_RETURNED;
    if (has_died && !notes->is_used && progress->position.file < end) {
        const struct check_plan plan = check_plan_of(runner, pack_result, attempt->sent);
        check_fail_in_hand(&plan, progress, attempt->end);
    }
    notes->outbox_length = 0;
    notes->is_used = false;
    *progress = (struct check_progress){.position = progress->position};
    return progress->position.file < end;
}

static bool deliver_batch(void *context, const struct pool_result *result)
{
    return hand_over(context, buffer_span(result->sent), batch_start(context, result->task + 1));
}

static bool run_in_workers(struct runner *runner, struct error *error)
{
    const size_t count = runner->plan->files->count;
    const size_t even_share = count / FEWEST_BATCHES + 1;
    runner->batch_size = even_share < LARGEST_BATCH ? even_share : LARGEST_BATCH;
    const struct pool_plan tasks = {
        .task_count = (count + runner->batch_size - 1) / runner->batch_size,
        .jobs = runner->plan->jobs,
        .notes_size = sizeof(struct batch_notes),
        .context = runner,
        .run = run_batch,
        .goes_on = batch_goes_on,
        .deliver = deliver_batch,
        .progress = &runner->progress,
        .units_per_task = runner->batch_size,
    };
    return pool_run(&tasks, error);
}

/* A file's results are held back until the next file's begin, since its edits are written as one.
 */
static bool hold_result(void *context, const struct result *result)
{
    struct runner *runner = context;
    if (result->file > runner->files_done) {
        hand_over(runner, buffer_span(&runner->held), result->file);
        buffer_clear(&runner->held);
        progress_show(&runner->progress, result->file);
    }
    result_pack(&runner->held, result);
    return !runner->is_cancelled;
}

static void run_here(struct runner *runner)
{
    const struct check_plan all = check_plan_of(runner, hold_result, runner);
    check_cases(&all, &(struct check_progress){0});
    hand_over(runner, buffer_span(&runner->held), all.end);
    buffer_free(&runner->held);
}

bool runner_replay(const struct replay_plan *plan, struct error *error)
{
    struct runner runner = {.plan = plan, .progress = progress_start("files", plan->files->count)};
    bool ok = true;
    if (plan->is_in_process) {
        guard_forbid_exit();
        run_here(&runner);
        guard_blame(NULL);
    } else {
        ok = run_in_workers(&runner, error);
    }
    progress_erase(&runner.progress);
    return ok && (runner.is_cancelled || runner.files_done == plan->files->count ||
                  FAIL(error, "a worker lost the result of %s",
                       file_list_path(plan->files, runner.files_done)));
}

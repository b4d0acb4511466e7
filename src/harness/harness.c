#include "harness/harness.h"

#include "harness/judge.h"
#include "host/random.h"
#include "program/program.h"
#include "util/guard.h"

#include <unistd.h>

/* The batches do not depend on the number of workers, so neither can any result. */
#define FEWEST_BATCHES 32
#define LARGEST_BATCH 1024
#define OUTBOX_SIZE (32 * KIB)

/* The loop over the cases. */

static void run_subject(const struct check_plan *plan, const struct test_case *test_case,
                        struct play *play, struct check_progress *progress)
{
    /* A plugin can hang even as it is loaded. A program keeps its own time. */
    struct subject *subject = plan->subject;
    set_deadline(progress, plan->settings->timeout);
    if (subject->choose_game) {
        subject->choose_game(subject, case_game(test_case, plan->settings));
    }
    if (subject->is_isolated) {
        set_deadline(progress, 0);
    }
    play_run(play, subject, test_case, plan->settings, progress);
}

static const struct result *check_play(const struct check_plan *plan, struct judge *judge,
                                       const struct test_case *test_case, struct play *play,
                                       struct check_progress *progress)
{
    const struct transcript *transcript = test_case->transcript;
    progress->is_varied = case_continues(test_case) || transcript->plays > 1;
    progress->is_judging = false;
    progress->seed = transcript->seed;
    if (plan->get_play) {
        plan->get_play(plan->context, test_case, play, progress);
    } else {
        run_subject(plan, test_case, play, progress);
    }
    begin_matching(progress, test_case, play, plan->settings);
    const struct result *result = judge_play(judge, test_case, play);
    if (transcript->pattern_count + transcript->ban_count > 0) {
        set_deadline(progress, 0);
    }
    return transcript->check.length > 0 ? judge_ask_checker(judge, play) : result;
}

/* The first play has the transcript's own seed, so any failure comes again if its seed is written
 * there. The others are far apart, since some generators start alike from close seeds. The first
 * failure is the result, but one that earns nothing goes before one that earns loose credit. */
static bool check_plays(const struct check_plan *plan, struct judge *judge,
                        struct test_case test_case, struct play *play,
                        struct check_progress *progress)
{
    struct transcript transcript = *test_case.transcript;
    struct random seeds = {transcript.seed};
    struct play_series series = {0};
    test_case.transcript = &transcript;
    test_case.series = &series;
    SCOPED(buffer) packed = {0};
    struct result worst = {.verdict = VERDICT_PASSED};
    while (series.earlier.count < transcript.plays && worst.verdict <= VERDICT_NEARLY) {
        const struct result *result = check_play(plan, judge, &test_case, play, progress);
        if (series.earlier.count == 0 || result->verdict > worst.verdict) {
            buffer_clear(&packed);
            result_pack(&packed, result);
            result_unpack(&(struct span){packed.bytes, packed.length}, &worst);
        }
        words_add(&series.earlier, play_text(play, PLAY_NOTES));
        transcript.seed = 1 + random_below(&seeds, INT32_MAX - 1);
    }
    program_stop(series.next_checker);
    words_free(&series.earlier);
    return plan->take(plan->context, &worst);
}

void check_cases(const struct check_plan *plan, struct check_progress *progress)
{
    SCOPED(cases) cases = {.files = plan->files, .settings = plan->settings};
    SCOPED(judge) judge = {.settings = plan->settings};
    SCOPED(play) play = {0};
    while (progress->position.file < plan->end) {
        const struct test_case *test_case = cases_load(&cases, progress->position);
        progress->is_loaded = true;
        progress->worker = plan->worker;
        bool goes_on = false;
        if (test_case->problem) {
            goes_on = plan->take(plan->context, judge_play(&judge, test_case, NULL));
        } else if (test_case->transcript->plays > 1) {
            goes_on = check_plays(plan, &judge, *test_case, &play, progress);
        } else {
            goes_on =
                plan->take(plan->context, check_play(plan, &judge, test_case, &play, progress));
        }
        if (!goes_on) {
            return;
        }
        *progress = (struct check_progress){.position = test_case->next};
    }
}

/* When a worker dies. */

/* The result for the case that a worker died in. Moves the progress past that case. It is read
 * again to be named, unless it was reading it that killed the worker. */
static const struct result *explain_death(struct explanation *out, const struct check_plan *plan,
                                          struct check_progress *progress, struct worker_end end)
{
    const size_t file = progress->position.file;
    const struct test_case unread = {
        .path = file_list_path(plan->files, file), .position.file = file, .next.file = file + 1};
    SCOPED(cases) cases = {.files = plan->files, .settings = plan->settings};
    const struct test_case *test_case =
        progress->is_loaded ? cases_load(&cases, progress->position) : &unread;
    const struct transcript *transcript = test_case->transcript;
    const char *noun = !transcript     ? "worker that read this file"
                       : plan->subject ? plan->subject->noun
                                       : "worker";
    struct error cause;
    enum verdict verdict = describe_death(&cause, noun, end, plan->settings);
    if (!transcript) {
        add_visible(&out->place, span_of(test_case->path));
        buffer_add_text(&out->place, ": ");
    } else if (progress->is_judging && verdict == VERDICT_TIMED_OUT) {
        add_file_and_line(&out->place, test_case->path, transcript->line);
        set_error(&cause, "matching the output took more than %g s; simplify this test's patterns",
                  plan->settings->match_timeout);
        verdict = VERDICT_UNUSABLE;
    } else if (progress->turn < transcript->turn_count) {
        explain_turn(out, test_case, progress->turn, first_line_of(transcript, progress->turn));
    } else {
        add_file_and_line(&out->place, test_case->path, transcript->ending_line);
    }
    buffer_add_text(&out->cause, cause.message);
    *progress = (struct check_progress){.position = test_case->next};
    return explanation_result(out, test_case, verdict);
}

void check_describe_death(struct error *cause, const struct file_list *files,
                          const struct check_settings *settings, struct check_progress *progress,
                          struct worker_end end)
{
    if (progress->is_judging) {
        SCOPED(explanation) why = {0};
        const struct check_plan plan = {.settings = settings, .files = files};
        const struct result *result = explain_death(&why, &plan, progress, end);
        set_error(cause, "%.*s", SPAN_WHOLE(result->texts[RESULT_MESSAGE]));
    } else {
        worker_describe_end(end, cause);
        set_error(cause, "the worker %s", cause->message);
    }
}

/* Writing the edits of --update. */

/* It is not, if a recording went on after the replay had read the file. */
static bool is_between_transcripts(struct span rest)
{
    struct reader reader = reader_of(rest);
    SCOPED(transcript) next = {0};
    struct error unused;
    return !reader_has_more(&reader) || reader_next(&reader, &next, &unused);
}

static bool apply_edits(struct buffer *out, struct span old, size_t file, struct span results,
                        struct error *error)
{
    size_t copied = 0;
    for (struct result result; result_unpack(&results, &result) && result.file == file;) {
        if (result.verdict != VERDICT_UPDATED) {
            continue;
        }
        const size_t offset = result.edit_offset;
        if (offset < copied || offset > old.length ||
            !span_starts_with(span_from(old, offset), result.texts[RESULT_OLD_BYTES])) {
            return FAIL(error, CHANGED_MESSAGE);
        }
        buffer_add(out, span_slice(old, copied, offset));
        buffer_add(out, result.texts[RESULT_NEW_BYTES]);
        copied = offset + result.texts[RESULT_OLD_BYTES].length;
    }
    if (!is_between_transcripts(span_from(old, copied))) {
        return FAIL(error, CHANGED_MESSAGE);
    }
    buffer_add(out, span_from(old, copied));
    return out->length <= TRANSCRIPT_SIZE_LIMIT || FAIL(error, "it would grow past the limit of %s",
                                                        format_size(TRANSCRIPT_SIZE_LIMIT).text);
}

/* The packed `results` start with the file's. It is replaced whole, or left as it is. It is locked
 * before it is read, so that no turn can be recorded in between. */
static bool update_file(const struct file_list *files, size_t file, struct span results,
                        struct error *error)
{
    struct pair_files pair;
    const bool is_pair = file_list_pair(files, file, &pair);
    const char *path = is_pair ? pair.output : file_list_path(files, file);
    const bool is_new = is_pair && access(path, F_OK) != 0;
    struct output_file *output = output_file_open(path, OUTPUT_REGULAR, error);
    if (!output) {
        return FAIL(error, "%s: not updated: %s", path, error->message);
    }
    SCOPED(contents) old = {.bytes = span_of("")};
    SCOPED(buffer) fresh = {0};
    const bool is_read = is_new || contents_load(&old, path, TRANSCRIPT_SIZE_LIMIT, error);
    const bool is_edited = is_read && apply_edits(&fresh, old.bytes, file, results, error);
    if (is_edited) {
        output_file_write(output, buffer_span(&fresh));
    }
    const bool is_closed = output_file_close(output, is_edited, error);
    return (is_edited && is_closed) || FAIL(error, "%s: not updated: %s", path, error->message);
}

/* Replaying side by side. The files are cut into batches. Each is checked in a worker process, and
 * in as many more as its faults take.
 *
 * A plugin runs inside the worker, so one transcript can spoil the next. A failure therefore counts
 * only as the first case of a process: any other makes the worker stop, and is played again. */

struct runner {
    const struct check_plan *plan;
    size_t batch_size;
    struct progress progress;
    size_t files_done;
    bool is_cancelled;
    struct worker *worker; /* In a worker's own copy. */
    struct buffer packed;  /* There, one result; with no workers, those of the current file. */
};

/* Shared with the parent. */
struct batch_notes {
    struct check_progress progress;
    bool is_used; /* This process has played a case before the current one. */

    /* Results wait here, where a crash does not lose them: a write for each would double the cost
     * of a small transcript. */
    size_t outbox_length;
    char outbox[OUTBOX_SIZE];
};

static size_t batch_start(const struct runner *runner, size_t batch)
{
    return MIN(batch * runner->batch_size, runner->plan->files->count);
}

/* The packed `results` are all of those before the file `end`. False if the run is to end: by
 * request, or because a file has no result. */
static bool hand_over(struct runner *runner, struct span results, size_t end)
{
    const struct check_plan *plan = runner->plan;
    size_t edited = SIZE_MAX;
    SCOPED(buffer) failure = {0}; /* Of that file's edits. */
    progress_erase(&runner->progress);
    struct result result;
    for (struct span rest = results; result_unpack(&rest, &result); results = rest) {
        if (runner->is_cancelled || result.file > runner->files_done || result.file >= end) {
            return false;
        }
        runner->files_done = result.file + 1;
        if (result.verdict == VERDICT_UPDATED && result.file != edited) {
            struct error error;
            edited = result.file;
            buffer_clear(&failure);
            if (!update_file(plan->files, edited, results, &error)) {
                add_visible(&failure, span_of(error.message));
            }
        }
        if (result.verdict == VERDICT_UPDATED && failure.length > 0) {
            result.verdict = VERDICT_WRONG_OUTPUT;
            result.earned = 0;
            result.texts[RESULT_MESSAGE] = result.texts[RESULT_CAUSE] = buffer_span(&failure);
            result.texts[RESULT_WARNINGS] = span_of("");
        }
        wordings_charge(plan->settings->wordings, &result, NULL);
        runner->is_cancelled = !plan->take(plan->context, &result);
    }
    return !runner->is_cancelled && runner->files_done == end;
}

/* A pool's notes start as zeros. */
static struct check_progress *progress_in(struct batch_notes *notes, size_t first_file)
{
    notes->progress.position.file = MAX(notes->progress.position.file, first_file);
    return &notes->progress;
}

static bool send_result(void *context, const struct result *result)
{
    struct runner *runner = context;
    struct batch_notes *notes = worker_notes(runner->worker);
    const enum verdict verdict = result->verdict;
    if (notes->is_used && verdict != VERDICT_PASSED && verdict != VERDICT_CUT_SHORT &&
        verdict != VERDICT_UNUSABLE) {
        return false;
    }
    buffer_clear(&runner->packed);
    result_pack(&runner->packed, result);
    const struct span packed = buffer_span(&runner->packed);
    if (packed.length > OUTBOX_SIZE - notes->outbox_length) {
        worker_send(runner->worker, (struct span){notes->outbox, notes->outbox_length});
        notes->outbox_length = 0;
    }
    if (packed.length > OUTBOX_SIZE) {
        worker_send(runner->worker, packed);
    } else {
        memcpy(notes->outbox + notes->outbox_length, packed.bytes, packed.length);
        notes->outbox_length += packed.length;
    }
    notes->is_used |= !runner->plan->subject->is_isolated;
    return true;
}

static void run_batch(void *context, size_t batch, struct worker *worker)
{
    struct runner *runner = context;
    struct check_plan plan = *runner->plan;
    plan.take = send_result;
    plan.context = runner;
    plan.end = batch_start(runner, batch + 1);
    plan.worker = runner->worker = worker;
    check_cases(&plan, progress_in(worker_notes(worker), batch_start(runner, batch)));
    buffer_free(&runner->packed);
}

static bool batch_goes_on(void *context, const struct pool_result *attempt)
{
    const struct runner *runner = context;
    const size_t end = batch_start(runner, attempt->task + 1);
    struct batch_notes *notes = attempt->notes;
    struct check_progress *progress = progress_in(notes, batch_start(runner, attempt->task));
    if (notes->outbox_length <= OUTBOX_SIZE) {
        buffer_add(attempt->sent, (struct span){notes->outbox, notes->outbox_length});
    }
    struct death death = {0};
    if (attempt->end.fate != WORKER_RETURNED && !notes->is_used && progress->position.file < end) {
        if (progress->is_varied && !progress->is_judging && !progress->death.is_known) {
            death = (struct death){true, progress->seed, progress->turn, attempt->end};
        } else {
            SCOPED(explanation) why = {0};
            result_pack(attempt->sent, explain_death(&why, runner->plan, progress, attempt->end));
        }
    }
    notes->outbox_length = 0;
    notes->is_used = false;
    *progress = (struct check_progress){.position = progress->position, .death = death};
    return progress->position.file < end;
}

static bool deliver_batch(void *context, const struct pool_result *result)
{
    return hand_over(context, buffer_span(result->sent), batch_start(context, result->task + 1));
}

/* A file's results wait until the next file's begin, since its edits are written as one. */
static bool hold_result(void *context, const struct result *result)
{
    struct runner *runner = context;
    if (result->file > runner->files_done) {
        hand_over(runner, buffer_span(&runner->packed), result->file);
        buffer_clear(&runner->packed);
        progress_show(&runner->progress, result->file);
    }
    result_pack(&runner->packed, result);
    return !runner->is_cancelled;
}

static void run_here(struct runner *runner)
{
    struct check_plan all = *runner->plan;
    all.take = hold_result;
    all.context = runner;
    guard_forbid_exit();
    check_cases(&all, &(struct check_progress){0});
    hand_over(runner, buffer_span(&runner->packed), all.end);
    guard_blame(NULL);
    buffer_free(&runner->packed);
}

bool replay_files(const struct check_plan *plan, unsigned jobs, struct error *error)
{
    const size_t count = plan->files->count;
    struct runner runner = {.plan = plan,
                            .batch_size = MIN(count / FEWEST_BATCHES + 1, LARGEST_BATCH),
                            .progress = progress_start("files", count)};
    const struct pool_plan batches = {
        .task_count = (count + runner.batch_size - 1) / runner.batch_size,
        .jobs = jobs,
        .notes_size = sizeof(struct batch_notes),
        .context = &runner,
        .run = run_batch,
        .goes_on = batch_goes_on,
        .deliver = deliver_batch,
        .progress = &runner.progress,
        .units_per_task = runner.batch_size,
    };
    if (jobs == 0) {
        run_here(&runner);
    } else if (!pool_run(&batches, error)) {
        return false;
    }
    progress_erase(&runner.progress);
    return runner.is_cancelled || runner.files_done >= count ||
           FAIL(error, "a worker lost the result of %s",
                file_list_path(plan->files, runner.files_done));
}

/* One play apart. */

struct lone_play {
    struct check_plan plan;
    const struct test_case *test_case;
    struct play *play;
};

static void run_lone_play(void *context, size_t task, struct worker *worker)
{
    (void)task;
    const struct lone_play *lone = context;
    struct check_progress *progress = worker_notes(worker);
    SCOPED(buffer) packed = {0};
    progress->worker = worker;
    run_subject(&lone->plan, lone->test_case, lone->play, progress);
    play_pack(&packed, lone->play);
    worker_send(worker, buffer_span(&packed));
}

static bool lone_play_goes_on(void *context, const struct pool_result *attempt)
{
    const uint64_t seed = ((const struct lone_play *)context)->test_case->transcript->seed;
    struct check_progress *progress = attempt->notes;
    const bool is_new = attempt->end.fate != WORKER_RETURNED && !progress->death.is_known;
    progress->death = (struct death){true, seed, progress->turn, attempt->end};
    return is_new;
}

static bool take_lone_play(void *context, const struct pool_result *result)
{
    const struct lone_play *lone = context;
    if (!play_unpack(buffer_span(result->sent), lone->play)) {
        play_make_unusable(lone->play, "the game crashed or hung, each time in another turn");
    }
    return true;
}

void play_apart(struct play *play, struct subject *subject, const struct test_case *test_case,
                const struct check_settings *settings)
{
    struct lone_play lone = {{.settings = settings, .subject = subject}, test_case, play};
    const struct pool_plan plan = {.task_count = 1,
                                   .jobs = 1,
                                   .notes_size = sizeof(struct check_progress),
                                   .context = &lone,
                                   .run = run_lone_play,
                                   .goes_on = lone_play_goes_on,
                                   .deliver = take_lone_play};
    struct error error;
    if (subject->program) {
        play_run(play, subject, test_case, settings, NULL);
    } else if (!pool_run(&plan, &error)) {
        play_make_unusable(play, error.message);
    }
}

#include "harness/batch.h"

#include "util/text.h"

#define OUTBOX_SIZE (32 * KIB)
/* An isolated subject keeps the time itself; the worker's deadline is then only a last resort. */
#define GRACE_SECONDS 5

/* Shared with the parent. */
struct notes {
    struct position position; /* Of the case in hand; its file counts from the batch's first. */
    bool is_used;             /* This process has played a case before that one. */
    struct trail trail;

    /* Results wait here, where a crash does not lose them: a write for each would double the cost
     * of a small transcript. */
    size_t outbox_length;
    char outbox[OUTBOX_SIZE];
};

size_t batch_notes_size(void)
{
    return sizeof(struct notes);
}

static struct position position_of(const struct batch *batch, const struct notes *notes)
{
    struct position position = notes->position;
    position.file += batch->first;
    return position;
}

static void advance(const struct batch *batch, struct notes *notes)
{
    if (notes->trail.has_case) {
        notes->position = notes->trail.next;
        notes->position.file -= batch->first;
    } else {
        notes->position = (struct position){.file = notes->position.file + 1};
    }
    notes->trail.has_case = false;
}

static void post(struct worker *worker, struct notes *notes, struct span packed)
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

static double deadline_of(const struct batch *batch)
{
    const double timeout = batch->settings->timeout;
    return timeout > 0 && batch->subject->is_isolated ? timeout + GRACE_SECONDS : timeout;
}

static bool blames_subject(enum verdict verdict)
{
    return verdict != VERDICT_PASSED && verdict != VERDICT_CUT_SHORT && verdict != VERDICT_UNUSABLE;
}

void batch_run(const struct batch *batch, struct worker *worker)
{
    struct notes *notes = worker_notes(worker);
    struct cases *cases = cases_create(batch->files, batch->settings->updates);
    struct checker *checker = checker_create(batch->settings, batch->subject, &notes->trail);
    struct buffer packed = {0};
    while (position_of(batch, notes).file < batch->end) {
        const struct test_case *test_case = cases_load(cases, position_of(batch, notes));
        worker_set_deadline(worker, deadline_of(batch));
        const struct result *result = checker_run(checker, test_case);
        worker_set_deadline(worker, 0);
        if (notes->is_used && blames_subject(result->verdict)) {
            break;
        }
        buffer_clear(&packed);
        result_pack(&packed, result);
        post(worker, notes, buffer_span(&packed));
        advance(batch, notes);
        notes->is_used = !batch->subject->is_isolated;
    }
    buffer_free(&packed);
    checker_destroy(checker);
    cases_destroy(cases);
}

static void describe_death(struct buffer *message, const struct batch *batch,
                           const struct trail *trail, const char *path, struct worker_end end)
{
    struct error how;
    worker_describe_end(end, &how);
    if (!trail->has_case) {
        add_visible(message, span_of(path));
        buffer_print(message, ": the worker that read this file %s", how.message);
        return;
    }
    trail_add_place(message, trail, path, trail->line);
    buffer_print(message, "the %s %s", batch->subject->noun, how.message);
    if (end.fate == WORKER_TIMED_OUT) {
        buffer_print(message, " after %g s (--timeout)", batch->settings->timeout);
    }
}

static void add_death(const struct batch *batch, const struct notes *notes,
                      const struct pool_result *stint)
{
    const struct trail unread = {.points = 1};
    const struct trail *trail = notes->trail.has_case ? &notes->trail : &unread;
    const size_t file = position_of(batch, notes).file;
    const char *path = file_list_path(batch->files, file);
    struct buffer name = {0};
    struct buffer message = {0};
    trail_add_name(&name, trail, path);
    describe_death(&message, batch, trail, path, stint->end);
    const struct result result = {
        .file = file,
        .verdict = stint->end.fate == WORKER_TIMED_OUT ? VERDICT_TIMED_OUT : VERDICT_CRASHED,
        .points = trail->points,
        .texts = {buffer_span(&name), buffer_span(&message)},
    };
    result_pack(stint->sent, &result);
    buffer_free(&message);
    buffer_free(&name);
}

bool batch_goes_on(const struct batch *batch, const struct pool_result *stint)
{
    struct notes *notes = stint->notes;
    if (notes->outbox_length <= OUTBOX_SIZE) {
        buffer_add(stint->sent, (struct span){notes->outbox, notes->outbox_length});
    }
    notes->outbox_length = 0;
    const bool has_died = stint->end.fate != WORKER_RETURNED;
    if (has_died && !notes->is_used && position_of(batch, notes).file < batch->end) {
        add_death(batch, notes, stint);
        advance(batch, notes);
    }
    notes->is_used = false;
    notes->trail.has_case = false;
    return position_of(batch, notes).file < batch->end;
}

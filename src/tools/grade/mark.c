#include "tools/grade/mark.h"

#include "harness/harness.h"
#include "harness/wordings.h"
#include "tools/grade/build.h"
#include "tools/grade/cache.h"
#include "util/file.h"
#include "util/hash.h"

#define BUILD_KEY 0
#define CACHE_FILE_LIMIT GIB
#define SMALLEST_MARK 1e-9

/* A play in the shared folder depends on those before it. So their keys form a chain, and either
 * all of them are recalled or none is. */
enum shared_plays {
    SHARED_NONE_YET,
    SHARED_RECALLED,
    SHARED_RUN,
    SHARED_BROKEN /* One is missing after others were recalled: the tests must start again. */
};

struct marking {
    const struct assignment *assignment;
    const struct submission *submission;
    struct build build;                  /* It is made only once a play is not in the cache. */
    struct buffer build_result, results; /* Packed. */
    enum verdict build_verdict;
    bool passes_all;

    char *cache_path;    /* NULL if nothing is kept. */
    struct span old;     /* The records of that file. */
    struct buffer fresh; /* Those that this run has used, which will take their place. */
    enum shared_plays shared;
    uint64_t chain;
    struct buffer text;
};

static void marking_free(struct marking *marking)
{
    build_free(&marking->build);
    buffer_free(&marking->build_result);
    buffer_free(&marking->results);
    free(marking->cache_path);
    buffer_free(&marking->fresh);
    buffer_free(&marking->text);
}

/* The submission's file in the cache holds records, and then a checksum. It is replaced whole, so a
 * run may be killed. */

/* Its bytes follow it. */
struct record_head {
    uint64_t key, length;
};

static uint64_t checksum_of(const char *path, struct span records)
{
    return hash_text(hash_text(HASH_START, span_of(file_name_of(path))), records);
}

/* They point into `file`. One that is missing or damaged has none. */
static struct span load_records(struct contents *file, const char *path)
{
    struct error unused;
    uint64_t checksum = 0;
    if (!path || !contents_load(file, path, CACHE_FILE_LIMIT, &unused) ||
        file->bytes.length < sizeof checksum) {
        return span_of("");
    }
    const struct span records = span_slice(file->bytes, 0, file->bytes.length - sizeof checksum);
    memcpy(&checksum, records.bytes + records.length, sizeof checksum);
    return checksum == checksum_of(path, records) ? records : span_of("");
}

/* Empty if there is none. */
static struct span find_record(struct span records, uint64_t key)
{
    for (struct record_head head; records.length >= sizeof head;) {
        memcpy(&head, records.bytes, sizeof head);
        records = span_from(records, sizeof head);
        const size_t length = MIN(head.length, records.length);
        if (head.key == key) {
            return span_slice(records, 0, length);
        }
        records = span_from(records, length);
    }
    return span_of("");
}

static void add_record(struct buffer *records, uint64_t key, struct span bytes)
{
    const struct record_head head = {key, bytes.length};
    buffer_add(records, (struct span){(const char *)&head, sizeof head});
    buffer_add(records, bytes);
}

static void save_records(struct marking *marking)
{
    add_record(&marking->fresh, BUILD_KEY, buffer_span(&marking->build_result));
    if (span_equals(buffer_span(&marking->fresh), marking->old)) {
        return;
    }
    const uint64_t checksum = checksum_of(marking->cache_path, buffer_span(&marking->fresh));
    buffer_add(&marking->fresh, (struct span){(const char *)&checksum, sizeof checksum});
    struct error error;
    if (!replace_file(marking->cache_path, buffer_span(&marking->fresh), &error)) {
        complain("warning: cannot write %s: %s", marking->cache_path, error.message);
    }
}

/* The build and the plays, each from the cache if it is there. */

static void build_now(struct marking *marking)
{
    buffer_clear(&marking->build_result);
    marking->build_verdict =
        build_submission(&marking->build, marking->submission, &marking->build_result);
}

static uint64_t key_of(struct marking *marking, const struct test_case *test_case)
{
    buffer_clear(&marking->text);
    play_add_key(&marking->text, test_case, &marking->assignment->settings->check);
    if (!case_shares_folder(test_case)) {
        return hash_text(HASH_START, buffer_span(&marking->text));
    }
    marking->chain = hash_text(marking->chain, buffer_span(&marking->text));
    return marking->chain;
}

static bool recall(struct marking *marking, const struct test_case *test_case, uint64_t key,
                   struct play *play)
{
    const bool is_shared = case_shares_folder(test_case);
    const bool is_recalled = !(is_shared && marking->shared == SHARED_RUN) &&
                             play_unpack(find_record(marking->old, key), play) &&
                             play_serves(play, test_case, &marking->assignment->settings->check);
    if (is_shared) {
        marking->shared = is_recalled                          ? SHARED_RECALLED
                          : marking->shared == SHARED_RECALLED ? SHARED_BROKEN
                                                               : SHARED_RUN;
    }
    return is_recalled;
}

static bool can_go_on(const struct marking *marking)
{
    return marking->shared != SHARED_BROKEN && marking->build_verdict == VERDICT_PASSED;
}

static void get_play(void *context, const struct test_case *test_case, struct play *play,
                     struct check_progress *progress)
{
    struct marking *marking = context;
    const uint64_t key = key_of(marking, test_case);
    if (!recall(marking, test_case, key, play)) {
        if (can_go_on(marking) && !marking->build.subject) {
            build_now(marking);
        }
        if (can_go_on(marking)) {
            build_play(&marking->build, test_case, &marking->assignment->settings->check, play,
                       progress);
        } else {
            play_make_unusable(play, "it was not run");
        }
    }
    if (marking->cache_path &&
        !(play->end.kind == REPLY_FAULT && play->end.fault == VERDICT_UNUSABLE)) {
        buffer_clear(&marking->text);
        play_pack(&marking->text, play);
        add_record(&marking->fresh, key, buffer_span(&marking->text));
    }
}

static bool keep_result(void *context, const struct result *result)
{
    struct marking *marking = context;
    result_pack(&marking->results, result);
    marking->passes_all &= result->verdict == VERDICT_PASSED;
    return can_go_on(marking);
}

static void check_all(struct marking *marking, struct worker *worker, enum shared_plays shared)
{
    const struct assignment *assignment = marking->assignment;
    const struct check_plan plan = {
        .settings = &assignment->settings->check,
        .files = assignment->rubric.files,
        .end = assignment->rubric.files->count,
        .worker = worker,
        .get_play = get_play,
        .take = keep_result,
        .context = marking,
    };
    struct check_progress own;
    struct check_progress *progress = worker ? worker_notes(worker) : &own;
    *progress = (struct check_progress){0};
    marking->passes_all = true;
    marking->shared = shared;
    marking->chain = hash_number(HASH_START, 1);
    buffer_clear(&marking->results);
    buffer_clear(&marking->fresh);
    check_cases(&plan, progress);
}

void mark_submission(const struct assignment *assignment, const struct submission *submission,
                     struct worker *worker, struct buffer *packed)
{
    SCOPED(marking) marking = {assignment, submission, .build.assignment = assignment};
    if (assignment->settings->check.wordings) {
        wordings_begin_submission(assignment->settings->check.wordings, submission->name);
    }
    SCOPED(contents) file = {0};
    marking.cache_path = cache_path(assignment, submission);
    marking.old = load_records(&file, marking.cache_path);
    struct span kept = find_record(marking.old, BUILD_KEY);
    struct result result;
    buffer_set(&marking.build_result, kept);
    if (result_unpack(&kept, &result)) {
        marking.build_verdict = result.verdict;
    } else {
        build_now(&marking);
    }
    if (marking.build_verdict == VERDICT_PASSED) {
        check_all(&marking, worker, SHARED_NONE_YET);
    }
    if (marking.shared == SHARED_BROKEN) {
        check_all(&marking, worker, SHARED_RUN);
    }
    if (assignment->explore && marking.passes_all) {
        /* One whose plays all came from the cache is built now, which cannot change its mark. */
        if (!marking.build.subject) {
            build_submission(&marking.build, submission, &marking.text);
        }
        build_keep(&marking.build, submission);
    }
    if (marking.cache_path && marking.build_verdict != VERDICT_UNUSABLE) {
        save_records(&marking);
    }
    buffer_add(packed, buffer_span(&marking.build_result));
    buffer_add(packed, buffer_span(&marking.results));
}

/* The mark, read back from the packed results. */

static bool unpack_result(struct span *packed, struct result *result, struct error *error)
{
    if (!result_unpack(packed, result)) {
        return FAIL(error, "its results were lost");
    }
    return (result->verdict != VERDICT_UNUSABLE && result->verdict != VERDICT_CUT_SHORT) ||
           FAIL(error, "%.*s", SPAN_WHOLE(result->texts[RESULT_MESSAGE]));
}

static enum walk_step look_for_random(void *uses_random, const struct folder_entry *entry,
                                      struct error *error)
{
    static const char *const signs[] = {"andom",  "srand",  "rand48",
                                        " rand(", "rand::", "math/rand"};
    (void)error;
    bool *is_found = uses_random;
    const bool may_be_source =
        S_ISREG(entry->status->st_mode) && (size_t)entry->status->st_size <= MIB;
    for (size_t i = 0; may_be_source && !*is_found && i < COUNT_OF(signs); i++) {
        *is_found = file_contains(entry->path, span_of(signs[i]));
    }
    return WALK_ON;
}

/* Counts the wordings that the submission has, and deducts what they cost. */
static void apply_wordings(struct mark *mark, const struct assignment *assignment)
{
    struct wordings *wordings = assignment->settings->check.wordings;
    bool uses_random = false;
    struct error unused; /* It costs no more than a hint. */
    if (mark->passes < mark->count) {
        submission_walk(mark->submission, &assignment->own_folders, look_for_random, &uses_random,
                        &unused);
    }
    wordings_begin_submission(wordings, mark->submission->name);
    /* The hidden tests pay last, so that a wording is shown if any other test has it. */
    for (size_t i = 0; i < mark->count; i++) {
        wordings_count(wordings, &mark->results[i], uses_random);
        if (!mark->results[i].is_hidden) {
            wordings_charge(wordings, &mark->results[i], &mark->deductions);
        }
    }
    for (size_t i = 0; i < mark->count; i++) {
        wordings_charge(wordings, &mark->results[i], &mark->deductions);
        mark->deducted += mark->results[i].deducted;
    }
    /* In binary, 0.1 + 0.2 less 0.3 is not quite 0. */
    mark->points =
        mark->points - mark->deducted > SMALLEST_MARK ? mark->points - mark->deducted : 0;
}

bool mark_read(struct mark *mark, const struct assignment *assignment,
               const struct submission *submission, struct span packed, struct error *error)
{
    const struct rubric *rubric = &assignment->rubric;
    *mark = (struct mark){submission, span_of(submission->shown), .count = rubric->count};
    mark->results = allocate(mark->count, sizeof *mark->results);
    if (!unpack_result(&packed, &mark->build, error)) {
        return false;
    }
    for (size_t i = 0; i < mark->count; i++) {
        struct result *result = &mark->results[i];
        /* A failed build stands for each test, but its notes are given only once. */
        *result = mark->build;
        result->texts[RESULT_WARNINGS] = span_of("");
        if (mark_was_built(mark) && !unpack_result(&packed, result, error)) {
            return false;
        }
        result->texts[RESULT_NAME] = span_of(rubric->items[i].name);
        result->points = rubric->items[i].points;
        mark->passes += result->verdict == VERDICT_PASSED;
        mark->points += result->earned;
    }
    if (assignment->settings->check.wordings) {
        apply_wordings(mark, assignment);
    }
    return true;
}

void mark_free(struct mark *mark)
{
    free(mark->results);
    buffer_free(&mark->deductions);
}

void mark_add_summary(struct buffer *out, const struct mark *mark)
{
    if (mark->passes == mark->count || !mark_was_built(mark)) {
        buffer_add_text(out, verdict_name(mark->build.verdict));
    }
    size_t counts[VERDICT_UNUSABLE + 1] = {0};
    for (size_t i = 0; mark_was_built(mark) && i < mark->count; i++) {
        counts[mark->results[i].verdict]++;
    }
    const char *separator = "";
    for (size_t verdict = VERDICT_PASSED + 1; verdict < COUNT_OF(counts); verdict++) {
        if (counts[verdict] > 0) {
            buffer_print(out, "%s%zu %s", separator, counts[verdict],
                         verdict_name((enum verdict)verdict));
            separator = ", ";
        }
    }
    if (mark->deducted > 0) {
        buffer_print(out, "; " POINTS " deducted", mark->deducted);
    }
}

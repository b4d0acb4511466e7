#include "tools/grade/marking.h"

#include "harness/check.h"
#include "tools/grade/cache.h"
#include "tools/grade/cache_key.h"
#include "tools/grade/working_copy.h"
#include "util/hash.h"

#define BUILD_KEY 0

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
    struct cache_entry cache;
    struct working_copy *copy;    /* NULL until a play is not in the cache. */
    struct buffer build, results; /* Packed. */

    enum shared_plays shared;
    uint64_t chain;
    struct buffer text;
};

static enum verdict build_verdict(const struct marking *marking)
{
    struct span packed = buffer_span(&marking->build);
    struct result result;
    return result_unpack(&packed, &result) ? result.verdict : VERDICT_UNUSABLE;
}

static bool build(struct marking *marking)
{
    buffer_clear(&marking->build);
    marking->copy = working_copy_build(marking->assignment, marking->submission, &marking->build);
    return marking->copy != NULL;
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
    struct span packed;
    const bool is_recalled = !(is_shared && marking->shared == SHARED_RUN) &&
                             cache_recall(&marking->cache, key, &packed) &&
                             play_unpack(packed, play) &&
                             play_serves(play, test_case, &marking->assignment->settings->check);
    if (is_shared) {
        marking->shared = is_recalled                          ? SHARED_RECALLED
                          : marking->shared == SHARED_RECALLED ? SHARED_BROKEN
                                                               : SHARED_RUN;
    }
    return is_recalled;
}

static void get_play(void *context, const struct test_case *test_case, struct play *play)
{
    struct marking *marking = context;
    const uint64_t key = key_of(marking, test_case);
    if (!recall(marking, test_case, key, play)) {
        if (marking->shared != SHARED_BROKEN && (marking->copy || build(marking))) {
            working_copy_play(marking->copy, test_case, play);
        } else {
            play_make_unusable(play, "it was not run");
        }
    }
    if (marking->cache.path &&
        !(play->end.kind == REPLY_FAULT && play->end.fault == VERDICT_UNUSABLE)) {
        buffer_clear(&marking->text);
        play_pack(&marking->text, play);
        cache_keep(&marking->cache, key, buffer_span(&marking->text));
    }
}

static bool take_result(void *context, const struct result *result)
{
    struct marking *marking = context;
    result_pack(&marking->results, result);
    return marking->shared != SHARED_BROKEN && build_verdict(marking) == VERDICT_PASSED;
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
        .take = take_result,
        .context = marking,
    };
    struct check_progress own;
    struct check_progress *progress = worker ? worker_notes(worker) : &own;
    *progress = (struct check_progress){0};
    marking->shared = shared;
    marking->chain = hash_number(HASH_START, 1);
    buffer_clear(&marking->results);
    buffer_clear(&marking->cache.fresh);
    check_cases(&plan, progress);
}

void mark_submission(const struct assignment *assignment, const struct submission *submission,
                     struct worker *worker, struct buffer *packed)
{
    struct marking marking = {.assignment = assignment, .submission = submission};
    uint64_t key = 0;
    if (assignment->settings->cache && cache_key_of_submission(assignment, submission, &key)) {
        cache_open(&marking.cache, assignment->settings->cache, key);
    }
    struct span kept;
    if (cache_recall(&marking.cache, BUILD_KEY, &kept)) {
        buffer_set(&marking.build, kept);
    } else {
        build(&marking);
    }
    if (build_verdict(&marking) == VERDICT_PASSED) {
        check_all(&marking, worker, SHARED_NONE_YET);
    }
    if (marking.shared == SHARED_BROKEN) {
        check_all(&marking, worker, SHARED_RUN);
    }
    working_copy_destroy(marking.copy);

    struct error error;
    cache_keep(&marking.cache, BUILD_KEY, buffer_span(&marking.build));
    if (build_verdict(&marking) != VERDICT_UNUSABLE && !cache_save(&marking.cache, &error)) {
        complain("warning: %s", error.message);
    }
    buffer_add(packed, buffer_span(&marking.build));
    buffer_add(packed, buffer_span(&marking.results));
    cache_free(&marking.cache);
    buffer_free(&marking.build);
    buffer_free(&marking.results);
    buffer_free(&marking.text);
}

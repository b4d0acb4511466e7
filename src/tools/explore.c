#include "tools/explore.h"

#include "harness/explain.h"
#include "harness/harness.h"
#include "harness/judge.h"
#include "harness/wordings.h"
#include "play/game.h"
#include "program/program.h"
#include "tools/inputs.h"
#include "tools/vary.h"
#include "transcript/reader.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/guard.h"
#include "util/pool.h"
#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The batches do not depend on the number of workers, so neither can any finding. */
#define BATCH_SIZE 32
/* Made-up input often sends a program into a loop. These bound what that costs. */
#define MOST_OUTPUT (256 * KIB)
#define TIMEOUTS_AT_ONE_PROMPT 2
#define SHRINK_ATTEMPTS 300

#define FEWEST_FOR_MOST 3
#define OTHERS_NAMED 3
#define LONGEST_FILE_NAME 50
#define NO_PROGRAM SIZE_MAX

/* A variation, or a shrunk copy of one, and all that is known of it. Its results are packed. */
struct candidate {
    const struct variation *variation;

    /* The reference's, with the title as its name, the input as its repeat, and the transcript's
     * body as its new bytes. The verdict is VERDICT_UPDATED, or says how the reference failed. */
    struct buffer expected;
    uint64_t prompt;
    size_t changed_turn;

    bool *fails; /* For each program. */
    size_t fail_count;
    struct buffer failure; /* The first program's. */
    size_t turns;          /* Up to that failure, or the reference's. */
    bool is_mixed;         /* The programs fail in different turns, and so for different reasons. */
    size_t next_program;   /* It has been shrunk for those before this. */
};

static const struct finding_kind {
    const char *prefix; /* Of the file's name. */
    const char *heading;
} kinds[] = {
    {"", NULL},
    {"most-", "Most of the class fails these, so the handout probably leaves them open"},
    {"reference-", "The reference itself crashes or hangs on these"},
};

struct candidates {
    struct candidate *items;
    size_t count, capacity;
};

struct explore {
    const struct explore_settings *settings;
    struct check_settings for_reference, for_programs;
    struct subject *reference;
    struct original *originals;
    size_t original_count;

    struct explored programs;
    size_t program_count;
    struct variation *variations;
    struct candidates varied, shrunk;
    size_t tried; /* The variations that the reference has played. */
    struct finding *findings;
    size_t finding_count;
    bool has_failed;
};

static volatile sig_atomic_t stop_signal;

static struct result result_in(const struct buffer *packed)
{
    struct span rest = buffer_span(packed);
    struct result result = {.verdict = VERDICT_UNUSABLE};
    for (size_t i = 0; i < RESULT_TEXT_COUNT; i++) {
        result.texts[i] = span_of("");
    }
    result_unpack(&rest, &result);
    return result;
}

static bool is_fault(enum verdict verdict)
{
    return verdict == VERDICT_CRASHED || verdict == VERDICT_TIMED_OUT ||
           verdict == VERDICT_TOO_MUCH_OUTPUT;
}

/* The start: the reference, and the tests to vary. */

/* Of more files than tries, an even share is taken. */
static bool read_originals(struct explore *explore, const struct file_list *files,
                           struct error *error)
{
    const struct explore_settings *settings = explore->settings;
    const size_t stride = files->count / (settings->tries + 1) + 1;
    char folder[PATH_MAX];
    char path[PATH_MAX];
    const bool is_there = realpath(settings->folder, folder) != NULL;
    SCOPED(cases) cases = {.files = files, .settings = &explore->for_reference};
    explore->originals = allocate(settings->tries, sizeof *explore->originals);
    bool ok = true;
    for (struct position at = {0}; ok && at.file < files->count;) {
        const struct test_case *test_case = cases_load(&cases, at);
        const struct transcript *transcript = test_case->problem ? NULL : test_case->transcript;
        const bool is_wanted = at.file % stride == 0 && explore->original_count < settings->tries;
        if (is_there && realpath(test_case->path, path) && path_lies_in(path, folder)) {
            ok = FAIL(error, "--explore: %s holds the test %s; keep findings apart from the tests",
                      settings->folder, test_case->path);
        } else if (transcript && !settings->reference && transcript->game.length == 0) {
            ok = FAIL(error, "--explore needs --reference=COMMAND, since %s names no game",
                      test_case->path);
        } else if (transcript && transcript->check.length == 0 && is_wanted &&
                   !original_read(&explore->originals[explore->original_count++], test_case)) {
            ok = FAIL(error, "--explore: no transcript can hold the input of %s", test_case->path);
        }
        at = test_case->next;
    }
    return ok;
}

static bool take_reference_result(void *context, const struct result *result)
{
    const struct span message = result->texts[RESULT_MESSAGE];
    if (result->verdict != VERDICT_PASSED) {
        return FAIL((struct error *)context,
                    "the reference must pass every test, and does not: %.*s", (int)message.length,
                    message.bytes);
    }
    return true;
}

static bool try_reference(struct explore *explore, const struct file_list *files,
                          const struct words *plugin_folders, struct error *error)
{
    const struct explore_settings *settings = explore->settings;
    const struct exec_settings exec = {settings->reference, settings->is_unpinned,
                                       .is_for_recording = true};
    const bool is_game = !exec.command || span_ends_with(span_of(exec.command), ".so");
    explore->for_reference.game = is_game ? exec.command : NULL;
    explore->reference =
        is_game ? game_subject_create(plugin_folders) : exec_subject_create(&exec, error);
    if (!explore->reference) {
        return FAIL(error, "--reference: %s", error->message);
    }
    const struct check_plan plan = {.settings = &explore->for_reference,
                                    .files = files,
                                    .end = files->count,
                                    .subject = explore->reference,
                                    .take = take_reference_result,
                                    .context = error};
    error->message[0] = '\0';
    return replay_files(&plan, settings->jobs, error) && error->message[0] == '\0';
}

static bool play_originals(struct explore *explore, struct error *error)
{
    if (explore->original_count == 0) {
        return FAIL(error, "--explore has no test to vary; those with a checker are left out");
    }
    for (size_t i = 0; i < explore->original_count; i++) {
        struct original *original = &explore->originals[i];
        const struct test_case test_case = {.path = "", .transcript = &original->transcript};
        play_apart(&original->play, explore->reference, &test_case, &explore->for_reference);
        const struct span unsure = play_text(&original->play, PLAY_UNSURE);
        if (unsure.length > 0) {
            return FAIL(error, "--reference: %.*s", (int)unsure.length, unsure.bytes);
        }
    }
    return true;
}

struct explore *explore_create(const struct explore_settings *settings,
                               const struct check_settings *check, const struct file_list *files,
                               const struct words *plugin_folders, struct error *error)
{
    struct explore *explore = allocate(1, sizeof *explore);
    explore->settings = settings;
    explore->for_programs = *check;
    explore->for_programs.loose_credit = 0;
    explore->for_programs.lists_differences = explore->for_programs.plays_on = false;
    explore->for_reference = explore->for_programs;
    explore->for_reference.plays_on = true;
    bool ok = read_originals(explore, files, error) &&
              try_reference(explore, files, plugin_folders, error) &&
              play_originals(explore, error);
    if (ok &&
        (!folder_make(settings->folder, ACCESSPERMS) || access(settings->folder, W_OK) != 0)) {
        ok = FAIL(error, "--explore: cannot write in %s: %s", settings->folder, strerror(errno));
    }
    if (!ok) {
        explore_finish(explore);
        return NULL;
    }
    if (check->max_output > MOST_OUTPUT) {
        explore->for_reference.max_output = explore->for_programs.max_output = MOST_OUTPUT;
    }
    return explore;
}

/* In a worker. */

/* Comes before each packed result that a worker sends. */
struct label {
    size_t candidate, program;
    uint64_t prompt;
    size_t changed_turn, turns;
};

/* What a worker plays and judges with. */
struct tester {
    const struct explore *explore;
    struct worker *worker;
    struct judge judge;
    size_t program;
    size_t *timeouts; /* For each kind of prompt. */

    struct buffer text;
    size_t heading_length;
    struct transcript parsed, transcript; /* The second also borrows the test's given files. */
    struct test_case test_case;
    struct play reference_play, play;
};

/* `body` is NULL for the variation's own, as far as `play` has reached. */
static bool load(struct tester *tester, const struct variation *variation, const struct span *body,
                 const struct play *play)
{
    buffer_clear(&tester->text);
    variation_add_heading(&tester->text, variation, NULL);
    tester->heading_length = tester->text.length;
    if (body) {
        buffer_add(&tester->text, *body);
    } else {
        variation_add_body(&tester->text, variation, play);
    }
    struct reader reader = reader_of(buffer_span(&tester->text));
    struct error unused;
    const bool ok = reader_next(&reader, &tester->parsed, &unused);
    tester->transcript = tester->parsed;
    tester->transcript.given = variation->test->given;
    tester->test_case = (struct test_case){.path = "",
                                           .expected_path = "",
                                           .transcript = &tester->transcript,
                                           .file = buffer_span(&tester->text)};
    return ok;
}

static struct result judge_in_time(struct tester *tester, const struct play *play, bool updates)
{
    worker_set_deadline(tester->worker, tester->explore->for_programs.match_timeout);
    const struct result *result = updates ? judge_update(&tester->judge, &tester->test_case, play)
                                          : judge_play(&tester->judge, &tester->test_case, play);
    worker_set_deadline(tester->worker, 0);
    return *result;
}

/* Sets `packed` as a candidate's `expected`, and returns its verdict. */
static enum verdict ask_reference(struct tester *tester, const struct variation *variation,
                                  struct buffer *packed)
{
    struct play *play = &tester->reference_play;
    buffer_clear(packed);
    if (!load(tester, variation, NULL, NULL)) {
        return VERDICT_UNUSABLE;
    }
    play_apart(play, tester->explore->reference, &tester->test_case,
               &tester->explore->for_reference);
    if (play->end.kind == REPLY_EXITED && play->end.status != 0 &&
        holds_traceback(play_part(play, play->turn_count - 1), true)) {
        play->end = (struct play_end){REPLY_FAULT, .fault = VERDICT_CRASHED};
        buffer_add_text(&play->texts[PLAY_CAUSE], "the program ended with a traceback");
    }
    if (play->is_whole || !load(tester, variation, NULL, play)) {
        return VERDICT_UNUSABLE;
    }
    struct result result = judge_in_time(tester, play, true);
    SCOPED(buffer) title = {0};
    SCOPED(buffer) input = {0};
    variation_add_title(&title, variation, play);
    variation_add_input(&input, variation, play);
    result.texts[RESULT_NAME] = buffer_span(&title);
    result.texts[RESULT_REPEAT] = buffer_span(&input);
    result.texts[RESULT_NEW_BYTES] = span_from(
        result.verdict == VERDICT_UPDATED ? result.texts[RESULT_NEW_BYTES] : tester->test_case.file,
        tester->heading_length);
    result.texts[RESULT_OLD_BYTES] = span_of("");
    result_pack(packed, &result);
    return result.verdict;
}

/* The result is valid until the tester is next used. */
static struct result ask_program(struct tester *tester, const struct variation *variation,
                                 const struct buffer *expected)
{
    const struct explore *explore = tester->explore;
    const struct explored *programs = &explore->programs;
    const struct result reference = result_in(expected);
    if (reference.verdict != VERDICT_UPDATED ||
        !load(tester, variation, &reference.texts[RESULT_NEW_BYTES], NULL)) {
        return (struct result){.verdict = VERDICT_PASSED};
    }
    if (programs->subject) {
        play_apart(&tester->play, programs->subject, &tester->test_case, &explore->for_programs);
    } else {
        programs->play(programs->context, tester->program, &tester->test_case,
                       &explore->for_programs, &tester->play);
    }
    return judge_in_time(tester, &tester->play, false);
}

static void send_labelled(const struct tester *tester, struct label label,
                          const struct buffer *packed)
{
    worker_send(tester->worker, (struct span){(const char *)&label, sizeof label});
    worker_send(tester->worker, buffer_span(packed));
}

static struct label label_of(const struct tester *tester, size_t index,
                             const struct variation *variation)
{
    const struct play *play = &tester->reference_play;
    const size_t turn = variation_changed_turn(variation, play);
    const uint64_t prompt = turn > 0 ? prompt_kind(variation, play, turn) : variation->prompt;
    return (struct label){index, NO_PROGRAM, prompt, turn, play->turn_count};
}

/* The three kinds of work that are done on a candidate. */

static void find_expected(struct tester *tester, const struct candidate *candidate, size_t index)
{
    const struct variation *variation = candidate->variation;
    size_t *timeouts = &tester->timeouts[variation->prompt];
    SCOPED(buffer) packed = {0};
    if (*timeouts < TIMEOUTS_AT_ONE_PROMPT) {
        *timeouts += ask_reference(tester, variation, &packed) == VERDICT_TIMED_OUT;
    }
    if (packed.length > 0) {
        send_labelled(tester, label_of(tester, index, variation), &packed);
    }
}

static void find_failure(struct tester *tester, const struct candidate *candidate, size_t index)
{
    struct result result = ask_program(tester, candidate->variation, &candidate->expected);
    result.texts[RESULT_REPEAT] = span_of(""); /* It holds the given files, which may be large. */
    tester->timeouts[candidate->variation->prompt] += result.verdict == VERDICT_TIMED_OUT;
    if (result.verdict != VERDICT_PASSED) {
        SCOPED(buffer) packed = {0};
        result_pack(&packed, &result);
        const size_t turns = result.turn > 0 ? result.turn : tester->transcript.turn_count;
        send_labelled(tester, (struct label){index, tester->program, .turns = turns}, &packed);
    }
}

static void find_failure_soon(struct tester *tester, const struct candidate *candidate,
                              size_t index)
{
    if (tester->timeouts[candidate->variation->prompt] < TIMEOUTS_AT_ONE_PROMPT) {
        find_failure(tester, candidate, index);
    }
}

struct shrinking {
    struct tester *tester;
    struct variation best;
    struct buffer expected, attempt;
    struct label label;
    size_t attempts;

    /* The failure. With turns gone, a line may come to answer another prompt, and show something
     * else there; that must not pass for the same. */
    uint64_t prompt;
    size_t turns;
};

static size_t try_without(void *context, size_t first, size_t end)
{
    struct shrinking *shrinking = context;
    struct tester *tester = shrinking->tester;
    SCOPED(variation) tried = variation_without(&shrinking->best, first, end);
    bool fails = false;
    size_t turns = 0;
    if (shrinking->attempts++ < SHRINK_ATTEMPTS) {
        fails = is_fault(ask_reference(tester, &tried, &shrinking->attempt));
        turns = tester->reference_play.turn_count;
        if (tester->program != NO_PROGRAM) {
            const struct result result = ask_program(tester, &tried, &shrinking->attempt);
            fails = result.verdict != VERDICT_PASSED && result.verdict != VERDICT_UNUSABLE;
            turns = result.turn > 0 && result.turn < turns ? result.turn : turns;
        }
    }
    const uint64_t prompt = fails ? prompt_kind(&tried, &tester->reference_play, turns - 1) : 0;
    if (fails && (shrinking->turns == 0 || prompt == shrinking->prompt)) {
        const struct variation longer = shrinking->best;
        shrinking->best = tried;
        tried = longer;
        shrinking->prompt = prompt;
        shrinking->turns = turns;
        shrinking->label = label_of(tester, shrinking->label.candidate, &shrinking->best);
        buffer_set(&shrinking->expected, buffer_span(&shrinking->attempt));
    }
    return shrinking->best.count - shrinking->best.argument_count;
}

/* Sends nothing if the failure does not come again. */
static void find_shorter(struct tester *tester, const struct candidate *candidate, size_t index)
{
    struct shrinking shrinking = {tester, variation_without(candidate->variation, 0, 0),
                                  .label.candidate = index};
    size_t count = try_without(&shrinking, 0, 0);
    if (shrinking.turns > 0) {
        if (shrinking.turns <= count) {
            count = try_without(&shrinking, shrinking.turns - 1, count);
        }
        shrink_play(count, try_without, &shrinking);
        send_labelled(tester, shrinking.label, &shrinking.expected);
    }
    buffer_free(&shrinking.attempt);
    buffer_free(&shrinking.expected);
    variation_free(&shrinking.best);
}

/* Sharing the work out. */

struct stage {
    struct explore *explore;
    void (*work)(struct tester *tester, const struct candidate *candidate, size_t index);
    struct candidate *candidates;
    size_t count, batch_size;
    bool is_for_each_program; /* Otherwise each is for its `next_program`. */
    const char *unit;         /* For the progress. */
};

static size_t batch_count(const struct stage *stage)
{
    return (stage->count + stage->batch_size - 1) / stage->batch_size;
}

static void run_batch(void *context, size_t task, struct worker *worker)
{
    const struct stage *stage = context;
    const struct explore *explore = stage->explore;
    const size_t first = task % batch_count(stage) * stage->batch_size;
    struct tester tester = {
        .explore = explore,
        .worker = worker,
        .judge.settings = &explore->for_programs,
        .program = stage->is_for_each_program ? task / batch_count(stage)
                                              : stage->candidates[first].next_program,
        .timeouts = allocate(explore->settings->tries + 1, sizeof *tester.timeouts),
    };
    if (explore->for_programs.wordings && explore->programs.names && tester.program != NO_PROGRAM) {
        wordings_begin_submission(explore->for_programs.wordings,
                                  explore->programs.names->items[tester.program]);
    }
    for (size_t i = first; i < first + stage->batch_size && i < stage->count; i++) {
        stage->work(&tester, &stage->candidates[i], i);
    }
    if (explore->programs.close) {
        explore->programs.close(explore->programs.context);
    }
    play_free(&tester.play);
    play_free(&tester.reference_play);
    transcript_free(&tester.parsed);
    buffer_free(&tester.text);
    free(tester.timeouts);
    judge_free(&tester.judge);
}

static void take_result(const struct stage *stage, struct label label, const struct result *result)
{
    struct candidate *candidate = &stage->candidates[label.candidate];
    if (label.program == NO_PROGRAM) {
        result_pack(&candidate->expected, result);
        candidate->prompt = label.prompt;
        candidate->changed_turn = label.changed_turn;
        candidate->turns = label.turns;
    } else if (result->verdict == VERDICT_UNUSABLE) {
        const struct span cause = result->texts[RESULT_CAUSE];
        if (!stage->explore->has_failed) {
            complain("a variation could not be played: %.*s", (int)cause.length, cause.bytes);
        }
        stage->explore->has_failed = true;
    } else {
        candidate->fails[label.program] = true;
        if (candidate->fail_count++ == 0) {
            result_pack(&candidate->failure, result);
            candidate->turns = label.turns;
        }
        candidate->is_mixed |= label.turns != candidate->turns;
    }
}

static bool take_batch(void *context, const struct pool_result *batch)
{
    const struct stage *stage = context;
    struct label label;
    struct result result;
    for (struct span rest = buffer_span(batch->sent); rest.length > sizeof label;) {
        memcpy(&label, rest.bytes, sizeof label);
        rest = span_from(rest, sizeof label);
        if (!result_unpack(&rest, &result)) {
            break;
        }
        take_result(stage, label, &result);
    }
    if (batch->end.fate != WORKER_RETURNED) {
        struct error how;
        worker_describe_end(batch->end, &how);
        complain("some variations were not tried, since a worker %s", how.message);
        stage->explore->has_failed = true;
    }
    return true;
}

static void run_stage(struct stage stage)
{
    struct explore *explore = stage.explore;
    const size_t programs = stage.is_for_each_program ? explore->program_count : 1;
    if (stop_signal || stage.count == 0) {
        return;
    }
    /* A submission is set up anew for each batch, so a class has one for each. */
    stage.batch_size = programs > 1 ? stage.count : stage.batch_size;
    struct progress progress = progress_start(stage.unit, programs * stage.count);
    const struct pool_plan plan = {.task_count = programs * batch_count(&stage),
                                   .jobs = explore->settings->jobs,
                                   .context = &stage,
                                   .run = run_batch,
                                   .deliver = take_batch,
                                   .progress = &progress,
                                   .units_per_task = stage.batch_size,
                                   .outlives_signal = true};
    struct error error;
    if (!pool_run(&plan, &error)) {
        complain("%s", error.message);
        explore->has_failed = true;
    }
}

/* The search. */

static struct candidate *add_candidate(const struct explore *explore, struct candidates *list,
                                       const struct variation *variation)
{
    list->items = grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count] = (struct candidate){
        .variation = variation, .fails = allocate(explore->program_count + 1, sizeof(bool))};
    return &list->items[list->count++];
}

static bool shows_fault(const struct candidate *candidate)
{
    return candidate->fail_count > 0 || is_fault(result_in(&candidate->expected).verdict);
}

static bool is_same_finding(const struct explore *explore, const struct candidate *a,
                            const struct candidate *b)
{
    return a->prompt == b->prompt && memcmp(a->fails, b->fails, explore->program_count) == 0;
}

/* Whether the program fails one of the first `count`, from the same prompt as `like`. */
static bool is_exposed(const struct candidate *items, size_t count, const struct candidate *like,
                       size_t program, bool counts_mixed)
{
    for (const struct candidate *item = items; item < items + count; item++) {
        if (item->fails[program] && item->variation->prompt == like->variation->prompt &&
            (counts_mixed || !item->is_mixed)) {
            return true;
        }
    }
    return false;
}

/* Several faults in one play are no finding if each shows alone in another. */
static bool tells_more(const struct explore *explore, const struct candidates *list,
                       const struct candidate *item)
{
    for (size_t i = 0; item->is_mixed && i < explore->program_count; i++) {
        if (item->fails[i] && !is_exposed(list->items, list->count, item, i, false)) {
            return true;
        }
    }
    return !item->is_mixed;
}

/* The lower, the easier to judge: the failure follows the change closely, since the turns before it
 * can mostly go. One that lost a pattern is stricter than the tests, and often a matter of wording.
 */
static size_t rank_of(const struct candidate *candidate)
{
    const size_t turns = candidate->turns;
    const bool has_lost = result_in(&candidate->expected).texts[RESULT_WARNINGS].length > 0;
    return (turns > candidate->changed_turn ? turns - candidate->changed_turn : turns) +
           (has_lost ? SIZE_MAX / 2 : 0);
}

/* Of those that expose the same at the same prompt, the best. The list is for
 * the caller to free, and ends in NULL. */
static struct candidate **choose_best(const struct explore *explore, const struct candidates *list)
{
    struct candidate **best = allocate(list->count + 1, sizeof(struct candidate *));
    for (struct candidate *item = list->items; item < list->items + list->count; item++) {
        if (!shows_fault(item) || !tells_more(explore, list, item)) {
            continue;
        }
        struct candidate **rival = best;
        while (*rival && !is_same_finding(explore, *rival, item)) {
            rival++;
        }
        *rival = !*rival || rank_of(item) < rank_of(*rival) ? item : *rival;
    }
    return best;
}

/* A variation is shrunk for one program at a time. Another that it exposed may have had another
 * fault, which the shorter one no longer shows; so there is a next round for that. False if no
 * round was needed. */
static bool shrink_round(struct explore *explore, struct candidate **best)
{
    struct candidates *shrunk = &explore->shrunk;
    const size_t first = shrunk->count;
    for (; *best; best++) {
        struct candidate *candidate = *best;
        size_t *next = &candidate->next_program;
        while (*next < explore->program_count &&
               (!candidate->fails[*next] ||
                is_exposed(shrunk->items, first, candidate, *next, true))) {
            ++*next;
        }
        if (*next < explore->program_count) {
            add_candidate(explore, shrunk, candidate->variation)->next_program = (*next)++;
        } else if (first == 0 && candidate->fail_count == 0) {
            add_candidate(explore, shrunk, candidate->variation)->next_program = NO_PROGRAM;
        }
    }
    const size_t count = shrunk->count - first;
    if (count > 0) {
        struct candidate *added = shrunk->items + first;
        run_stage((struct stage){explore, find_shorter, added, count, 1, false, "findings"});
        run_stage((struct stage){explore, find_failure, added, count, BATCH_SIZE, true, "plays"});
    }
    return count > 0;
}

static void search(struct explore *explore)
{
    const size_t tries = explore->settings->tries;
    explore->variations = allocate(tries, sizeof *explore->variations);
    const size_t count =
        vary(explore->variations, tries, explore->originals, explore->original_count);
    for (size_t i = 0; i < count; i++) {
        add_candidate(explore, &explore->varied, &explore->variations[i]);
    }
    struct candidate *varied = explore->varied.items;
    run_stage(
        (struct stage){explore, find_expected, varied, count, BATCH_SIZE, false, "variations"});
    for (size_t i = 0; i < count; i++) {
        explore->tried += result_in(&varied[i].expected).verdict != VERDICT_UNUSABLE;
    }
    run_stage((struct stage){explore, find_failure_soon, varied, count, BATCH_SIZE, true, "plays"});
    struct candidate **best = choose_best(explore, &explore->varied);
    while (!stop_signal && shrink_round(explore, best)) {
    }
    free(best);
}

/* The findings. */

static void add_who_fails(struct buffer *out, const struct explore *explore,
                          const struct candidate *candidate)
{
    const struct words *names = explore->programs.names;
    if (!names || candidate->fail_count == 0) {
        buffer_print(out, "fails: the %s\n", candidate->fail_count == 0 ? "reference" : "program");
        return;
    }
    buffer_print(out, "fails: %zu of %zu", candidate->fail_count, names->count);
    for (size_t i = 0, named = 0; i < names->count; i++) {
        if (candidate->fails[i]) {
            buffer_add_text(out, named++ == 0 ? ": " : ", ");
            add_visible(out, span_of(names->items[i]));
        }
    }
    buffer_add_byte(out, '\n');
}

/* What else the finding stands for. A harmless difference may be standing for a real one. */
static void add_others(struct buffer *out, const struct explore *explore,
                       const struct candidate *candidate, const char *title)
{
    SCOPED(words) titles = {0};
    WORDS_ADD(&titles, title);
    for (size_t i = 0; i < explore->varied.count && titles.count <= OTHERS_NAMED; i++) {
        const struct candidate *other = &explore->varied.items[i];
        if (other->variation->line && shows_fault(other) &&
            is_same_finding(explore, other, candidate)) {
            SCOPED_FREE char *text = copy_span(result_in(&other->expected).texts[RESULT_NAME]);
            if (!words_contain(&titles, text)) {
                buffer_print(out, "%s%s", titles.count == 1 ? "likewise: " : "; ", text);
                WORDS_ADD(&titles, text);
            }
        }
    }
    buffer_add_text(out, titles.count > 1 ? "\n" : "");
}

/* "0-at-guess" for "0 at 'Guess:'". */
static void add_file_name(struct buffer *out, struct span title)
{
    const size_t start = out->length;
    for (size_t i = 0; i < title.length && out->length - start < LONGEST_FILE_NAME; i++) {
        const unsigned char byte = (unsigned char)title.bytes[i];
        const bool follows_word = out->length > start && out->bytes[out->length - 1] != '-';
        if (isalnum(byte)) {
            buffer_add_byte(out, (char)tolower(byte));
        } else if (follows_word) {
            buffer_add_byte(out, '-');
        } else if (byte == '-') {
            buffer_add_text(out, "minus-");
        }
    }
    out->length -= span_ends_with(buffer_span(out), "-");
}

static bool file_holds(const char *path, struct span text)
{
    SCOPED(contents) old = {0};
    struct error unused;
    return contents_load(&old, path, text.length, &unused) && span_equals(old.bytes, text);
}

/* Takes the first name that is free, or whose file holds just this. */
static void write_finding(struct explore *explore, struct finding *finding, const char *prefix,
                          struct span text)
{
    const char *folder = explore->settings->folder;
    SCOPED(buffer) path = {0};
    buffer_print(&path, "%s%s%s", folder, span_ends_with(span_of(folder), "/") ? "" : "/", prefix);
    add_file_name(&path, buffer_span(&finding->title));
    const size_t stem = path.length;
    buffer_add_text(&path, TRANSCRIPT_SUFFIX);
    struct stat status;
    bool is_written = false;
    for (size_t number = 2; !is_written && lstat(buffer_string(&path), &status) == 0; number++) {
        is_written = file_holds(buffer_string(&path), text);
        if (!is_written) {
            path.length = stem;
            buffer_print(&path, "-%zu" TRANSCRIPT_SUFFIX, number);
        }
    }
    struct error error;
    if (!is_written && !replace_file(buffer_string(&path), text, &error)) {
        complain("cannot write %s: %s", buffer_string(&path), error.message);
        explore->has_failed = true;
    }
    add_visible(&finding->path, buffer_span(&path));
}

static void add_finding(struct explore *explore, const struct candidate *candidate,
                        const struct finding_kind *kind, bool is_first)
{
    const struct result expected = result_in(&candidate->expected);
    struct finding *finding = &explore->findings[explore->finding_count++];
    finding->heading = is_first ? kind->heading : NULL;
    finding->failure = candidate->fail_count > 0 ? result_in(&candidate->failure) : expected;
    buffer_add(&finding->title, expected.texts[RESULT_NAME]);
    add_who_fails(&finding->notes, explore, candidate);

    char *opening = format_string("title: %s\n# %s", buffer_string(&finding->title),
                                  buffer_string(&finding->notes));
    struct buffer text = {0};
    variation_add_heading(&text, candidate->variation, opening);
    buffer_add(&text, expected.texts[RESULT_NEW_BYTES]);
    write_finding(explore, finding, kind->prefix, buffer_span(&text));
    buffer_free(&text);
    free(opening);

    if (!explore->programs.names) {
        buffer_clear(&finding->notes);
    }
    add_others(&finding->notes, explore, candidate, buffer_string(&finding->title));
    buffer_add(&finding->notes, expected.texts[RESULT_REPEAT]);
    if (finding->failure.verdict != VERDICT_WRONG_OUTPUT || finding->failure.turn == 0) {
        buffer_add(&finding->notes, finding->failure.texts[RESULT_CAUSE]);
        buffer_add_byte(&finding->notes, '\n');
    }
}

static const struct finding_kind *kind_of(const struct explore *explore,
                                          const struct candidate *candidate)
{
    const bool is_of_most = candidate->fail_count >= FEWEST_FOR_MOST &&
                            2 * candidate->fail_count > explore->program_count;
    return &kinds[candidate->fail_count == 0 ? 2 : is_of_most];
}

static void note_signal(int number)
{
    stop_signal = number;
}

bool explore_run(struct explore *explore, const struct explored *programs)
{
    explore->programs = *programs;
    explore->program_count = programs->subject ? 1 : programs->names->count;
    if (explore->program_count == 0) {
        return true;
    }
    const struct stop_actions before = signals_catch(note_signal);
    search(explore);
    const struct candidates *found = stop_signal ? &explore->varied : &explore->shrunk;
    struct candidate **best = choose_best(explore, found);
    explore->findings = allocate(found->count + 1, sizeof *explore->findings);
    for (const struct finding_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        const size_t first = explore->finding_count;
        for (size_t i = 0; best[i]; i++) {
            if (kind_of(explore, best[i]) == kind) {
                add_finding(explore, best[i], kind, explore->finding_count == first);
            }
        }
    }
    free(best);
    signals_restore(&before);
    return !explore->has_failed;
}

const struct finding *explore_finding(const struct explore *explore, size_t index)
{
    return index < explore->finding_count ? &explore->findings[index] : NULL;
}

void explore_add_totals(struct buffer *out, const struct explore *explore)
{
    const size_t programs = explore->program_count;
    if (programs == 0) {
        buffer_add_text(out, "nothing was explored, since no submission passes every test");
        return;
    }
    buffer_print(out, "%zu finding%s ", explore->finding_count, plural(explore->finding_count));
    if (stop_signal) {
        buffer_add_text(out, "before the search was stopped, not shrunk");
        return;
    }
    buffer_print(out, "from %zu variation%s", explore->tried, plural(explore->tried));
    if (explore->programs.names) {
        buffer_print(out, ", tried on the %zu submission%s with full marks", programs,
                     plural(programs));
    }
}

void explore_print(const struct explore *explore, bool is_on_output, bool is_colored)
{
    SCOPED(buffer) out = {0};
    for (size_t i = 0; i < explore->finding_count; i++) {
        const struct finding *finding = &explore->findings[i];
        if (finding->heading) {
            buffer_print(&out, "\n== %s\n", finding->heading);
        }
        buffer_add_text(&out, is_colored ? "\n\033[1m" : "\n");
        buffer_add(&out, buffer_span(&finding->title));
        buffer_add_text(&out, is_colored ? "\033[m (" : " (");
        buffer_add(&out, buffer_span(&finding->path));
        buffer_add_text(&out, ")\n");
        buffer_add(&out, buffer_span(&finding->notes));
        diff_print(&out, finding->failure.texts[RESULT_DIFF],
                   is_colored ? DIFF_COLORED : DIFF_PLAIN);
        buffer_add(&out, finding->failure.texts[RESULT_DETAIL]);
    }
    buffer_add_text(&out, explore->finding_count > 0 ? "\n" : "");
    explore_add_totals(&out, explore);
    fprintf(is_on_output ? stdout : stderr, "%s\n", buffer_string(&out));
}

static void free_candidates(struct candidates *list)
{
    for (size_t i = 0; i < list->count; i++) {
        buffer_free(&list->items[i].expected);
        buffer_free(&list->items[i].failure);
        free(list->items[i].fails);
    }
    free(list->items);
}

void explore_finish(struct explore *explore)
{
    if (!explore) {
        return;
    }
    for (size_t i = 0; i < explore->finding_count; i++) {
        buffer_free(&explore->findings[i].title);
        buffer_free(&explore->findings[i].path);
        buffer_free(&explore->findings[i].notes);
    }
    for (size_t i = 0; i < explore->varied.count; i++) {
        variation_free(&explore->variations[i]);
    }
    for (size_t i = 0; i < explore->original_count; i++) {
        original_free(&explore->originals[i]);
    }
    if (explore->reference) {
        explore->reference->destroy(explore->reference);
    }
    free_candidates(&explore->varied);
    free_candidates(&explore->shrunk);
    free(explore->findings);
    free(explore->variations);
    free(explore->originals);
    free(explore);
    if (stop_signal) {
        fflush(stdout);
        raise(stop_signal);
    }
}

#include "tools/explore.h"

#include "harness/harness.h"
#include "harness/judge.h"
#include "harness/wordings.h"
#include "play/game.h"
#include "program/program.h"
#include "tools/inputs.h"
#include "tools/vary.h"
#include "util/folder.h"
#include "util/guard.h"

#include <ctype.h>
#include <limits.h>
#include <unistd.h>

/* The batches do not depend on the number of workers, so neither can any finding. */
#define BATCH_SIZE 32
/* Made-up input often sends a program into a loop. These bound what that costs. */
#define MOST_OUTPUT (256 * KIB)
#define TIMEOUTS_AT_ONE_PROMPT 2
#define SHRINK_ATTEMPTS 300

#define FEWEST_FOR_MOST 3
#define SHORT_LINE 20
#define OTHERS_NAMED 3
#define LONGEST_FILE_NAME 50
#define NO_PROGRAM SIZE_MAX

/* A result that owns its texts. A zeroed one is a pass. */
struct kept_result {
    struct result result;
    struct buffer packed;
};

/* A variation, or a shrunk copy of one, and all that is known of it. */
struct candidate {
    const struct variation *variation;

    /* The reference's, with the title as its name, the input as its repeat, and the transcript's
     * body as its new bytes. The verdict is VERDICT_UPDATED, or says how the reference failed. */
    struct kept_result expected;
    uint64_t prompt;
    size_t changed_turn;

    bool *fails; /* For each program. */
    size_t fail_count;
    struct kept_result failure; /* The first program's. */
    size_t turns;               /* Up to that failure, or the reference's. */
    bool is_mixed;       /* The programs fail in different turns, and so for different reasons. */
    size_t next_program; /* It has been shrunk for those before this. */
    struct finding finding;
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
    struct finding **findings;
    size_t finding_count;
    bool has_failed;
};

static volatile sig_atomic_t stop_signal;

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
    for (struct position at = {0}; at.file < files->count; at = cases.current.next) {
        const struct test_case *test_case = cases_load(&cases, at);
        if (is_there && realpath(test_case->path, path) && path_lies_in(path, folder)) {
            return FAIL(error,
                        "--explore: %s holds the test %s; keep findings apart from the tests",
                        settings->folder, test_case->path);
        }
        if (test_case->problem) {
            continue;
        }
        if (!settings->reference && test_case->transcript->game.length == 0) {
            return FAIL(error, "--explore needs --reference=COMMAND, since %s names no game",
                        test_case->path);
        }
        const bool is_wanted = test_case->transcript->check.length == 0 && at.file % stride == 0 &&
                               explore->original_count < settings->tries;
        if (is_wanted &&
            !original_read(&explore->originals[explore->original_count++], test_case)) {
            return FAIL(error, "--explore: no transcript can hold the input of %s",
                        test_case->path);
        }
    }
    return true;
}

static bool take_reference_result(void *error, const struct result *result)
{
    return result->verdict == VERDICT_PASSED ||
           FAIL(error, "the reference must pass every test, and does not: %.*s",
                SPAN_WHOLE(result->texts[RESULT_MESSAGE]));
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
    if (!replay_files(&plan, settings->jobs, error) || error->message[0] != '\0') {
        return false;
    }
    if (explore->original_count == 0) {
        return FAIL(error, "--explore has no test to vary; those with a checker are left out");
    }
    for (size_t i = 0; i < explore->original_count; i++) {
        struct original *original = &explore->originals[i];
        const struct test_case test_case = {.path = "", .transcript = &original->transcript};
        play_apart(&original->play, explore->reference, &test_case, &explore->for_reference);
        const struct span unsure = play_text(&original->play, PLAY_UNSURE);
        if (unsure.length > 0) {
            return FAIL(error, "--reference: %.*s", SPAN_WHOLE(unsure));
        }
    }
    return true;
}

static bool prepare(struct explore *explore, const struct file_list *files,
                    const struct words *plugin_folders, struct error *error)
{
    const char *folder = explore->settings->folder;
    if (!read_originals(explore, files, error) ||
        !try_reference(explore, files, plugin_folders, error)) {
        return false;
    }
    if (!folder_make(folder, ACCESSPERMS) || access(folder, W_OK) != 0) {
        return FAIL_SYSTEM(error, "--explore: cannot write in %s", folder);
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
    if (!prepare(explore, files, plugin_folders, error)) {
        explore_finish(explore);
        return NULL;
    }
    explore->for_programs.max_output = MIN(check->max_output, MOST_OUTPUT);
    explore->for_reference.max_output = explore->for_programs.max_output;
    return explore;
}

/* In a worker. */

/* Comes before each packed result that a worker sends. */
struct label {
    struct candidate *candidate; /* A worker is a fork, so it has the same addresses. */
    size_t program;              /* NO_PROGRAM for the reference. */
    size_t turns, changed_turn;
    uint64_t prompt;
};

/* What a worker plays and judges with. It ends with the process. */
struct tester {
    const struct explore *explore;
    struct worker *worker;
    struct judge judge;
    size_t program;
    unsigned timeouts[MOST_TRIES + 1]; /* For each kind of prompt. */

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

/* The result of each of these two is valid until the tester is next used. */
static struct result ask_reference(struct tester *tester, const struct variation *variation)
{
    struct play *play = &tester->reference_play;
    if (!load(tester, variation, NULL, NULL)) {
        return (struct result){.verdict = VERDICT_UNUSABLE};
    }
    play_apart(play, tester->explore->reference, &tester->test_case,
               &tester->explore->for_reference);
    if (play->end.kind == REPLY_EXITED && play->end.status != 0 &&
        holds_traceback(play_part(play, play->turn_count - 1), true)) {
        play->end = (struct play_end){REPLY_FAULT, .fault = VERDICT_CRASHED};
        buffer_add_text(&play->texts[PLAY_CAUSE], "the program ended with a traceback");
    }
    if (play->is_whole || !load(tester, variation, NULL, play)) {
        return (struct result){.verdict = VERDICT_UNUSABLE};
    }
    struct result result = judge_in_time(tester, play, true);
    result.texts[RESULT_NEW_BYTES] = span_from(
        result.verdict == VERDICT_UPDATED ? result.texts[RESULT_NEW_BYTES] : tester->test_case.file,
        tester->heading_length);
    result.texts[RESULT_OLD_BYTES] = span_of("");
    return result;
}

static struct result ask_program(struct tester *tester, const struct variation *variation,
                                 const struct result *expected)
{
    const struct explore *explore = tester->explore;
    const struct explored *programs = &explore->programs;
    if (expected->verdict != VERDICT_UPDATED ||
        !load(tester, variation, &expected->texts[RESULT_NEW_BYTES], NULL)) {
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

static void send_result(struct tester *tester, struct label label, const struct result *result)
{
    SCOPED(buffer) packed = {0};
    buffer_add(&packed, (struct span){(const char *)&label, sizeof label});
    result_pack(&packed, result);
    worker_send(tester->worker, buffer_span(&packed));
    tester->timeouts[label.candidate->variation->prompt] += result->verdict == VERDICT_TIMED_OUT;
}

/* `variation` is the candidate's own, or a shrunk copy. */
static void send_expected(struct tester *tester, struct candidate *candidate,
                          const struct variation *variation)
{
    const struct play *play = &tester->reference_play;
    struct result result = ask_reference(tester, variation);
    if (result.verdict == VERDICT_UNUSABLE) {
        return;
    }
    SCOPED(buffer) title = {0};
    SCOPED(buffer) input = {0};
    variation_add_title(&title, variation, play);
    variation_add_input(&input, variation, play);
    result.texts[RESULT_NAME] = buffer_span(&title);
    result.texts[RESULT_REPEAT] = buffer_span(&input);
    const size_t turn = variation_changed_turn(variation, play);
    const uint64_t prompt = turn > 0 ? prompt_kind(variation, play, turn) : variation->prompt;
    send_result(tester, (struct label){candidate, NO_PROGRAM, play->turn_count, turn, prompt},
                &result);
}

/* The three kinds of work that are done on a candidate. */

static void find_expected(struct tester *tester, struct candidate *candidate)
{
    send_expected(tester, candidate, candidate->variation);
}

struct shrinking {
    struct tester *tester;
    struct variation best;
    size_t attempts;

    /* The failure. With turns gone, a line may come to answer another prompt, and show something
     * else there; that must not pass for the same. */
    uint64_t prompt;
    size_t turns;
};

/* Keeps the variation without these turns if it fails, and at the same prompt as before. */
static void try_shorter(struct shrinking *shrinking, size_t first, size_t end)
{
    struct tester *tester = shrinking->tester;
    SCOPED(variation) tried = variation_without(&shrinking->best, first, end);
    struct result result = ask_reference(tester, &tried);
    bool fails = is_fault(result.verdict);
    size_t turns = tester->reference_play.turn_count;
    if (tester->program != NO_PROGRAM) {
        result = ask_program(tester, &tried, &result);
        fails = result.verdict != VERDICT_PASSED && result.verdict != VERDICT_UNUSABLE;
        turns = result.turn > 0 ? MIN(result.turn, turns) : turns;
    }
    const uint64_t prompt = fails ? prompt_kind(&tried, &tester->reference_play, turns - 1) : 0;
    if (fails && (shrinking->turns == 0 || prompt == shrinking->prompt)) {
        const struct variation longer = shrinking->best;
        shrinking->best = tried;
        tried = longer;
        shrinking->prompt = prompt;
        shrinking->turns = turns;
    }
}

static size_t try_without(void *context, size_t first, size_t end)
{
    struct shrinking *shrinking = context;
    if (shrinking->attempts++ < SHRINK_ATTEMPTS) {
        try_shorter(shrinking, first, end);
    }
    return shrinking->best.count - shrinking->best.argument_count;
}

/* Sends nothing if the failure does not come again. */
static void find_shorter(struct tester *tester, struct candidate *candidate)
{
    struct shrinking shrinking = {tester, .best = variation_without(candidate->variation, 0, 0)};
    size_t count = try_without(&shrinking, 0, 0);
    if (shrinking.turns > 0) {
        if (shrinking.turns <= count) {
            count = try_without(&shrinking, shrinking.turns - 1, count);
        }
        shrink_play(count, try_without, &shrinking);
        if (shrinking.turns > 1) {
            /* A line that has come to answer another prompt is itself the change. */
            struct step *last = step_of_turn(&shrinking.best, shrinking.turns - 1);
            last->is_changed |= last->prompt != shrinking.prompt;
        }
        send_expected(tester, candidate, &shrinking.best);
    }
    variation_free(&shrinking.best);
}

static void find_failure(struct tester *tester, struct candidate *candidate)
{
    struct result result = ask_program(tester, candidate->variation, &candidate->expected.result);
    result.texts[RESULT_REPEAT] = span_of(""); /* It holds the given files, which may be large. */
    if (result.verdict != VERDICT_PASSED) {
        const size_t turns = result.turn > 0 ? result.turn : tester->transcript.turn_count;
        send_result(tester, (struct label){candidate, tester->program, .turns = turns}, &result);
    }
}

/* Sharing the work out. */

struct search_stage {
    struct explore *explore;
    void (*work)(struct tester *tester, struct candidate *candidate);
    const char *unit; /* For the progress. */
    struct candidate *candidates;
    size_t count;
    size_t batch_size, batch_count; /* run_stage() sets these. */
};

static void run_batch(void *context, size_t task, struct worker *worker)
{
    const struct search_stage *stage = context;
    const struct explore *explore = stage->explore;
    const size_t first = task % stage->batch_count * stage->batch_size;
    const bool spares_timeouts = stage->candidates == explore->varied.items;
    struct tester tester = {
        .explore = explore,
        .worker = worker,
        .judge.settings = &explore->for_programs,
        .program = stage->work == find_failure ? task / stage->batch_count
                                               : stage->candidates[first].next_program,
    };
    if (explore->for_programs.wordings && explore->programs.names && tester.program != NO_PROGRAM) {
        wordings_begin_submission(explore->for_programs.wordings,
                                  explore->programs.names->items[tester.program]);
    }
    for (size_t i = first; i < MIN(first + stage->batch_size, stage->count); i++) {
        struct candidate *candidate = &stage->candidates[i];
        if (!spares_timeouts ||
            tester.timeouts[candidate->variation->prompt] < TIMEOUTS_AT_ONE_PROMPT) {
            stage->work(&tester, candidate);
        }
    }
    if (explore->programs.close) {
        explore->programs.close(explore->programs.context);
    }
}

static void keep(struct kept_result *kept, const struct result *result)
{
    result_pack(&kept->packed, result);
    struct span packed = buffer_span(&kept->packed);
    result_unpack(&packed, &kept->result);
}

static void take_result(struct explore *explore, struct label label, const struct result *result)
{
    struct candidate *candidate = label.candidate;
    if (label.program == NO_PROGRAM) {
        keep(&candidate->expected, result);
        candidate->prompt = label.prompt;
        candidate->changed_turn = label.changed_turn;
        candidate->turns = label.turns;
    } else if (result->verdict == VERDICT_UNUSABLE) {
        if (!explore->has_failed) {
            complain("a variation could not be played: %.*s",
                     SPAN_WHOLE(result->texts[RESULT_CAUSE]));
        }
        explore->has_failed = true;
    } else {
        candidate->fails[label.program] = true;
        if (candidate->fail_count++ == 0) {
            keep(&candidate->failure, result);
            candidate->turns = label.turns;
        }
        candidate->is_mixed |= label.turns != candidate->turns;
    }
}

static bool take_batch(void *context, const struct pool_result *batch)
{
    struct explore *explore = ((const struct search_stage *)context)->explore;
    struct label label;
    struct result result;
    for (struct span rest = buffer_span(batch->sent); rest.length > sizeof label;) {
        memcpy(&label, rest.bytes, sizeof label);
        rest = span_from(rest, sizeof label);
        if (!result_unpack(&rest, &result)) {
            break;
        }
        take_result(explore, label, &result);
    }
    if (batch->end.fate != WORKER_RETURNED) {
        struct error how;
        worker_describe_end(batch->end, &how);
        complain("some variations were not tried, since a worker %s", how.message);
        explore->has_failed = true;
    }
    return true;
}

/* A failure is looked for in each program; other work is for the candidate's `next_program`. */
static void run_stage(struct search_stage stage)
{
    struct explore *explore = stage.explore;
    const size_t programs = stage.work == find_failure ? explore->program_count : 1;
    if (stop_signal || stage.count == 0) {
        return;
    }
    /* A submission is set up anew for each batch, so a class has one for each. */
    stage.batch_size = stage.work == find_shorter ? 1 : programs > 1 ? stage.count : BATCH_SIZE;
    stage.batch_count = (stage.count + stage.batch_size - 1) / stage.batch_size;
    struct progress progress = progress_start(stage.unit, programs * stage.count);
    const struct pool_plan plan = {.task_count = programs * stage.batch_count,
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

static void add_candidate(const struct explore *explore, struct candidates *list,
                          const struct variation *variation, size_t program)
{
    APPEND(list->items, list->count, list->capacity,
           (struct candidate){.variation = variation,
                              .fails = allocate(explore->program_count, sizeof(bool)),
                              .next_program = program});
}

static bool shows_fault(const struct candidate *candidate)
{
    return candidate->fail_count > 0 || is_fault(candidate->expected.result.verdict);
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

/* Then the turn expects the reference's very words, which is stricter than the tests. */
static bool has_lost_pattern(const struct candidate *candidate)
{
    return candidate->expected.result.texts[RESULT_WARNINGS].length > 0;
}

/* Whether the program prints all that is expected, which is not nothing, and some more. */
static bool only_adds_lines(const struct result *failure)
{
    size_t rows[DIFF_ACTUAL + 1] = {0};
    struct span rest = failure->texts[RESULT_DIFF];
    for (struct diff_line line; diff_take_line(&rest, &line);) {
        rows[line.side] += line.kind == DIFF_ROW;
    }
    return failure->verdict == VERDICT_WRONG_OUTPUT && rows[DIFF_EXPECTED] == 0 &&
           rows[DIFF_NEITHER] > 0;
}

/* The lower, the better it stands for others. Worst is what may be a matter of wording or a
 * harmless message, since that would hide a real fault. Then the failure should follow the change
 * closely, since the turns before it can mostly go; and then the line should be short. */
static size_t rank_of(const struct candidate *candidate)
{
    const size_t turns = candidate->turns;
    const size_t delay = turns > candidate->changed_turn ? turns - candidate->changed_turn : turns;
    const char *line = candidate->variation->line;
    const struct result *failure = &candidate->failure.result;
    const bool is_wording = has_lost_pattern(candidate) || failure->verdict == VERDICT_WHITE_SPACE;
    return (is_wording ? SIZE_MAX / 2 : 0) + (only_adds_lines(failure) ? SIZE_MAX / 4 : 0) +
           2 * delay + (line && strlen(line) > SHORT_LINE);
}

/* Of those that expose the same at the same prompt, the best. The list is for the caller to free,
 * and ends in NULL. */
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
            add_candidate(explore, shrunk, candidate->variation, (*next)++);
        } else if (first == 0 && candidate->fail_count == 0) {
            add_candidate(explore, shrunk, candidate->variation, NO_PROGRAM);
        }
    }
    const size_t count = shrunk->count - first;
    if (count > 0) {
        struct candidate *added = shrunk->items + first;
        run_stage((struct search_stage){explore, find_shorter, "findings", added, .count = count});
        run_stage((struct search_stage){explore, find_failure, "plays", added, .count = count});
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
        add_candidate(explore, &explore->varied, &explore->variations[i], 0);
    }
    struct candidate *varied = explore->varied.items;
    run_stage((struct search_stage){explore, find_expected, "variations", varied, .count = count});
    for (size_t i = 0; i < count; i++) {
        explore->tried += varied[i].expected.packed.length > 0;
    }
    run_stage((struct search_stage){explore, find_failure, "plays", varied, .count = count});
    SCOPED_FREE struct candidate **best = choose_best(explore, &explore->varied);
    while (!stop_signal && shrink_round(explore, best)) {
    }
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
                       const struct candidate *candidate)
{
    SCOPED(words) titles = {0};
    words_add(&titles, candidate->finding.title);
    for (size_t i = 0; i < explore->varied.count && titles.count <= OTHERS_NAMED; i++) {
        const struct candidate *other = &explore->varied.items[i];
        if (other->variation->line && shows_fault(other) &&
            is_same_finding(explore, other, candidate)) {
            SCOPED_FREE char *text = copy_span(other->expected.result.texts[RESULT_NAME]);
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

/* Whether anything lies at `path` but a file that holds just `text`. */
static bool is_taken(const char *path, struct span text)
{
    SCOPED(contents) old = {0};
    struct error unused;
    if (contents_load(&old, path, text.length, &unused)) {
        return !span_equals(old.bytes, text);
    }
    return lstat(path, &(struct stat){0}) == 0;
}

static void write_finding(struct explore *explore, struct candidate *candidate, const char *prefix)
{
    struct finding *finding = &candidate->finding;
    SCOPED(buffer) opening = {0};
    SCOPED(buffer) text = {0};
    buffer_print(&opening, "title: %.*s\n# ", SPAN_WHOLE(finding->title));
    add_who_fails(&opening, explore, candidate);
    variation_add_heading(&text, candidate->variation, buffer_string(&opening));
    buffer_add(&text, candidate->expected.result.texts[RESULT_NEW_BYTES]);

    const char *folder = explore->settings->folder;
    SCOPED(buffer) path = {0};
    buffer_print(&path, "%s%s%s", folder, span_ends_with(span_of(folder), "/") ? "" : "/", prefix);
    add_file_name(&path, finding->title);
    const size_t stem = path.length;
    buffer_add_text(&path, TRANSCRIPT_SUFFIX);
    for (size_t number = 2; is_taken(buffer_string(&path), buffer_span(&text)); number++) {
        path.length = stem;
        buffer_print(&path, "-%zu" TRANSCRIPT_SUFFIX, number);
    }
    struct error error;
    const bool is_there = access(buffer_string(&path), F_OK) == 0;
    if (!is_there && !replace_file(buffer_string(&path), buffer_span(&text), &error)) {
        complain("cannot write %s: %s", buffer_string(&path), error.message);
        explore->has_failed = true;
    }
    add_visible(&finding->path, buffer_span(&path));
}

static void add_finding(struct explore *explore, struct candidate *candidate, const char *heading)
{
    const struct result *expected = &candidate->expected.result;
    struct finding *finding = &candidate->finding;
    explore->findings[explore->finding_count++] = finding;
    finding->heading = heading;
    finding->title = expected->texts[RESULT_NAME];
    finding->failure = candidate->fail_count > 0 ? candidate->failure.result : *expected;
    if (explore->programs.names) {
        add_who_fails(&finding->notes, explore, candidate);
    }
    add_others(&finding->notes, explore, candidate);
    if (has_lost_pattern(candidate) && !is_fault(finding->failure.verdict)) {
        buffer_add_text(&finding->notes,
                        "no pattern of the test fits here, so this may be a matter of wording\n");
    }
    buffer_add(&finding->notes, expected->texts[RESULT_REPEAT]);
    if (finding->failure.verdict != VERDICT_WRONG_OUTPUT || finding->failure.turn == 0) {
        buffer_print(&finding->notes, "%.*s\n", SPAN_WHOLE(finding->failure.texts[RESULT_CAUSE]));
    }
}

static const struct finding_kind {
    const char *prefix; /* Of the file's name. */
    const char *heading;
} kinds[] = {
    {"", NULL},
    {"most-", "Most of the class fails these, so the handout probably leaves them open"},
    {"reference-", "The reference itself crashes or hangs on these"},
};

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
    SCOPED_FREE struct candidate **best = choose_best(explore, found);
    explore->findings = allocate(found->count + 1, sizeof(struct finding *));
    for (const struct finding_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        const char *heading = kind->heading;
        for (size_t i = 0; best[i]; i++) {
            if (kind_of(explore, best[i]) == kind) {
                add_finding(explore, best[i], heading);
                write_finding(explore, best[i], kind->prefix);
                heading = NULL;
            }
        }
    }
    signals_restore(&before);
    return !explore->has_failed;
}

const struct finding *explore_finding(const struct explore *explore, size_t index)
{
    return index < explore->finding_count ? explore->findings[index] : NULL;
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
        const struct finding *finding = explore->findings[i];
        if (finding->heading) {
            buffer_print(&out, "\n== %s\n", finding->heading);
        }
        buffer_print(&out, is_colored ? "\n\033[1m%.*s\033[m (%.*s)\n" : "\n%.*s (%.*s)\n",
                     SPAN_WHOLE(finding->title), SPAN_WHOLE(buffer_span(&finding->path)));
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
        buffer_free(&list->items[i].expected.packed);
        buffer_free(&list->items[i].failure.packed);
        buffer_free(&list->items[i].finding.path);
        buffer_free(&list->items[i].finding.notes);
        free(list->items[i].fails);
    }
    free(list->items);
}

void explore_finish(struct explore *explore)
{
    if (!explore) {
        return;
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

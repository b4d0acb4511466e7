#include "harness/judge.h"

#include "harness/checker.h"
#include "harness/explain.h"
#include "harness/update.h"
#include "harness/wordings.h"
#include "util/text.h"

#include <stdlib.h>

struct judge {
    const struct check_settings *settings;
    struct comparison comparison;
    struct buffer pair_output;
    struct explanation explanation;
    struct buffer differences, deductions;
    struct buffer updated_text;
    struct result result;
};

struct judge *judge_create(const struct check_settings *settings)
{
    struct judge *judge = allocate(1, sizeof *judge);
    judge->settings = settings;
    return judge;
}

void judge_destroy(struct judge *judge)
{
    buffer_free(&judge->pair_output);
    explanation_free(&judge->explanation);
    buffer_free(&judge->differences);
    buffer_free(&judge->deductions);
    buffer_free(&judge->updated_text);
    free(judge);
}

static enum verdict fault_of(struct judge *judge)
{
    const struct play *play = judge->comparison.play;
    if (play->end.fault == VERDICT_TOO_MUCH_OUTPUT && !play->is_whole) {
        buffer_print(&judge->explanation.cause,
                     ": more than %s beyond what was expected (--max-output)",
                     format_size(judge->settings->max_output).text);
    }
    return play->end.fault;
}

static enum verdict fail(struct judge *judge, struct mismatch mismatch)
{
    explain_mismatch(&judge->explanation, &judge->comparison, mismatch);
    if (mismatch.kind == MISMATCH_OUTPUT || mismatch.kind == MISMATCH_NO_FILE) {
        return VERDICT_WRONG_OUTPUT;
    }
    if (mismatch.kind != MISMATCH_FAULT) {
        return VERDICT_WRONG_EXIT;
    }
    return fault_of(judge);
}

static struct mismatch compare_ignoring(const struct comparison *comparison, unsigned ignore)
{
    const struct comparison wider = comparison_with(*comparison, (struct rules){ignore, 0});
    return compare(&wider);
}

/* The mismatch that is reported is the first that decides the verdict, so one in white space alone
 * gives way to any other. */
static enum verdict fail_at_worst(struct judge *judge, struct mismatch first)
{
    const struct comparison *comparison = &judge->comparison;
    const bool gives_credit = judge->settings->loose_credit > 0;
    const struct mismatch loose = gives_credit ? compare_ignoring(comparison, IGNORE_LOOSE) : first;
    if (gives_credit && loose.kind != MISMATCH_NONE) {
        const enum verdict verdict = fail(judge, loose);
        advise(&judge->explanation, comparison, loose);
        return verdict;
    }
    const struct mismatch worst = compare_ignoring(comparison, IGNORE_LINE_BREAKS);
    enum verdict verdict = VERDICT_WHITE_SPACE;
    if (worst.kind == MISMATCH_NONE) {
        fail(judge, first);
        advise_on_white_space(&judge->explanation, comparison);
    } else {
        verdict = fail(judge, worst);
        advise(&judge->explanation, comparison, worst);
    }
    return gives_credit ? VERDICT_NEARLY : verdict;
}

static enum verdict update(struct judge *judge)
{
    const struct comparison *comparison = &judge->comparison;
    const struct mismatch at_end = compare_endings(comparison);
    if (update_refuses_report(comparison, &judge->explanation)) {
        return VERDICT_CRASHED;
    }
    if (at_end.kind == MISMATCH_FAULT || at_end.kind == MISMATCH_UNREAD_INPUT) {
        const enum verdict verdict = fail(judge, at_end);
        if (at_end.kind == MISMATCH_UNREAD_INPUT) {
            explain_with_text(&judge->explanation, "its last output",
                              play_part(comparison->play, at_end.part));
        }
        return verdict;
    }
    if (update_refuses(comparison, &judge->explanation)) {
        return VERDICT_WRONG_EXIT;
    }
    if (find_missing_file(comparison).kind != MISMATCH_NONE) {
        return fail(judge, find_missing_file(comparison));
    }
    buffer_clear(&judge->updated_text);
    update_add_text(&judge->updated_text, comparison, &judge->explanation.warnings);
    return VERDICT_UPDATED;
}

/* Returns whether the later turns are worth listing. */
static bool list_part(struct judge *judge, size_t part, const struct passage *passage)
{
    const struct comparison *comparison = &judge->comparison;
    const struct transcript *transcript = comparison->transcript;
    const struct play *play = comparison->play;
    const bool is_file = part >= transcript->turn_count;
    const bool is_last = is_file || comparison->is_whole || part + 1 == play->turn_count;
    if (holds_traceback(passage->actual,
                        is_last && play->end.kind == REPLY_EXITED && play->end.status != 0)) {
        return false;
    }
    SCOPED(buffer) name = {0};
    SCOPED(buffer) input = {0};
    add_case_name(&name, comparison->test_case, false);
    if (is_file) {
        buffer_add_text(&name, ", a written file");
    } else if (!comparison->is_whole) {
        buffer_print(&name, ", turn %zu", part + 1);
    }
    add_input_in_brief(&input, transcript,
                       is_file || comparison->is_whole ? transcript->turn_count - 1 : part);
    const struct wording_place place = {buffer_span(&name), buffer_span(&input),
                                        buffer_span(&transcript->output)};
    return wordings_list(comparison->wordings, &judge->differences, &place, &passage->expected,
                         passage->actual, comparison->rules);
}

/* The turn in which a play went on to end wrongly is left out. It is most often an error message,
 * and no decision on it would pass the test. */
static void list_differences(struct judge *judge)
{
    const struct comparison *comparison = &judge->comparison;
    const bool ends_wrongly = compare_endings(comparison).kind != MISMATCH_NONE;
    const size_t end = ends_wrongly ? comparison->play->turn_count - 1 : SIZE_MAX;
    for (size_t part = 0; (part = next_finished_part(comparison, part)) < end; part++) {
        const struct passage passage = comparison_passage(comparison, part);
        const bool differs =
            passage.extent == MATCH_ALL &&
            !output_matches(&passage.expected, passage.actual, comparison->rules, MATCH_ALL);
        if (differs && !list_part(judge, part, &passage)) {
            return;
        }
    }
}

/* For a test that earns points. In one that fails anyway, accepting a wording buys nothing. */
static void list_deductions(struct judge *judge, enum verdict verdict)
{
    const struct comparison comparison = comparison_with(
        judge->comparison, (struct rules){verdict == VERDICT_NEARLY ? IGNORE_LOOSE : 0, 0});
    for (size_t part = 0; (part = next_finished_part(&comparison, part)) < SIZE_MAX; part++) {
        const struct passage passage = comparison_passage(&comparison, part);
        if (passage.extent == MATCH_ALL) {
            wordings_list_deductions(comparison.wordings, &judge->deductions, &passage.expected,
                                     passage.actual, comparison.rules);
        }
    }
}

static void begin_comparison(struct judge *judge, const struct test_case *test_case,
                             const struct play *play)
{
    judge->comparison = (struct comparison){
        .test_case = test_case,
        .transcript = test_case->transcript,
        .play = play,
        .rules = case_rules(test_case, judge->settings),
        .wordings = judge->settings->wordings,
        .is_whole = play->is_whole || test_case->is_pair,
        .whole_output = play_printed(play),
    };
    if (test_case->is_pair) {
        buffer_clear(&judge->pair_output);
        add_with_lf(&judge->pair_output, without_byte_order_mark(play_printed(play)));
        judge->comparison.whole_output = buffer_span(&judge->pair_output);
    }
}

static enum verdict judge_without_turns(struct judge *judge)
{
    const struct test_case *test_case = judge->comparison.test_case;
    struct explanation *out = &judge->explanation;
    add_file_and_line(&out->warnings, test_case->path, test_case->transcript->line);
    add_visible(&out->warnings, play_text(judge->comparison.play, PLAY_UNSURE));
    buffer_add_text(&out->warnings, "; so the output is compared as a whole, not turn by turn\n");
    if (case_is_cut_short(test_case)) {
        add_file_and_line(&out->place, test_case->path, test_case->transcript->ending_line);
        buffer_add_text(&out->cause, "the transcript was cut short, and cannot be completed "
                                     "without knowing the turns");
        return VERDICT_CUT_SHORT;
    }
    const struct mismatch first = compare(&judge->comparison);
    if (first.kind == MISMATCH_NONE) {
        return VERDICT_PASSED;
    }
    const enum verdict verdict = fail_at_worst(judge, first);
    if (judge->settings->updates) {
        buffer_add_text(&out->advice, "; it cannot be updated without knowing the turns");
    }
    return verdict;
}

static enum verdict verdict_on(struct judge *judge, const struct test_case *test_case,
                               const struct play *play)
{
    if (test_case->problem) {
        add_visible(&judge->explanation.cause, span_of(test_case->problem));
        return test_case->problem_verdict;
    }
    begin_comparison(judge, test_case, play);
    if (judge->settings->lists_differences) {
        list_differences(judge);
    }
    if (play_text(play, PLAY_UNSURE).length > 0) {
        return judge_without_turns(judge);
    }
    const struct mismatch first = compare(&judge->comparison);
    if (first.kind == MISMATCH_NONE && !test_case->lacks_output) {
        return VERDICT_PASSED;
    }
    return case_is_updated(test_case, judge->settings) ? update(judge)
                                                       : fail_at_worst(judge, first);
}

static const struct result *result_of(struct judge *judge, const struct test_case *test_case,
                                      enum verdict verdict)
{
    struct result *result = &judge->result;
    buffer_clear(&judge->deductions);
    if ((verdict == VERDICT_PASSED || verdict == VERDICT_NEARLY) && judge->comparison.wordings) {
        list_deductions(judge, verdict);
    }
    explanation_to_result(&judge->explanation, test_case, verdict, result);
    result->texts[RESULT_DEDUCTIONS] = buffer_span(&judge->deductions);
    result->texts[RESULT_WORDINGS] = buffer_span(&judge->differences);
    if (verdict == VERDICT_NEARLY) {
        result->earned = result->points * judge->settings->loose_credit;
    } else if (verdict == VERDICT_UPDATED) {
        const struct span old =
            test_case->is_pair ? test_case->file : test_case->transcript->source;
        result->edit_offset = (size_t)(old.bytes - test_case->file.bytes);
        result->texts[RESULT_OLD_BYTES] = old;
        result->texts[RESULT_NEW_BYTES] = buffer_span(&judge->updated_text);
    }
    return result;
}

const struct result *judge_play(struct judge *judge, const struct test_case *test_case,
                                const struct play *play)
{
    explanation_clear(&judge->explanation);
    buffer_clear(&judge->differences);
    const enum verdict verdict = verdict_on(judge, test_case, play);
    /* A ban that can match nothing is the one misreading that lets a test pass. */
    if (!test_case->problem &&
        (verdict != VERDICT_PASSED || test_case->transcript->ban_count > 0)) {
        explain_encoding(&judge->explanation, test_case);
    }
    return result_of(judge, test_case, verdict);
}

const struct result *judge_update(struct judge *judge, const struct test_case *test_case,
                                  const struct play *play)
{
    explanation_clear(&judge->explanation);
    buffer_clear(&judge->differences);
    begin_comparison(judge, test_case, play);
    judge->comparison.wordings = NULL;
    if (play_text(play, PLAY_UNSURE).length > 0) {
        add_visible(&judge->explanation.cause, play_text(play, PLAY_UNSURE));
        return result_of(judge, test_case, VERDICT_UNUSABLE);
    }
    return result_of(judge, test_case, update(judge));
}

const struct result *judge_ask_checker(struct judge *judge)
{
    const struct test_case *test_case = judge->comparison.test_case;
    if (!verdict_is_pass(judge->result.verdict) && judge->result.verdict != VERDICT_NEARLY) {
        return &judge->result;
    }
    const struct play *play = judge->comparison.play;
    struct explanation objection = {0};
    enum verdict verdict = VERDICT_PASSED;
    if (!case_continues(test_case)) {
        verdict = checker_run(judge->settings, test_case, play, &objection);
        if (verdict != VERDICT_PASSED) {
            explain_play(&objection, &judge->comparison);
        }
    } else if (play->end.kind == REPLY_FAULT || play->checked != VERDICT_PASSED) {
        verdict = play->checked;
        explain_continued(&objection, &judge->comparison);
    }
    if (verdict == VERDICT_PASSED) {
        explanation_free(&objection);
        return &judge->result;
    }
    if (judge->result.verdict != VERDICT_UPDATED) {
        buffer_add(&objection.warnings, buffer_span(&judge->explanation.warnings));
    }
    explanation_free(&judge->explanation);
    judge->explanation = objection;
    if (case_continues(test_case) && play->end.kind == REPLY_FAULT) {
        verdict = fault_of(judge);
    }
    return result_of(judge, test_case, verdict);
}

bool silence_passes(const struct test_case *test_case, const struct check_settings *settings)
{
    const struct transcript *transcript = test_case->transcript;
    const bool waits = transcript->ending.kind == ENDING_WAITING;
    SCOPED(play) silence = {
        .end = {waits ? REPLY_WAITING : REPLY_EXITED, transcript->ending.status}};
    do {
        play_add_turn(&silence, span_of(""));
    } while (silence.turn_count < transcript->turn_count);
    struct judge judge = {.settings = settings};
    begin_comparison(&judge, test_case, &silence);
    const bool passes =
        transcript->check.length == 0 && compare(&judge.comparison).kind == MISMATCH_NONE;
    buffer_free(&judge.pair_output);
    return passes;
}

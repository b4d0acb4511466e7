#include "harness/judge.h"

#include "harness/checker.h"
#include "transcript/update.h"

#define REPORT_LINES_SHOWN 6
#define BRIEF_INPUTS 6
#define BRIEF_COLUMNS 40

void judge_free(struct judge *judge)
{
    buffer_free(&judge->pair_output);
    explanation_free(&judge->explanation);
}

/* --update. The edit is worked out here, and the worker's parent writes those of a file. */

/* Whether a sanitizer has reported an error that the test does not expect; if so, explains that. */
static bool refuses_report(struct explanation *out, const struct comparison *comparison)
{
    const struct play *play = comparison->play;
    struct span report = find_sanitizer_report(play_printed(play));
    if (report.length == 0) {
        report = find_sanitizer_report(play_text(play, PLAY_ERRORS));
    }
    if (report.length == 0 ||
        find_sanitizer_report(buffer_span(&comparison->transcript->output)).length > 0) {
        return false;
    }
    SCOPED(buffer) start = {0};
    for (int byte, lines = 0; lines < REPORT_LINES_SHOWN &&
                              (byte = take_significant_byte(&report, IGNORE_ESCAPES)) != NO_BYTE;) {
        buffer_add_byte(&start, (char)byte);
        lines += byte == '\n';
    }
    add_file_and_line(&out->place, comparison->test_case->path, comparison->transcript->line);
    buffer_print(&out->cause, "not updated: the %s crashed with a sanitizer's report",
                 play_noun(play));
    add_last_lines(&out->texts[RESULT_DETAIL], "the report begins", buffer_span(&start));
    return true;
}

/* Whether the play failed as `python3 mian.py` does, which says nothing of what the right output
 * is; if so, explains that. A transcript that expects no output either, such as a test of bad
 * arguments, loses nothing. Where standard error is part of the output, only the status tells an
 * error from an answer. */
static bool refuses_failure(struct explanation *out, const struct comparison *comparison)
{
    const struct transcript *transcript = comparison->transcript;
    const struct play *play = comparison->play;
    const int status = play->end.status;
    const bool has_something_to_lose =
        comparison->test_case->is_pair || transcript->output.length + transcript->pattern_count > 0;
    const bool is_silent = play_printed(play).length == 0;
    const bool may_be_error =
        transcript->conditions.format > 1 && !transcript->conditions.ignores_errors &&
        play->turn_count == 1 &&
        (transcript->ending.kind != ENDING_EXIT || transcript->ending.status != status);
    if (play->end.kind != REPLY_EXITED || status == 0 || !has_something_to_lose ||
        !(is_silent || may_be_error)) {
        return false;
    }
    add_file_and_line(&out->place, comparison->test_case->path, transcript->line);
    buffer_print(&out->cause, "not updated: the %s %s with status %d", play_noun(play),
                 is_silent ? "printed nothing, and exited" : "exited at once", status);
    if (!is_silent) {
        buffer_print(&out->advice, "; if it should, write '! exit %d' and update again", status);
    }
    add_last_lines(&out->texts[RESULT_DETAIL], "its output", play_printed(play));
    add_last_lines(&out->texts[RESULT_DETAIL], "standard error", play_text(play, PLAY_ERRORS));
    return true;
}

/* The text with which the play passes. A pair's keeps the old one's byte-order mark and line ends.
 */
static void add_new_text(struct explanation *out, const struct comparison *comparison)
{
    struct buffer *text = &out->texts[RESULT_NEW_BYTES];
    if (comparison->test_case->is_pair) {
        const struct span old = comparison->test_case->file;
        buffer_add(text, span_slice(old, 0, old.length - without_byte_order_mark(old).length));
        if (uses_crlf(old)) {
            add_with_line_ends(text, comparison->whole_output, "\r\n");
        } else {
            buffer_add(text, comparison->whole_output);
        }
        return;
    }
    const struct transcript *transcript = comparison->transcript;
    const size_t count = transcript->turn_count + transcript->written.count;
    SCOPED_FREE struct span *outputs = allocate(count, sizeof *outputs);
    for (size_t part = 0; part < count; part++) {
        if (!part_matches(comparison, part)) {
            outputs[part] = comparison_passage(comparison, part).actual;
        }
    }
    struct update update = {
        transcript, comparison->test_case->path, comparison->rules, outputs, {ENDING_NONE, 0}};
    if (compare_endings(comparison).kind == MISMATCH_ENDING) {
        const struct play_end end = comparison->play->end;
        update.ending =
            (struct ending){end.kind == REPLY_WAITING ? ENDING_WAITING : ENDING_EXIT, end.status};
    }
    transcript_update(text, &update, &out->texts[RESULT_WARNINGS]);
}

static enum verdict update(struct explanation *out, const struct comparison *comparison)
{
    const struct mismatch at_end = compare_endings(comparison);
    if (refuses_report(out, comparison)) {
        return VERDICT_CRASHED;
    }
    if (at_end.kind == MISMATCH_FAULT || at_end.kind == MISMATCH_UNREAD_INPUT) {
        const enum verdict verdict = explain_mismatch(out, comparison, at_end);
        if (at_end.kind == MISMATCH_UNREAD_INPUT) {
            add_last_lines(&out->texts[RESULT_DETAIL], "its last output",
                           play_part(comparison->play, at_end.part));
        }
        return verdict;
    }
    if (refuses_failure(out, comparison)) {
        return VERDICT_WRONG_EXIT;
    }
    if (find_missing_file(comparison).kind != MISMATCH_NONE) {
        return explain_mismatch(out, comparison, find_missing_file(comparison));
    }
    add_new_text(out, comparison);
    return VERDICT_UPDATED;
}

/* What a result lists for the wordings. */

/* Adds the arguments and the last few inputs up to this turn, on one line. */
static void add_input_in_brief(struct buffer *out, const struct transcript *transcript,
                               const struct turn *turn)
{
    if (transcript->arguments.count > 0) {
        buffer_add_text(out, "the arguments");
        add_quoted_words(out, &transcript->arguments);
        buffer_add_text(out, "; ");
    }
    struct span lines = span_slice(buffer_span(&transcript->input), 0, turn->input_end);
    const size_t count = span_count(lines, '\n');
    buffer_add_text(out, lines.length == 0 ? "none" : count > BRIEF_INPUTS ? "..., " : "");
    for (size_t left = count; left > BRIEF_INPUTS; left--) {
        span_take(&lines, '\n');
    }
    while (lines.length > 0) {
        buffer_add_byte(out, '\'');
        add_visible_start(out, span_take(&lines, '\n'), BRIEF_COLUMNS);
        buffer_add_text(out, lines.length > 0 ? "', " : "'");
    }
    buffer_add_text(out, turn->cause == TURN_END_OF_INPUT ? ", then its end" : "");
}

#define TURNS_OF_A_GAME 3

/* Returns whether the later turns are worth listing. */
static bool list_part(struct buffer *out, const struct comparison *comparison, size_t part)
{
    const struct transcript *transcript = comparison->transcript;
    const struct play *play = comparison->play;
    const struct passage passage = comparison_passage(comparison, part);
    if (passage.extent != MATCH_ALL || passage_matches(&passage)) {
        return true;
    }
    const bool is_file = part >= transcript->turn_count;
    const bool is_turn = !is_file && !comparison->is_whole;
    const bool has_exited = play_exits_in(play, is_turn ? part : play->turn_count - 1);
    if (holds_traceback(passage.actual, has_exited && play->end.status != 0)) {
        return false;
    }
    SCOPED(buffer) name = {0};
    SCOPED(buffer) input = {0};
    add_case_name(&name, comparison->test_case, false);
    if (is_file) {
        buffer_add_text(&name, ", a written file");
    } else if (is_turn) {
        buffer_print(&name, ", turn %zu", part + 1);
    }
    add_input_in_brief(&input, transcript,
                       &transcript->turns[is_turn ? part : transcript->turn_count - 1]);
    /* With other dice, a program would hardly keep to a whole game until its last turn. */
    const bool has_same_dice =
        out->length == 0 && part + 1 >= transcript->turn_count && part >= TURNS_OF_A_GAME;
    struct wording_list list = {out, buffer_span(&name), buffer_span(&input), transcript,
                                has_same_dice};
    return wordings_list(comparison->wordings, &passage, &list);
}

/* The turn in which a play went on to end wrongly is left out. It is most often an error message,
 * and no decision on it would pass the test. */
static void list_differences(struct buffer *out, const struct comparison *comparison)
{
    const bool ends_wrongly = compare_endings(comparison).kind != MISMATCH_NONE;
    const size_t end = ends_wrongly ? comparison->play->turn_count - 1 : SIZE_MAX;
    size_t part = next_finished_part(comparison, 0);
    while (part < end && list_part(out, comparison, part)) {
        part = next_finished_part(comparison, part + 1);
    }
}

/* For a test that earns points. In one that fails anyway, accepting a wording buys nothing. */
static void list_deductions(struct buffer *out, struct comparison comparison, enum verdict verdict)
{
    comparison.rules.ignore |= verdict == VERDICT_NEARLY ? IGNORE_LOOSE : 0;
    for (size_t part = 0; (part = next_finished_part(&comparison, part)) < SIZE_MAX; part++) {
        const struct passage passage = comparison_passage(&comparison, part);
        wordings_list_deductions(comparison.wordings, &passage, out);
    }
}

/* The verdict. */

/* The mismatch that is reported is the first that decides the verdict, so one in white space alone
 * gives way to any other. */
static enum verdict fail_at_worst(struct judge *judge, struct mismatch first)
{
    struct explanation *out = &judge->explanation;
    const struct comparison *comparison = &judge->comparison;
    const bool gives_credit = judge->settings->loose_credit > 0;
    struct comparison wider = comparison_with(*comparison, (struct rules){IGNORE_LOOSE, 0});
    struct mismatch worst = gives_credit ? compare(&wider) : first;
    const bool is_nearly = worst.kind == MISMATCH_NONE;
    if (is_nearly || !gives_credit) {
        wider = comparison_with(*comparison, (struct rules){IGNORE_LINE_BREAKS, 0});
        worst = compare(&wider);
    }
    const bool is_white_space = worst.kind == MISMATCH_NONE;
    const enum verdict verdict = explain_mismatch(out, comparison, is_white_space ? first : worst);
    advise(out, comparison, worst);
    return is_nearly ? VERDICT_NEARLY : is_white_space ? VERDICT_WHITE_SPACE : verdict;
}

static void begin_comparison(struct judge *judge, const struct test_case *test_case,
                             const struct play *play)
{
    judge->comparison = comparison_of(test_case, play, judge->settings);
    if (test_case->is_pair) {
        buffer_clear(&judge->pair_output);
        add_with_line_ends(&judge->pair_output, without_byte_order_mark(play_printed(play)), "\n");
        judge->comparison.whole_output = buffer_span(&judge->pair_output);
    }
}

static enum verdict verdict_on(struct judge *judge, const struct test_case *test_case,
                               const struct play *play)
{
    struct explanation *out = &judge->explanation;
    const struct span unsure = play_text(play, PLAY_UNSURE);
    if (unsure.length > 0) {
        struct buffer *warnings = &out->texts[RESULT_WARNINGS];
        add_file_and_line(warnings, test_case->path, test_case->transcript->line);
        add_visible(warnings, unsure);
        buffer_add_text(warnings, "; so the output is compared as a whole, not turn by turn\n");
    }
    if (unsure.length > 0 && case_is_cut_short(test_case)) {
        add_file_and_line(&out->place, test_case->path, test_case->transcript->ending_line);
        buffer_add_text(&out->cause, "the transcript was cut short, and cannot be completed "
                                     "without knowing the turns");
        return VERDICT_CUT_SHORT;
    }
    const struct mismatch first = compare(&judge->comparison);
    if (first.kind == MISMATCH_NONE && !test_case->lacks_output) {
        return VERDICT_PASSED;
    }
    if (unsure.length == 0 && case_is_updated(test_case, judge->settings)) {
        return update(out, &judge->comparison);
    }
    const enum verdict verdict = fail_at_worst(judge, first);
    if (unsure.length > 0 && judge->settings->updates) {
        buffer_add_text(&out->advice, "; it cannot be updated without knowing the turns");
    }
    return verdict;
}

static const struct result *result_of(struct judge *judge, const struct test_case *test_case,
                                      enum verdict verdict)
{
    struct result *result = explanation_result(&judge->explanation, test_case, verdict);
    if (verdict == VERDICT_NEARLY) {
        result->earned = result->points * judge->settings->loose_credit;
    } else if (verdict == VERDICT_UPDATED) {
        const struct span old =
            test_case->is_pair ? test_case->file : test_case->transcript->source;
        result->edit_offset = (size_t)(old.bytes - test_case->file.bytes);
        result->texts[RESULT_OLD_BYTES] = old;
    }
    return result;
}

const struct result *judge_play(struct judge *judge, const struct test_case *test_case,
                                const struct play *play)
{
    struct buffer *texts = judge->explanation.texts;
    explanation_clear(&judge->explanation);
    if (test_case->problem) {
        buffer_add_text(&judge->explanation.cause, test_case->problem);
        return result_of(judge, test_case, test_case->problem_verdict);
    }
    begin_comparison(judge, test_case, play);
    if (judge->settings->lists_differences) {
        list_differences(&texts[RESULT_WORDINGS], &judge->comparison);
    }
    const enum verdict verdict = verdict_on(judge, test_case, play);
    if (judge->comparison.wordings && (verdict == VERDICT_PASSED || verdict == VERDICT_NEARLY)) {
        list_deductions(&texts[RESULT_DEDUCTIONS], judge->comparison, verdict);
    }
    /* A ban that can match nothing is the one misreading that lets a test pass. */
    if (verdict != VERDICT_PASSED || test_case->transcript->ban_count > 0) {
        explain_encoding(&texts[RESULT_WARNINGS], test_case);
    }
    return result_of(judge, test_case, verdict);
}

const struct result *judge_update(struct judge *judge, const struct test_case *test_case,
                                  const struct play *play)
{
    explanation_clear(&judge->explanation);
    if (play_text(play, PLAY_UNSURE).length > 0) {
        buffer_add(&judge->explanation.cause, play_text(play, PLAY_UNSURE));
        return result_of(judge, test_case, VERDICT_UNUSABLE);
    }
    begin_comparison(judge, test_case, play);
    judge->comparison.wordings = NULL;
    return result_of(judge, test_case, update(&judge->explanation, &judge->comparison));
}

const struct result *judge_ask_checker(struct judge *judge, struct play *play)
{
    const struct test_case *test_case = judge->comparison.test_case;
    const struct result *own = &judge->explanation.result;
    if (!verdict_is_pass(own->verdict) && own->verdict != VERDICT_NEARLY) {
        return own;
    }
    if (!case_continues(test_case)) {
        checker_judge(judge->settings, test_case, play);
    }
    if (play->checked == VERDICT_PASSED) {
        return own;
    }
    struct explanation objection = {0};
    buffer_add(&objection.texts[RESULT_WORDINGS], own->texts[RESULT_WORDINGS]);
    if (own->verdict != VERDICT_UPDATED) {
        buffer_add(&objection.texts[RESULT_WARNINGS], own->texts[RESULT_WARNINGS]);
    }
    explain_objection(&objection, &judge->comparison);
    explanation_free(&judge->explanation);
    judge->explanation = objection;
    return result_of(judge, test_case, play->checked);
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
    const struct comparison comparison = comparison_of(test_case, &silence, settings);
    return transcript->check.length == 0 && compare(&comparison).kind == MISMATCH_NONE;
}

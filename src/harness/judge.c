#include "harness/judge.h"

#include "harness/explain.h"
#include "harness/update.h"
#include "util/text.h"

#include <stdlib.h>

struct judge {
    const struct check_settings *settings;
    struct buffer name, message, detail, warnings;
    struct buffer pair_output;
    struct edit edit;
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
    buffer_free(&judge->name);
    buffer_free(&judge->message);
    buffer_free(&judge->detail);
    buffer_free(&judge->warnings);
    buffer_free(&judge->pair_output);
    edit_free(&judge->edit);
    free(judge);
}

static enum verdict fail(struct judge *judge, const struct comparison *comparison,
                         struct mismatch mismatch)
{
    explain_mismatch(&judge->message, &judge->detail, comparison, mismatch);
    explain_errors(&judge->detail, comparison->play);
    if (mismatch.kind != MISMATCH_FAULT) {
        return mismatch.kind == MISMATCH_OUTPUT ? VERDICT_WRONG_OUTPUT : VERDICT_WRONG_EXIT;
    }
    if (comparison->play->end.fault == VERDICT_TOO_MUCH_OUTPUT && !comparison->play->is_whole) {
        buffer_print(&judge->message, ": more than %s beyond what was expected (--max-output)",
                     format_size(judge->settings->max_output).text);
    }
    return comparison->play->end.fault;
}

static void advise_on_white_space(struct buffer *message, unsigned flags)
{
    flags = flags & IGNORE_LINE_BREAKS ? IGNORE_LINE_BREAKS : flags;
    flags &= flags & IGNORE_SPACE ? ~(unsigned)IGNORE_TRAILING_SPACE : ~0U;
    buffer_add_text(message, "; only white space differs, which --ignore=");
    ignore_add_names(message, flags);
    buffer_add_text(message, " accepts");
}

static unsigned least_to_ignore(const struct passage *passage, struct rules rules)
{
    static const unsigned mildest_first[] = {
        IGNORE_TRAILING_SPACE,
        IGNORE_BLANK_LINES,
        IGNORE_SPACE,
        IGNORE_TRAILING_SPACE | IGNORE_BLANK_LINES,
        IGNORE_SPACE | IGNORE_BLANK_LINES,
        IGNORE_LINE_BREAKS,
        IGNORE_CASE,
    };
    for (size_t i = 0; i < sizeof mildest_first / sizeof *mildest_first; i++) {
        if (passage_matches(passage, rules_join(rules, (struct rules){mildest_first[i], 0}))) {
            return mildest_first[i];
        }
    }
    return IGNORE_NOTHING;
}

/* Looks past differences in white space, to see whether they are all that is wrong. */
static enum verdict fail_at_worst(struct judge *judge, const struct comparison *comparison,
                                  struct mismatch first)
{
    unsigned would_ignore = IGNORE_NOTHING;
    struct mismatch mismatch = first;
    for (; mismatch.kind == MISMATCH_OUTPUT;
         mismatch = compare_from(comparison, mismatch.turn + 1)) {
        const struct passage passage = comparison_passage(comparison, mismatch.turn);
        const unsigned more = least_to_ignore(&passage, comparison->rules);
        if (more == IGNORE_NOTHING || more == IGNORE_CASE) {
            const enum verdict verdict = fail(judge, comparison, mismatch);
            if (more == IGNORE_CASE) {
                buffer_add_text(&judge->message,
                                "; only letter case differs here, which --ignore=case accepts");
            }
            return verdict;
        }
        would_ignore |= more;
    }
    if (mismatch.kind != MISMATCH_NONE) {
        return fail(judge, comparison, mismatch);
    }
    fail(judge, comparison, first);
    advise_on_white_space(&judge->message, would_ignore);
    return VERDICT_WHITE_SPACE;
}

/* So ends `python3 mian.py`, which says nothing of what the right output is. Only a transcript that
 * expects no output either, such as a test of bad arguments, is updated by it. */
static bool has_only_failed(const struct comparison *comparison)
{
    const struct transcript *transcript = comparison->transcript;
    const struct play *play = comparison->play;
    return play->end.kind == REPLY_EXITED && play->end.status != 0 &&
           play_text(play, PLAY_OUTPUT).length == 0 &&
           (comparison->test_case->is_pair || transcript->output.length > 0 ||
            transcript->pattern_count > 0);
}

static enum verdict update(struct judge *judge, const struct comparison *comparison)
{
    const struct mismatch at_end = compare_endings(comparison);
    if (at_end.kind == MISMATCH_FAULT || at_end.kind == MISMATCH_UNREAD_INPUT) {
        return fail(judge, comparison, at_end);
    }
    if (has_only_failed(comparison)) {
        explain_silent_failure(&judge->message, &judge->detail, comparison);
        return VERDICT_WRONG_EXIT;
    }
    edit_make(&judge->edit, comparison, &judge->warnings);
    return VERDICT_UPDATED;
}

static struct comparison comparison_of(struct judge *judge, const struct test_case *test_case,
                                       const struct play *play)
{
    struct comparison comparison = {
        .test_case = test_case,
        .transcript = test_case->transcript,
        .play = play,
        .rules =
            rules_join((struct rules){judge->settings->ignore, 0}, test_case->transcript->rules),
        .is_whole = play->is_whole || test_case->is_pair,
        .whole_output = play_text(play, PLAY_OUTPUT),
    };
    if (test_case->is_pair) {
        buffer_clear(&judge->pair_output);
        add_with_lf(&judge->pair_output, without_byte_order_mark(comparison.whole_output));
        comparison.whole_output = buffer_span(&judge->pair_output);
    }
    return comparison;
}

static enum verdict fail_as_cut_short(struct judge *judge, const struct test_case *test_case,
                                      const char *rest)
{
    add_file_and_line(&judge->message, test_case->path, test_case->transcript->ending_line);
    buffer_print(&judge->message, "the transcript was cut short%s", rest);
    return VERDICT_CUT_SHORT;
}

static void warn_of_weaker_check(struct judge *judge, const struct test_case *test_case,
                                 struct span doubt)
{
    add_file_and_line(&judge->warnings, test_case->path, test_case->transcript->line);
    add_visible(&judge->warnings, doubt);
    buffer_add_text(&judge->warnings, "; so the output is compared as a whole, not turn by turn\n");
}

static enum verdict verdict_on(struct judge *judge, const struct test_case *test_case,
                               const struct play *play)
{
    if (!test_case->transcript) {
        add_visible(&judge->message, span_of(test_case->problem));
        return VERDICT_UNUSABLE;
    }
    if (!play) {
        return fail_as_cut_short(judge, test_case,
                                 ": it ends with neither '! exit N' nor '! waiting'; "
                                 "replay --update completes it");
    }
    const struct span doubt = play_text(play, PLAY_DOUBT);
    if (doubt.length > 0) {
        warn_of_weaker_check(judge, test_case, doubt);
    }
    if (play->end.kind == REPLY_UNSURE) {
        return fail_as_cut_short(judge, test_case,
                                 ", and cannot be completed without knowing the turns");
    }
    const struct comparison comparison = comparison_of(judge, test_case, play);
    const struct mismatch first = compare_from(&comparison, 0);
    if (first.kind == MISMATCH_NONE && !test_case->lacks_output) {
        return VERDICT_PASSED;
    }
    if (judge->settings->updates && doubt.length == 0) {
        return update(judge, &comparison);
    }
    const enum verdict verdict = fail_at_worst(judge, &comparison, first);
    if (judge->settings->updates) {
        buffer_add_text(&judge->message, "; it cannot be updated without knowing the turns");
    }
    return verdict;
}

const struct result *judge_play(struct judge *judge, const struct test_case *test_case,
                                const struct play *play)
{
    buffer_clear(&judge->name);
    buffer_clear(&judge->message);
    buffer_clear(&judge->detail);
    buffer_clear(&judge->warnings);
    add_case_name(&judge->name, test_case, true);
    const enum verdict verdict = verdict_on(judge, test_case, play);
    struct result *result = &judge->result;
    *result = (struct result){
        .file = test_case->position.file,
        .verdict = verdict,
        .points = case_points(test_case),
        .texts = {buffer_span(&judge->name), buffer_span(&judge->message),
                  buffer_span(&judge->detail), buffer_span(&judge->warnings)},
    };
    if (verdict == VERDICT_UPDATED) {
        result->edit_offset = judge->edit.offset;
        result->texts[RESULT_OLD_BYTES] = judge->edit.old_bytes;
        result->texts[RESULT_NEW_BYTES] = judge->edit.new_bytes;
    }
    return result;
}

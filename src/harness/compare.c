#include "harness/compare.h"

struct passage comparison_passage(const struct comparison *comparison, size_t turn)
{
    const struct transcript *transcript = comparison->transcript;
    if (comparison->is_whole) {
        /* Past '! waiting', what a program does is no longer the transcript's concern. */
        return (struct passage){transcript_whole_expectation(transcript), comparison->whole_output,
                                transcript->ending.kind == ENDING_WAITING ? MATCH_START
                                                                          : MATCH_ALL};
    }
    return (struct passage){transcript_expectation(transcript, turn),
                            play_output(comparison->play, turn), MATCH_ALL};
}

bool passage_matches(const struct passage *passage, struct rules rules)
{
    return output_matches(&passage->expected, passage->actual, rules, passage->extent);
}

/* Where turns are not known, a program that waits after the wrong output can only be stopped by the
 * timeout, and one that has printed the right output may do as it likes. */
static bool has_faulted(const struct comparison *comparison)
{
    const struct play_end end = comparison->play->end;
    if (end.kind != REPLY_FAULT) {
        return false;
    }
    if (!comparison->is_whole || comparison->transcript->ending.kind != ENDING_WAITING) {
        return true;
    }
    const struct passage all = comparison_passage(comparison, 0);
    return end.fault != VERDICT_TIMED_OUT && !passage_matches(&all, comparison->rules);
}

struct mismatch compare_endings(const struct comparison *comparison)
{
    const struct play *play = comparison->play;
    const struct ending expected = comparison->transcript->ending;
    const size_t last = comparison->transcript->turn_count - 1;
    if (has_faulted(comparison)) {
        return (struct mismatch){MISMATCH_FAULT, play->turn_count - 1};
    }
    if (comparison->is_whole && expected.kind != ENDING_EXIT) {
        return (struct mismatch){MISMATCH_NONE, last};
    }
    if (!comparison->is_whole && play->turn_count <= last) {
        return (struct mismatch){MISMATCH_UNREAD_INPUT, play->turn_count - 1};
    }
    const bool is_expected =
        play->end.kind == REPLY_WAITING
            ? expected.kind == ENDING_WAITING
            : expected.kind == ENDING_EXIT && expected.status == play->end.status;
    return (struct mismatch){is_expected ? MISMATCH_NONE : MISMATCH_ENDING, last};
}

/* The common case, which is much quicker to see for the whole play than turn by turn. */
static bool is_exact(const struct transcript *transcript, const struct play *play)
{
    bool is_same = transcript->pattern_count == 0 && transcript->ban_count == 0 &&
                   play->turn_count == transcript->turn_count;
    for (size_t turn = 0; is_same && turn < play->turn_count; turn++) {
        is_same = play->turn_ends[turn] == transcript->turns[turn].output_end;
    }
    return is_same && span_equals(play_text(play, PLAY_OUTPUT), buffer_span(&transcript->output));
}

struct mismatch compare_from(const struct comparison *comparison, size_t first_turn)
{
    const size_t turns = comparison->is_whole ? 1 : comparison->play->turn_count;
    const struct mismatch at_end = compare_endings(comparison);
    if (first_turn == 0 && is_exact(comparison->transcript, comparison->play)) {
        return at_end;
    }
    /* What a fault has cut off is not held against the output. */
    const size_t finished = turns - (at_end.kind == MISMATCH_FAULT);
    for (size_t turn = first_turn; turn < finished; turn++) {
        const struct passage passage = comparison_passage(comparison, turn);
        if (!passage_matches(&passage, comparison->rules)) {
            return (struct mismatch){MISMATCH_OUTPUT, turn};
        }
    }
    return at_end;
}

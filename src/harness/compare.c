#include "harness/compare.h"

struct passage comparison_passage(const struct comparison *comparison, size_t part)
{
    const struct transcript *transcript = comparison->transcript;
    const struct play *play = comparison->play;
    struct passage passage = {transcript_expectation(transcript, part), span_of(""),
                              comparison->rules, MATCH_ALL};
    if (part >= transcript->turn_count) {
        passage.actual = play_part(play, play->turn_count + part - transcript->turn_count);
    } else if (comparison->is_whole) {
        passage.expected = transcript_whole_expectation(transcript);
        passage.actual = comparison->whole_output;
        /* What a program does once it has printed all that is expected is then of no concern. */
        passage.extent = case_is_open_ended(comparison->test_case) ? MATCH_START : MATCH_ALL;
    } else if (part < play->turn_count) {
        passage.actual = play_part(play, part);
    }
    return passage;
}

bool part_matches(const struct comparison *comparison, size_t part)
{
    const struct passage passage = comparison_passage(comparison, part);
    if (passage_matches(&passage)) {
        return true;
    }
    SCOPED(alignment) alignment = {0};
    return passage.extent == MATCH_ALL &&
           wordings_align(comparison->wordings, &passage, &alignment) && !alignment.is_partial &&
           !alignment_first_difference(&alignment);
}

/* Where turns are not known, a program that waits after the wrong output can only be stopped by the
 * timeout, and one that has printed the right output may do as it likes. */
static bool has_faulted(const struct comparison *comparison)
{
    const struct play_end end = comparison->play->end;
    /* A fault in a turn that the checker caused is no departure from the transcript. */
    if (end.kind != REPLY_FAULT ||
        comparison->play->turn_count > comparison->transcript->turn_count) {
        return false;
    }
    return !comparison->is_whole || !case_is_open_ended(comparison->test_case) ||
           (end.fault != VERDICT_TIMED_OUT && !part_matches(comparison, 0));
}

/* Under '! any', a program may exit without waiting for the end of its input. It then counts as
 * having printed nothing in that turn. */
static size_t turns_taken(const struct comparison *comparison)
{
    const struct transcript *transcript = comparison->transcript;
    const struct play *play = comparison->play;
    if (play->turn_count > transcript->turn_count) {
        return transcript->turn_count;
    }
    const bool skips_end = transcript->ending.kind == ENDING_ANY &&
                           play->end.kind == REPLY_EXITED &&
                           play->turn_count < transcript->turn_count &&
                           transcript->turns[play->turn_count].cause == TURN_END_OF_INPUT;
    return comparison->is_whole ? 1 : play->turn_count + skips_end;
}

static bool is_expected_ending(const struct comparison *comparison)
{
    const struct ending expected = comparison->transcript->ending;
    const struct play_end end = comparison->play->end;
    if (expected.kind == ENDING_EXIT) {
        return end.kind == REPLY_EXITED &&
               (end.status == expected.status || (comparison->rules.ignore & IGNORE_EXIT_STATUS));
    }
    return comparison->is_whole || expected.kind == ENDING_ANY ||
           expected.kind == ENDING_CONTINUE ||
           (expected.kind == ENDING_WAITING && end.kind == REPLY_WAITING);
}

struct mismatch compare_endings(const struct comparison *comparison)
{
    const size_t last_played = comparison->play->turn_count - 1;
    const size_t last = comparison->transcript->turn_count - 1;
    if (has_faulted(comparison)) {
        return (struct mismatch){MISMATCH_FAULT, last_played};
    }
    if (!comparison->is_whole && turns_taken(comparison) <= last) {
        return (struct mismatch){MISMATCH_UNREAD_INPUT, last_played};
    }
    return (struct mismatch){is_expected_ending(comparison) ? MISMATCH_NONE : MISMATCH_ENDING,
                             last};
}

struct mismatch find_missing_file(const struct comparison *comparison)
{
    const size_t files = comparison->play->part_count - comparison->play->turn_count;
    return (struct mismatch){files < comparison->transcript->written.count ? MISMATCH_NO_FILE
                                                                           : MISMATCH_NONE,
                             transcript_written_part(comparison->transcript, files)};
}

size_t next_finished_part(const struct comparison *comparison, size_t part)
{
    const size_t first_file = comparison->transcript->turn_count;
    const size_t taken = turns_taken(comparison);
    /* What a fault has cut off is not held against the output. */
    if (part + 1 < taken || (part + 1 == taken && !has_faulted(comparison))) {
        return part;
    }
    part = part < first_file ? first_file : part;
    return part < find_missing_file(comparison).part ? part : SIZE_MAX;
}

/* The common case, which is much quicker to see for the whole play than part by part. */
static bool is_exact(const struct transcript *transcript, const struct play *play)
{
    bool is_same = transcript->pattern_count == 0 && transcript->ban_count == 0 &&
                   play->turn_count == transcript->turn_count &&
                   play->part_count == play->turn_count + transcript->written.count;
    for (size_t part = 0; is_same && part < play->part_count; part++) {
        is_same = play->part_ends[part] == transcript->turns[part].output_end;
    }
    return is_same && span_equals(play_text(play, PLAY_OUTPUT), buffer_span(&transcript->output));
}

struct mismatch compare(const struct comparison *comparison)
{
    const struct mismatch at_end = compare_endings(comparison);
    if (is_exact(comparison->transcript, comparison->play)) {
        return at_end;
    }
    /* A wrong ending comes before any file, in the transcript as in time. */
    const size_t end = at_end.kind == MISMATCH_NONE ? SIZE_MAX : comparison->transcript->turn_count;
    for (size_t part = 0; (part = next_finished_part(comparison, part)) < end; part++) {
        if (!part_matches(comparison, part)) {
            return (struct mismatch){MISMATCH_OUTPUT, part};
        }
    }
    return at_end.kind != MISMATCH_NONE ? at_end : find_missing_file(comparison);
}

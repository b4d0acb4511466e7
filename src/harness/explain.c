#include "harness/explain.h"

#include "transcript/diff.h"
#include "transcript/pair.h"
#include "util/text.h"

#include <stdlib.h>

#define INPUT_COLUMNS_SHOWN 64
#define ERROR_LINES_SHOWN 8
#define ERROR_COLUMNS_SHOWN 200

void add_file_and_line(struct buffer *out, const char *path, size_t line)
{
    add_visible(out, span_of(path));
    buffer_print(out, ":%zu: ", line);
}

static void add_turn_at(struct buffer *out, const struct test_case *test_case, size_t turn,
                        size_t line)
{
    const enum turn_cause cause = test_case->transcript->turns[turn].cause;
    add_file_and_line(out, test_case->path, line);
    buffer_print(out, "turn %zu, ", turn + 1);
    if (cause == TURN_INPUT) {
        buffer_add_text(out, "after the input '");
        add_visible_start(out, transcript_input(test_case->transcript, turn), INPUT_COLUMNS_SHOWN);
        buffer_add_text(out, "': ");
    } else {
        buffer_add_text(out, cause == TURN_START ? "at the start: " : "after the end of input: ");
    }
}

static size_t first_line_of(const struct transcript *transcript, size_t turn)
{
    return turn > 0 ? transcript->turns[turn].line : transcript->line;
}

void add_turn_start(struct buffer *out, const struct test_case *test_case, size_t turn)
{
    add_turn_at(out, test_case, turn, first_line_of(test_case->transcript, turn));
}

static void add_subject(struct buffer *out, const struct play *play)
{
    buffer_add_text(out, "the ");
    add_visible(out, play_text(play, PLAY_NOUN));
}

static size_t turn_that_expects(const struct transcript *transcript, size_t offset)
{
    size_t turn = 0;
    while (turn + 1 < transcript->turn_count && transcript->turns[turn].output_end <= offset) {
        turn++;
    }
    return turn;
}

static void add_place_of(struct buffer *message, const struct comparison *comparison, size_t turn,
                         struct difference first)
{
    const struct test_case *test_case = comparison->test_case;
    const struct transcript *transcript = comparison->transcript;
    if (test_case->is_pair) {
        const struct span before = span_slice(buffer_span(&transcript->output), 0, first.offset);
        char *path = pair_path(test_case->path, PAIR_OUTPUT_SUFFIX);
        add_file_and_line(message, path, span_count(before, '\n') + 1);
        free(path);
        return;
    }
    turn = comparison->is_whole ? turn_that_expects(transcript, first.offset) : turn;
    const size_t line =
        first.pattern ? first.pattern->line : transcript_line_of(transcript, turn, first.offset);
    if (comparison->is_whole) {
        add_file_and_line(message, test_case->path, line);
    } else {
        add_turn_at(message, test_case, turn, line);
    }
}

static void explain_output(struct buffer *message, struct buffer *detail,
                           const struct comparison *comparison, size_t turn)
{
    const struct play *play = comparison->play;
    const struct passage passage = comparison_passage(comparison, turn);
    add_place_of(message, comparison, turn,
                 diff_add(detail, &passage.expected, passage.actual, comparison->rules));
    buffer_add_text(message, "wrong output");

    /* Missing output is often only a symptom. */
    if (!comparison->is_whole && turn + 1 == play->turn_count && play->end.kind == REPLY_EXITED &&
        compare_endings(comparison).kind != MISMATCH_NONE) {
        buffer_add_text(detail, "then ");
        add_subject(detail, play);
        buffer_print(detail, " exited with status %d\n", play->end.status);
    }
}

static void explain_fault(struct buffer *message, struct buffer *detail,
                          const struct comparison *comparison, size_t turn)
{
    const struct play *play = comparison->play;
    if (play->is_whole || play->end.fault == VERDICT_UNUSABLE) {
        add_file_and_line(message, comparison->test_case->path,
                          first_line_of(comparison->transcript, turn));
    } else {
        add_turn_start(message, comparison->test_case, turn);
    }
    add_visible(message, play_text(play, PLAY_CAUSE));
    if (!comparison->is_whole) {
        const struct passage passage = comparison_passage(comparison, turn);
        if (passage.actual.length > 0 && !passage_matches(&passage, comparison->rules)) {
            diff_add(detail, &passage.expected, passage.actual, comparison->rules);
        }
    }
}

static void explain_unread_input(struct buffer *message, const struct comparison *comparison,
                                 size_t turn)
{
    add_turn_at(message, comparison->test_case, turn, comparison->transcript->turns[turn + 1].line);
    add_subject(message, comparison->play);
    buffer_print(message, " exited with status %d, and left the input from this line on unread",
                 comparison->play->end.status);
}

static void explain_ending(struct buffer *message, const struct comparison *comparison, size_t turn)
{
    const struct ending expected = comparison->transcript->ending;
    const struct play_end end = comparison->play->end;
    add_turn_at(message, comparison->test_case, turn, comparison->transcript->ending_line);
    if (expected.kind == ENDING_WAITING) {
        buffer_add_text(message, "wrong ending: expected '! waiting', but ");
    } else {
        buffer_print(message, "wrong ending: expected '! exit %d', but ", expected.status);
    }
    add_subject(message, comparison->play);
    if (end.kind == REPLY_WAITING) {
        buffer_add_text(message, " is still waiting for input");
    } else {
        buffer_print(message, " exited with status %d", end.status);
    }
}

void explain_mismatch(struct buffer *message, struct buffer *detail,
                      const struct comparison *comparison, struct mismatch mismatch)
{
    switch (mismatch.kind) {
    case MISMATCH_OUTPUT:
        explain_output(message, detail, comparison, mismatch.turn);
        break;
    case MISMATCH_FAULT:
        explain_fault(message, detail, comparison, mismatch.turn);
        break;
    case MISMATCH_UNREAD_INPUT:
        explain_unread_input(message, comparison, mismatch.turn);
        break;
    case MISMATCH_ENDING:
        explain_ending(message, comparison, mismatch.turn);
        break;
    case MISMATCH_NONE:
        break;
    }
}

void explain_silent_failure(struct buffer *message, struct buffer *detail,
                            const struct comparison *comparison)
{
    add_file_and_line(message, comparison->test_case->path, comparison->transcript->line);
    buffer_add_text(message, "not updated: ");
    add_subject(message, comparison->play);
    buffer_print(message, " printed nothing, and exited with status %d",
                 comparison->play->end.status);
    explain_errors(detail, comparison->play);
}

void explain_errors(struct buffer *detail, const struct play *play)
{
    struct span rest = play_text(play, PLAY_ERRORS);
    if (rest.length == 0) {
        return;
    }
    for (size_t lines = span_count(rest, '\n'); lines > ERROR_LINES_SHOWN; lines--) {
        span_take(&rest, '\n');
    }
    buffer_add_text(detail, "standard error:\n");
    while (rest.length > 0) {
        buffer_add_text(detail, "  ");
        add_visible_start(detail, span_take(&rest, '\n'), ERROR_COLUMNS_SHOWN);
        buffer_add_byte(detail, '\n');
    }
}

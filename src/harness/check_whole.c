#include "harness/check_whole.h"

#include "transcript/diff.h"
#include "transcript/pair.h"
#include "util/text.h"

#include <stdlib.h>
#include <unistd.h>

/* Plays every turn that the subject will take. Returns the last reply. */
static const struct reply *run_by_turns(struct finding *finding, struct buffer *output)
{
    struct subject *subject = finding->subject;
    const struct transcript *transcript = finding->transcript;
    const struct reply *reply = subject->start(subject, &finding->launch);
    buffer_add(output, reply->output);
    for (size_t turn = 1; turn < transcript->turn_count && reply->kind == REPLY_WAITING; turn++) {
        trail_enter_turn(finding->trail, transcript, turn);
        reply = transcript->turns[turn].cause == TURN_INPUT
                    ? subject->send(subject, transcript_input(transcript, turn))
                    : subject->end_input(subject);
        buffer_add(output, reply->output);
    }
    return reply;
}

static const struct reply *run_whole(struct finding *finding, const struct whole_input *input,
                                     struct buffer *output)
{
    struct subject *subject = finding->subject;
    if (!subject->run_whole) {
        return run_by_turns(finding, output);
    }
    const struct reply *reply = subject->run_whole(subject, &finding->launch, input);
    buffer_add(output, reply->output);
    return reply;
}

/* Which turn went wrong is not known, so the message names none. */
static void describe_fault(struct finding *finding, const struct reply *reply)
{
    if (finding->subject->run_whole) {
        add_visible(finding_fail_at(finding, reply->fault, finding->test_case->path,
                                    finding->transcript->line),
                    span_of(reply->cause));
    } else {
        finding_add_fault(finding, reply);
    }
}

static size_t line_in_transcript(const struct transcript *transcript, struct difference first)
{
    size_t turn = 0;
    while (turn + 1 < transcript->turn_count &&
           transcript->turns[turn].output_end <= first.offset) {
        turn++;
    }
    return first.pattern ? first.pattern->line : transcript_line_of(transcript, turn, first.offset);
}

static void describe_mismatch(struct finding *finding, const char *path, struct span actual,
                              enum extent extent)
{
    const struct transcript *transcript = finding->transcript;
    const struct expectation expected = transcript_whole_expectation(transcript);
    const bool is_substantial = finding_is_substantial(finding, &expected, actual, extent);
    struct buffer diff = {0};
    const struct difference first = diff_add(&diff, &expected, actual, finding->ignore);
    const size_t line =
        finding->test_case->is_pair
            ? span_count(span_slice(buffer_span(&transcript->output), 0, first.offset), '\n') + 1
            : line_in_transcript(transcript, first);
    const enum verdict verdict = is_substantial ? VERDICT_WRONG_OUTPUT : VERDICT_WHITE_SPACE;
    buffer_add_text(finding_fail_at(finding, verdict, path, line), "wrong output");
    buffer_add(&finding->detail, buffer_span(&diff));
    buffer_free(&diff);
}

/* The new NAME.out keeps the old one's byte-order mark and line ends. */
static void offer_output(struct finding *finding, struct span actual, struct buffer *scratch)
{
    const struct span old = finding->test_case->file;
    buffer_set(scratch, span_slice(old, 0, old.length - without_byte_order_mark(old).length));
    (uses_crlf(old) ? add_with_crlf : buffer_add)(scratch, actual);
    finding->verdict = VERDICT_UPDATED;
    finding->old_bytes = old;
    finding->new_bytes = buffer_span(scratch);
}

static void judge_pair(struct finding *finding, struct span printed, struct buffer *scratch)
{
    const struct expectation expected = transcript_whole_expectation(finding->transcript);
    char *path = pair_path(finding->test_case->path, PAIR_OUTPUT_SUFFIX);
    struct buffer actual = {0};
    add_with_lf(&actual, without_byte_order_mark(printed));
    const bool matches =
        output_matches(&expected, buffer_span(&actual), finding->ignore, MATCH_ALL);
    if (finding->settings->updates && (!matches || access(path, F_OK) != 0)) {
        offer_output(finding, buffer_span(&actual), scratch);
    } else if (!matches) {
        describe_mismatch(finding, path, buffer_span(&actual), MATCH_ALL);
    }
    buffer_free(&actual);
    free(path);
}

static void finish(struct finding *finding, const struct reply *reply, struct buffer *output)
{
    if (!verdict_is_pass(finding->verdict)) {
        finding_add_errors(finding, reply);
    }
    finding->subject->stop(finding->subject);
    buffer_free(output);
}

void check_pair(struct finding *finding, struct buffer *scratch)
{
    const struct expectation expected = transcript_whole_expectation(finding->transcript);
    const struct whole_input input = {buffer_span(&finding->transcript->input), true, &expected,
                                      finding->ignore};
    struct buffer output = {0};
    const struct reply *reply = run_whole(finding, &input, &output);
    if (reply->kind == REPLY_FAULT) {
        describe_fault(finding, reply);
    } else {
        judge_pair(finding, buffer_span(&output), scratch);
    }
    finish(finding, reply, &output);
}

void check_unsure(struct finding *finding)
{
    const struct transcript *transcript = finding->transcript;
    const char *path = finding->test_case->path;
    if (transcript->ending.kind == ENDING_NONE) {
        buffer_add_text(finding_fail_at(finding, VERDICT_CUT_SHORT, path, transcript->ending_line),
                        "the transcript was cut short, and cannot be completed without knowing "
                        "the turns");
        return;
    }
    const enum extent extent = transcript->ending.kind == ENDING_WAITING ? MATCH_START : MATCH_ALL;
    const struct expectation expected = transcript_whole_expectation(transcript);
    const struct whole_input input = {buffer_span(&transcript->input), extent == MATCH_ALL,
                                      &expected, finding->ignore};
    struct buffer output = {0};
    finding->verdict = VERDICT_PASSED;
    const struct reply *reply = run_whole(finding, &input, &output);
    const bool matches = output_matches(&expected, buffer_span(&output), finding->ignore, extent);
    /* Past '! waiting', what a program does is no longer the transcript's concern. And one that
     * waits after the wrong output can only be stopped by the timeout. */
    const bool is_excused = extent == MATCH_START && (matches || reply->fault == VERDICT_TIMED_OUT);
    if (reply->kind == REPLY_FAULT && !is_excused) {
        describe_fault(finding, reply);
    } else if (!matches) {
        describe_mismatch(finding, path, buffer_span(&output), extent);
    } else if (extent == MATCH_ALL) {
        trail_enter_turn(finding->trail, transcript, transcript->turn_count - 1);
        finding_check_ending(finding, reply);
    }
    finish(finding, reply, &output);
}

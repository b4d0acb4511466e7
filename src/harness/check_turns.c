#include "harness/check_turns.h"

#include "transcript/diff.h"
#include "util/text.h"

struct turns {
    struct finding *finding;
    struct revision *revision;
    bool is_revised;
    struct buffer drops; /* "LINE: what", for each pattern that the revision drops. */
};

static const struct reply *play_turn(struct finding *finding, size_t turn)
{
    struct subject *subject = finding->subject;
    trail_enter_turn(finding->trail, finding->transcript, turn);
    switch (finding->transcript->turns[turn].cause) {
    case TURN_START:
        return subject->start(subject, &finding->launch);
    case TURN_INPUT:
        return subject->send(subject, transcript_input(finding->transcript, turn));
    default:
        return subject->end_input(subject);
    }
}

static void describe_mismatch(struct finding *finding, enum verdict verdict, size_t turn,
                              struct span actual)
{
    const struct expectation expected = transcript_expectation(finding->transcript, turn);
    struct buffer diff = {0};
    const struct difference first = diff_add(&diff, &expected, actual, finding->ignore);
    const size_t line = first.pattern ? first.pattern->line
                                      : transcript_line_of(finding->transcript, turn, first.offset);
    buffer_add_text(finding_fail(finding, verdict, line), "wrong output");
    buffer_add(&finding->detail, buffer_span(&diff));
    buffer_free(&diff);
}

/* False if the check is over. It goes on past a difference in white space, to see whether that is
 * all that is wrong. */
static bool check_output(struct turns *turns, size_t turn, struct span actual)
{
    struct finding *finding = turns->finding;
    const struct expectation expected = transcript_expectation(finding->transcript, turn);
    if (output_matches(&expected, actual, finding->ignore, MATCH_ALL)) {
        return true;
    }
    if (finding->settings->updates) {
        revision_replace_turn(turns->revision, turn, actual, finding->ignore, &turns->drops);
        turns->is_revised = true;
        return true;
    }
    const bool is_substantial = finding_is_substantial(finding, &expected, actual, MATCH_ALL);
    if (is_substantial || finding->verdict == VERDICT_PASSED) {
        describe_mismatch(finding, is_substantial ? VERDICT_WRONG_OUTPUT : VERDICT_WHITE_SPACE,
                          turn, actual);
    }
    return !is_substantial;
}

static void describe_fault(struct finding *finding, size_t turn, const struct reply *reply)
{
    const struct expectation expected = transcript_expectation(finding->transcript, turn);
    finding_add_fault(finding, reply);
    if (reply->output.length > 0 &&
        !output_matches(&expected, reply->output, finding->ignore, MATCH_ALL)) {
        diff_add(&finding->detail, &expected, reply->output, finding->ignore);
    }
}

static void describe_unread_input(struct finding *finding, size_t turn, const struct reply *reply)
{
    buffer_print(
        finding_fail(finding, VERDICT_WRONG_EXIT, finding->transcript->turns[turn + 1].line),
        "the %s exited with status %d, and left the input from this line on unread",
        finding->subject->noun, reply->status);
}

static void check_ending(struct turns *turns, const struct reply *reply)
{
    struct finding *finding = turns->finding;
    if (finding_check_ending(finding, reply) || !finding->settings->updates) {
        return;
    }
    finding->verdict = VERDICT_PASSED;
    buffer_clear(&finding->message);
    const enum ending_kind kind = reply->kind == REPLY_WAITING ? ENDING_WAITING : ENDING_EXIT;
    revision_replace_ending(turns->revision, (struct ending){kind, reply->status});
    turns->is_revised = true;
}

/* Missing output is often only a symptom. */
static void note_surprising_exit(struct finding *finding, size_t turn, const struct reply *reply)
{
    const struct transcript *transcript = finding->transcript;
    const bool is_expected = turn + 1 == transcript->turn_count &&
                             transcript->ending.kind == ENDING_EXIT &&
                             transcript->ending.status == reply->status;
    if (reply->kind == REPLY_EXITED && !is_expected) {
        buffer_print(&finding->detail, "then the %s exited with status %d\n",
                     finding->subject->noun, reply->status);
    }
}

/* Returns the last reply. */
static const struct reply *play_turns(struct turns *turns)
{
    struct finding *finding = turns->finding;
    for (size_t turn = 0;; turn++) {
        const struct reply *reply = play_turn(finding, turn);
        if (reply->kind == REPLY_FAULT) {
            describe_fault(finding, turn, reply);
            return reply;
        }
        if (reply->kind == REPLY_UNSURE) {
            return reply;
        }
        if (!check_output(turns, turn, reply->output)) {
            note_surprising_exit(finding, turn, reply);
            return reply;
        }
        if (turn + 1 == finding->transcript->turn_count) {
            check_ending(turns, reply);
            return reply;
        }
        if (reply->kind == REPLY_EXITED) {
            describe_unread_input(finding, turn, reply);
            return reply;
        }
    }
}

static void offer_revision(struct turns *turns)
{
    struct finding *finding = turns->finding;
    finding->verdict = VERDICT_UPDATED;
    finding->old_bytes = finding->transcript->source;
    finding->new_bytes = revision_finish(turns->revision);
    finding->edit_offset = (size_t)(finding->old_bytes.bytes - finding->test_case->file.bytes);
    for (struct span rest = buffer_span(&turns->drops); rest.length > 0;) {
        add_visible(&finding->warnings, span_of(finding->test_case->path));
        buffer_add_byte(&finding->warnings, ':');
        buffer_add(&finding->warnings, span_take(&rest, '\n'));
        buffer_add_byte(&finding->warnings, '\n');
    }
}

static void warn_of_weaker_check(struct finding *finding, const char *cause)
{
    add_file_and_line(&finding->warnings, finding->test_case->path, finding->transcript->line);
    add_visible(&finding->warnings, span_of(cause));
    buffer_add_text(&finding->warnings,
                    "; so the output is compared as a whole, not turn by turn\n");
}

bool check_turns(struct finding *finding, struct revision *revision)
{
    struct turns turns = {.finding = finding, .revision = revision};
    revision_begin(revision, finding->transcript);
    const struct reply *last = play_turns(&turns);
    const bool is_sure = last->kind != REPLY_UNSURE;
    if (!is_sure) {
        warn_of_weaker_check(finding, last->cause);
    } else if (finding->verdict != VERDICT_PASSED) {
        finding_add_errors(finding, last);
    } else if (turns.is_revised) {
        offer_revision(&turns);
    }
    finding->subject->stop(finding->subject);
    buffer_free(&turns.drops);
    return is_sure;
}

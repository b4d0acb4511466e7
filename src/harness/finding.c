#include "harness/finding.h"

#include "util/text.h"

#define ERROR_LINES_SHOWN 8
#define ERROR_COLUMNS_SHOWN 200

static struct buffer *restart_message(struct finding *finding, enum verdict verdict)
{
    finding->verdict = verdict;
    buffer_clear(&finding->message);
    buffer_clear(&finding->detail);
    return &finding->message;
}

struct buffer *finding_fail(struct finding *finding, enum verdict verdict, size_t line)
{
    trail_add_place(restart_message(finding, verdict), finding->trail, finding->test_case->path,
                    line);
    return &finding->message;
}

struct buffer *finding_fail_at(struct finding *finding, enum verdict verdict, const char *path,
                               size_t line)
{
    add_file_and_line(restart_message(finding, verdict), path, line);
    return &finding->message;
}

void finding_add_fault(struct finding *finding, const struct reply *reply)
{
    const size_t line = finding->trail->line;
    struct buffer *message =
        reply->fault == VERDICT_UNUSABLE
            ? finding_fail_at(finding, reply->fault, finding->test_case->path, line)
            : finding_fail(finding, reply->fault, line);
    add_visible(message, span_of(reply->cause));
    if (reply->fault == VERDICT_TOO_MUCH_OUTPUT) {
        buffer_print(message, ": more than %s beyond what was expected (--max-output)",
                     format_size(finding->settings->max_output).text);
    }
}

static void add_ending(struct buffer *out, bool is_waiting, int status)
{
    if (is_waiting) {
        buffer_add_text(out, "'! waiting'");
    } else {
        buffer_print(out, "'! exit %d'", status);
    }
}

bool finding_check_ending(struct finding *finding, const struct reply *reply)
{
    const struct ending expected = finding->transcript->ending;
    const bool is_waiting = reply->kind == REPLY_WAITING;
    if (is_waiting ? expected.kind == ENDING_WAITING
                   : expected.kind == ENDING_EXIT && expected.status == reply->status) {
        return true;
    }
    struct buffer *message =
        finding_fail(finding, VERDICT_WRONG_EXIT, finding->transcript->ending_line);
    buffer_add_text(message, "wrong ending: expected ");
    add_ending(message, expected.kind == ENDING_WAITING, expected.status);
    buffer_print(message, ", but the %s ", finding->subject->noun);
    if (is_waiting) {
        buffer_add_text(message, "is still waiting for input");
    } else {
        buffer_print(message, "exited with status %d", reply->status);
    }
    return false;
}

bool finding_is_substantial(struct finding *finding, const struct expectation *expected,
                            struct span actual, enum extent extent)
{
    unsigned more = IGNORE_NOTHING;
    const enum likeness likeness =
        output_likeness(expected, actual, finding->ignore, extent, &more);
    if (likeness == LIKE_NOT || more == IGNORE_CASE) {
        finding->would_ignore = more;
        return true;
    }
    finding->would_ignore |= more;
    finding->is_beyond_ignoring |= likeness == LIKE_BUT_LINE_BREAKS;
    return false;
}

void finding_add_errors(struct finding *finding, const struct reply *reply)
{
    if (reply->errors.length == 0) {
        return;
    }
    struct span rest = reply->errors;
    for (size_t lines = span_count(rest, '\n'); lines > ERROR_LINES_SHOWN; lines--) {
        span_take(&rest, '\n');
    }
    buffer_add_text(&finding->detail, "standard error:\n");
    while (rest.length > 0) {
        buffer_add_text(&finding->detail, "  ");
        add_visible_start(&finding->detail, span_take(&rest, '\n'), ERROR_COLUMNS_SHOWN);
        buffer_add_byte(&finding->detail, '\n');
    }
}

void finding_add_advice(struct finding *finding)
{
    struct buffer *message = &finding->message;
    unsigned flags = finding->would_ignore;
    if (finding->verdict == VERDICT_WRONG_OUTPUT && flags == IGNORE_CASE) {
        buffer_add_text(message, "; only letter case differs here, which --ignore=case accepts");
    } else if (finding->verdict == VERDICT_WHITE_SPACE && finding->is_beyond_ignoring) {
        buffer_add_text(message, "; only white space differs, in line breaks, which no --ignore "
                                 "accepts");
    } else if (finding->verdict == VERDICT_WHITE_SPACE) {
        flags &= flags & IGNORE_SPACE ? ~(unsigned)IGNORE_TRAILING_SPACE : ~0U;
        buffer_add_text(message, "; only white space differs, which --ignore=");
        ignore_add_names(message, flags);
        buffer_add_text(message, " accepts");
    }
}

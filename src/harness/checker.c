#include "harness/checker.h"

#include "program/command.h"
#include "util/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define REASON_LINES 40
#define REASON_COLUMNS 300

/* Python ends with status 1 after this, though the fault is the checker's own. */
#define UNCAUGHT_EXCEPTION "Traceback (most recent call last):"

struct checker {
    char *folder;
    struct workspace workspace;
    struct command command;
};

/* A byte that is not UTF-8 becomes U+FFFD. */
static void add_json_string(struct buffer *out, struct span text)
{
    buffer_add_byte(out, '"');
    while (text.length > 0) {
        uint32_t code = 0;
        const size_t length = utf8_decode(text, &code);
        if (length == 0 || code < ' ') {
            buffer_print(out, code == '\n' ? "\\n" : "\\u%04x", length == 0 ? 0xFFFD : code);
        } else {
            buffer_add_text(out, code == '"' || code == '\\' ? "\\" : "");
            buffer_add(out, span_slice(text, 0, length));
        }
        text = span_from(text, length > 0 ? length : 1);
    }
    buffer_add_byte(out, '"');
}

static void add_turn(struct buffer *out, const struct transcript *transcript,
                     const struct play *play, size_t turn)
{
    const enum turn_cause cause = transcript->turns[turn].cause;
    buffer_add_text(out, cause == TURN_INPUT ? "{\"input\": "
                         : cause == TURN_KEY ? "{\"input\": null, \"key\": "
                                             : "{\"input\": null");
    if (cause == TURN_INPUT || cause == TURN_KEY) {
        add_json_string(out, transcript_input(transcript, turn));
    }
    buffer_add_text(out, ", \"output\": ");
    add_json_string(out, play_part(play, turn));
    buffer_add_byte(out, '}');
}

static void add_files(struct buffer *out, const struct file_set *written, const struct play *play)
{
    for (size_t i = 0; i < written->count; i++) {
        buffer_add_text(out, i == 0 ? ", \"files\": {" : ", ");
        add_json_string(out, span_of(written->files[i].name));
        buffer_add_text(out, ": ");
        add_json_string(out, play_part(play, play->turn_count + i));
        buffer_add_text(out, i + 1 == written->count ? "}" : "");
    }
}

static void add_json(struct buffer *out, const struct transcript *transcript,
                     const struct play *play)
{
    buffer_add_text(out, "{\"check\": ");
    add_json_string(out, transcript->check);
    buffer_add_text(out, ", \"args\": [");
    for (size_t i = 0; i < transcript->arguments.count; i++) {
        buffer_add_text(out, i > 0 ? ", " : "");
        add_json_string(out, span_of(transcript->arguments.items[i]));
    }
    buffer_print(out, "], \"seed\": \"%" PRIu64 "\", \"exit\": ", transcript->seed);
    buffer_print(out, play->end.kind == REPLY_EXITED ? "%d" : "null", play->end.status);
    buffer_add_text(out, ", \"turns\": [");
    for (size_t turn = 0; turn < play->turn_count; turn++) {
        buffer_add_text(out, turn > 0 ? ", " : "");
        add_turn(out, transcript, play, turn);
    }
    buffer_add_byte(out, ']');
    add_files(out, &transcript->written, play);
    buffer_add_text(out, "}\n");
}

/* checker_free() must follow, also after a failure. */
static bool checker_prepare(struct checker *checker, const struct check_settings *settings,
                            struct error *error)
{
    const char *folder = settings->checker_folder ? settings->checker_folder : ".";
    const char *temporary = getenv("TMPDIR");
    *checker = (struct checker){.folder = realpath(folder, NULL)};
    if (!checker->folder) {
        return FAIL(error, "--checker: %s: %s", folder, strerror(errno));
    }
    checker->workspace =
        (struct workspace){.folder = checker->folder, .temporary = temporary ? temporary : "/tmp"};
    if (!command_prepare(&checker->command, settings->checker, &checker->workspace, error)) {
        return FAIL(error, "--checker: %s", error->message);
    }
    return true;
}

static void checker_free(struct checker *checker)
{
    command_free(&checker->command);
    free(checker->folder);
}

bool checker_find(const struct check_settings *settings, struct error *error)
{
    if (!settings->checker) {
        return true;
    }
    struct checker checker;
    const bool ok = checker_prepare(&checker, settings, error);
    checker_free(&checker);
    return ok;
}

/* Its first line ends the message, and the rest is the detail. */
static void add_reason(struct explanation *out, struct span reason)
{
    reason = span_from(reason, span_run_length(reason, '\n'));
    buffer_add_text(&out->cause, reason.length > 0 ? ": " : "");
    add_visible_start(&out->cause, span_trim_end(span_take(&reason, '\n')), REASON_COLUMNS);
    for (size_t lines = 0; reason.length > 0 && lines < REASON_LINES; lines++) {
        buffer_add_text(&out->detail, "  ");
        add_visible_start(&out->detail, span_take(&reason, '\n'), REASON_COLUMNS);
        buffer_add_byte(&out->detail, '\n');
    }
    buffer_add_text(&out->detail, reason.length > 0 ? "  ...\n" : "");
}

static enum verdict verdict_of(const struct reply *reply, struct span check,
                               struct explanation *out)
{
    const struct span errors = reply->errors.length > 0 ? reply->errors : span_of("");
    const bool has_exited = reply->kind == REPLY_EXITED;
    if (has_exited && reply->status == 0) {
        return VERDICT_PASSED;
    }
    if (has_exited && reply->status == 1 &&
        !memmem(errors.bytes, errors.length, UNCAUGHT_EXCEPTION, strlen(UNCAUGHT_EXCEPTION))) {
        buffer_add_text(&out->cause, "the check '");
        add_visible(&out->cause, check);
        buffer_add_text(&out->cause, "' failed");
        add_reason(out, reply->output.length > 0 ? reply->output : errors);
        return VERDICT_WRONG_OUTPUT;
    }
    if (!has_exited) {
        add_visible(&out->cause, span_of(reply->cause));
    } else if (reply->status == 1) {
        buffer_add_text(&out->cause, "the checker ended with an uncaught exception");
    } else {
        buffer_print(&out->cause, "the checker exited with status %d, not 0 or 1", reply->status);
    }
    /* Where a class is marked, the message alone is shown. */
    add_reason(out,
               span_last_line(span_slice(errors, 0, errors.length - span_ends_with(errors, "\n"))));
    explain_with_text(out, "its standard error", errors);
    return VERDICT_UNUSABLE;
}

static struct program *start(const struct checker *checker, double timeout, const struct span *json,
                             struct error *error)
{
    const struct program_plan plan = {
        .noun = "checker",
        .timeout_option = " (--timeout)",
        .limits = {.seconds = timeout, .output = DEFAULT_MAX_OUTPUT},
        .errors = ERRORS_KEPT,
        .input = json,
        .is_pair = true,
        .is_unwatched = true,
    };
    return command_start(&checker->command, NULL, NULL, plan, error);
}

enum verdict checker_run(const struct check_settings *settings, const struct test_case *test_case,
                         const struct play *play, struct explanation *out)
{
    add_file_and_line(&out->place, test_case->path, test_case->transcript->line);
    if (play->is_whole) {
        buffer_add_text(&out->cause, "the checker cannot be asked without knowing the turns");
        return VERDICT_UNUSABLE;
    }
    struct buffer json = {0};
    add_json(&json, test_case->transcript, play);
    const struct span input = buffer_span(&json);
    struct checker checker;
    struct error error;
    struct program *program = checker_prepare(&checker, settings, &error)
                                  ? start(&checker, settings->timeout, &input, &error)
                                  : NULL;
    enum verdict verdict = VERDICT_UNUSABLE;
    if (program) {
        verdict = verdict_of(program_run_turn(program), test_case->transcript->check, out);
    } else {
        add_visible(&out->cause, span_of(error.message));
    }
    program_stop(program);
    checker_free(&checker);
    buffer_free(&json);
    return verdict;
}

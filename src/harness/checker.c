#include "harness/checker.h"

#include "program/command.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define REASON_LINES 40
#define REASON_COLUMNS 300
#define REASON_KEPT (64 * KIB)
#define NOTES_KEPT KIB
#define MOST_MOVES 10000

#define HOW_TO_ANSWER "; it must print a line such as '> text', and flush its output"

/* Python ends with status 1 after this, though the fault is the checker's own. */
#define UNCAUGHT_EXCEPTION "Traceback (most recent call last):"

struct checker {
    char *folder;
    struct workspace workspace;
    struct command command;
    struct program *program;

    /* Of one that plays on. */
    const struct test_case *test_case;
    struct play *play;
    double timeout;
    const struct reply *reply; /* Its last, or NULL. */
    struct buffer json, move, reason;
    struct buffer printed; /* Of which the first `taken` bytes have been dealt with. */
    size_t taken;
};

/* The JSON that it reads. */

/* A byte that is not UTF-8 becomes U+FFFD. */
static void add_json_string(struct buffer *out, struct span text)
{
    buffer_add_byte(out, '"');
    while (text.length > 0) {
        uint32_t code = 0;
        const size_t length = utf8_decode(text, &code);
        if (code == '\n') {
            buffer_add_text(out, "\\n");
        } else if (length == 0 || code < ' ') {
            buffer_print(out, "\\u%04x", length == 0 ? 0xFFFD : code);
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

static void add_exit(struct buffer *out, const struct play *play, size_t turn)
{
    const bool has_exited = turn + 1 == play->turn_count && play->end.kind == REPLY_EXITED;
    buffer_print(out, has_exited ? "\"exit\": %d" : "\"exit\": null", play->end.status);
}

static void add_json_strings(struct buffer *out, const struct words *words)
{
    buffer_add_byte(out, '[');
    for (size_t i = 0; i < words->count; i++) {
        buffer_add_text(out, i > 0 ? ", " : "");
        add_json_string(out, span_of(words->items[i]));
    }
    buffer_add_byte(out, ']');
}

/* The play up to the turn `last`. */
static void add_json_play(struct buffer *out, const struct test_case *test_case,
                          const struct play *play, size_t last)
{
    const struct transcript *transcript = test_case->transcript;
    buffer_add_text(out, "{\"check\": ");
    add_json_string(out, transcript->check);
    buffer_add_text(out, ", \"args\": ");
    add_json_strings(out, &transcript->arguments);
    buffer_print(out, ", \"seed\": \"%" PRIu64 "\", ", transcript->seed);
    add_exit(out, play, last);
    buffer_add_text(out, ", \"turns\": [");
    for (size_t turn = 0; turn <= last; turn++) {
        buffer_add_text(out, turn > 0 ? ", " : "");
        add_turn(out, transcript, play, turn);
    }
    buffer_add_byte(out, ']');
    add_files(out, &transcript->written, play);
    if (case_continues(test_case)) {
        buffer_add_text(out, ", \"output\": ");
        add_json_string(out, play_part(play, last));
    }
    if (case_continues(test_case) && test_case->earlier) {
        buffer_print(out, ", \"plays\": %u, \"earlier\": ", transcript->plays);
        add_json_strings(out, test_case->earlier);
    }
    buffer_add_byte(out, '}');
}

static void add_json_turn(struct buffer *out, const struct play *play, size_t turn)
{
    buffer_add_text(out, "{\"output\": ");
    add_json_string(out, play_part(play, turn));
    buffer_add_text(out, ", ");
    add_exit(out, play, turn);
    buffer_add_byte(out, '}');
}

/* Its process, and its verdict. */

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
    program_stop(checker->program);
    command_free(&checker->command);
    buffer_free(&checker->json);
    buffer_free(&checker->move);
    buffer_free(&checker->reason);
    buffer_free(&checker->printed);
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

static enum verdict verdict_of(const struct reply *reply, struct span reason, struct span check,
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
        add_reason(out, reason.length > 0 ? reason : errors);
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

static bool start(struct checker *checker, const struct check_settings *settings,
                  struct program_plan plan, struct buffer *cause)
{
    plan.noun = "checker";
    plan.timeout_option = " (--timeout)";
    plan.limits = (struct limits){.seconds = settings->timeout, .output = DEFAULT_MAX_OUTPUT};
    plan.errors = ERRORS_KEPT;
    struct error error;
    if (checker_prepare(checker, settings, &error)) {
        checker->program = command_start(&checker->command, NULL, NULL, plan, &error);
    }
    if (!checker->program) {
        add_visible(cause, span_of(error.message));
    }
    return checker->program != NULL;
}

enum verdict checker_run(const struct check_settings *settings, const struct test_case *test_case,
                         const struct play *play, struct explanation *out)
{
    add_file_and_line(&out->place, test_case->path, test_case->transcript->line);
    if (play->is_whole) {
        buffer_add_text(&out->cause, "the checker cannot be asked without knowing the turns");
        return VERDICT_UNUSABLE;
    }
    SCOPED(buffer) json = {0};
    add_json_play(&json, test_case, play, play->turn_count - 1);
    buffer_add_byte(&json, '\n');
    const struct span input = buffer_span(&json);
    const struct program_plan plan = {.input = &input, .is_pair = true, .is_unwatched = true};
    struct checker checker;
    enum verdict verdict = VERDICT_UNUSABLE;
    if (start(&checker, settings, plan, &out->cause)) {
        const struct reply *reply = program_run_turn(checker.program);
        verdict = verdict_of(reply, reply->output, test_case->transcript->check, out);
    }
    checker_free(&checker);
    return verdict;
}

/* A checker that plays on. It runs on a terminal, where most languages flush each line unasked, and
 * where one that waits without having answered is seen at once. */

static bool hand_over_at_once(void *context, struct span output)
{
    (void)context;
    (void)output;
    return true;
}

struct checker *checker_start(const struct check_settings *settings,
                              const struct test_case *test_case, struct play *play)
{
    struct checker *checker = allocate(1, sizeof *checker);
    buffer_clear(&play->texts[PLAY_NOTES]);
    buffer_clear(&play->texts[PLAY_OBJECTION]);
    buffer_clear(&play->texts[PLAY_REASON]);
    play->checked = VERDICT_UNUSABLE;
    /* With that variable, Python reads a terminal one byte at a time. */
    const struct program_plan plan = {
        .conditions.format = 2, .emptied = "PYTHONUNBUFFERED", .notice = hand_over_at_once};
    start(checker, settings, plan, &play->texts[PLAY_OBJECTION]);
    checker->test_case = test_case;
    checker->play = play;
    checker->timeout = settings->timeout;
    return checker;
}

void checker_stop(struct checker *checker)
{
    checker_free(checker);
    free(checker);
}

/* False once it has ended, or waits with nothing more to say. */
static bool take_line(struct checker *checker, struct span *line)
{
    for (;;) {
        const struct reply *reply = checker->reply;
        const bool has_ended = reply && reply->kind != REPLY_WAITING;
        struct span rest = span_from(buffer_span(&checker->printed), checker->taken);
        if (memchr(rest.bytes, '\n', rest.length) || (has_ended && rest.length > 0)) {
            *line = span_take(&rest, '\n');
            checker->taken = checker->printed.length - rest.length;
            return true;
        }
        if (has_ended || (reply && reply->output.length == 0)) {
            return false;
        }
        if (rest.length == 0) {
            checker->printed.length = checker->taken = 0;
        }
        checker->reply = program_run_turn(checker->program);
        buffer_add(&checker->printed, checker->reply->output);
    }
}

static void take_verdict(struct checker *checker)
{
    struct play *play = checker->play;
    struct reply reply = *checker->reply;
    struct error silence;
    if (reply.kind == REPLY_WAITING ||
        (reply.kind == REPLY_FAULT && reply.fault == VERDICT_TIMED_OUT)) {
        set_error(&silence, "%s without an answer" HOW_TO_ANSWER,
                  reply.kind == REPLY_WAITING ? "the checker waits for input" : reply.cause);
        reply.cause = silence.message;
    }
    const struct span reason = buffer_span(&checker->reason);
    SCOPED(explanation) why = {0};
    play->checked = verdict_of(&reply, reason, checker->test_case->transcript->check, &why);
    /* No checker can be expected to make sense of a program's dying words. */
    if (play->checked == VERDICT_UNUSABLE && play->end.kind == REPLY_EXITED &&
        play->end.status != 0 && holds_traceback(play_part(play, play->turn_count - 1), true)) {
        play->checked = VERDICT_CRASHED;
        explanation_clear(&why);
        buffer_add_text(&why.cause, "the program ended with an uncaught error");
    }
    buffer_add(&play->texts[PLAY_OBJECTION], buffer_span(&why.cause));
    buffer_add(&play->texts[PLAY_REASON], buffer_span(&why.detail));
    buffer_add(&play->texts[PLAY_NOTES],
               span_slice(reason, 0, reason.length < NOTES_KEPT ? reason.length : NOTES_KEPT));
}

static bool parse_move(const struct line *line, struct buffer *text, struct move *move,
                       struct error *error)
{
    buffer_clear(text);
    if (line->kind == LINE_KEY) {
        struct key key;
        *move = (struct move){TURN_KEY, span_trim(line->text)};
        return key_parse(move->text, &key, error);
    }
    if (line->kind == LINE_INPUT_END) {
        *move = (struct move){TURN_END_OF_INPUT, span_of("")};
        return span_is(line->text, "end") || FAIL(error, "expected '< end'");
    }
    const bool is_decoded = line_decode(line, text, error);
    *move = (struct move){TURN_INPUT, buffer_span(text)};
    return is_decoded && check_input_line(move->text, error);
}

static bool take_answer(struct checker *checker, struct move *move)
{
    for (struct span text; take_line(checker, &text);) {
        const struct line line = line_take(&(struct span){text.bytes, text.length});
        if (line.kind == LINE_INPUT || line.kind == LINE_KEY || line.kind == LINE_INPUT_END) {
            struct error error;
            if (parse_move(&line, &checker->move, move, &error)) {
                return true;
            }
            set_error(&error, "the checker answered '%.*s': %s", SPAN_SHOWN(text), error.message);
            add_visible(&checker->play->texts[PLAY_OBJECTION], span_of(error.message));
            return false;
        }
        if (checker->reason.length < REASON_KEPT) {
            buffer_add(&checker->reason, text);
            buffer_add_byte(&checker->reason, '\n');
        }
    }
    take_verdict(checker);
    return false;
}

/* If not, that is the subject's failure. */
static bool can_make_move(struct checker *checker, size_t turn, struct move move)
{
    struct play *play = checker->play;
    const struct transcript *transcript = checker->test_case->transcript;
    struct buffer *cause = &play->texts[PLAY_OBJECTION];
    const bool has_exited = turn + 1 == play->turn_count && play->end.kind == REPLY_EXITED;
    if (!has_exited && turn + 1 - transcript->turn_count < MOST_MOVES) {
        return true;
    }
    play->checked = has_exited ? VERDICT_WRONG_EXIT : VERDICT_TIMED_OUT;
    if (!has_exited) {
        buffer_print(cause, "the game was not over after %d turns", MOST_MOVES);
        return false;
    }
    add_subject(cause, play);
    buffer_print(cause, " exited with status %d, but the check '", play->end.status);
    add_visible(cause, transcript->check);
    buffer_add_text(cause, "' went on to ");
    add_move(cause, move);
    return false;
}

bool checker_next_move(struct checker *checker, size_t turn, struct move *move)
{
    const struct play *play = checker->play;
    if (!checker->program || (turn + 1 == play->turn_count && play->end.kind == REPLY_FAULT)) {
        return false;
    }
    buffer_clear(&checker->json);
    if (turn + 1 == checker->test_case->transcript->turn_count) {
        add_json_play(&checker->json, checker->test_case, play, turn);
    } else {
        add_json_turn(&checker->json, play, turn);
    }
    program_allow(checker->program, checker->timeout, DEFAULT_MAX_OUTPUT);
    program_type_line(checker->program, buffer_span(&checker->json));
    return take_answer(checker, move) && can_make_move(checker, turn, *move);
}

bool checker_repeats(const struct check_settings *settings, const struct test_case *test_case,
                     struct play *play)
{
    struct checker *checker = checker_start(settings, test_case, play);
    struct span moves = play_text(play, PLAY_MOVES);
    bool is_same = true;
    struct move move;
    for (size_t turn = test_case->transcript->turn_count - 1;
         is_same && checker_next_move(checker, turn, &move); turn++) {
        const struct move kept = moves.length > 0
                                     ? take_move(test_case->transcript, turn + 1, &moves)
                                     : (struct move){TURN_START, span_of("")};
        is_same = move.cause == kept.cause && span_equals(move.text, kept.text);
    }
    checker_stop(checker);
    return is_same && moves.length == 0;
}

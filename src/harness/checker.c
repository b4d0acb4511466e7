#include "harness/checker.h"

#include "harness/explain.h"
#include "program/program.h"

#include <inttypes.h>

#define REASON_LINES 40
#define REASON_COLUMNS 300
#define REASON_KEPT (64 * KIB)
#define NOTES_KEPT KIB
#define MOST_MOVES 10000

/* Python ends with status 1 after this, though the fault is the checker's own. */
#define UNCAUGHT_EXCEPTION "Traceback (most recent call last):"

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

static void add_json_strings(struct buffer *out, const struct words *words)
{
    buffer_add_byte(out, '[');
    for (size_t i = 0; i < words->count; i++) {
        buffer_add_text(out, i > 0 ? ", " : "");
        add_json_string(out, span_of(words->items[i]));
    }
    buffer_add_byte(out, ']');
}

/* `before` ends in the member's name and colon. */
static void add_member(struct buffer *out, const char *before, struct span text)
{
    buffer_add_text(out, before);
    add_json_string(out, text);
}

static void add_exit(struct buffer *out, const struct play *play, size_t turn)
{
    buffer_print(out, play_exits_in(play, turn) ? ", \"exit\": %d" : ", \"exit\": null",
                 play->end.status);
}

static void add_turns(struct buffer *out, const struct transcript *transcript,
                      const struct play *play, size_t last)
{
    for (size_t turn = 0; turn <= last; turn++) {
        const enum turn_cause cause = transcript->turns[turn].cause;
        buffer_add_text(out, turn == 0 ? ", \"turns\": [{\"input\": " : "}, {\"input\": ");
        if (cause == TURN_INPUT || cause == TURN_KEY) {
            add_member(out, cause == TURN_KEY ? "null, \"key\": " : "",
                       transcript_input(transcript, turn));
        } else {
            buffer_add_text(out, "null");
        }
        add_member(out, ", \"output\": ", play_part(play, turn));
    }
    buffer_add_text(out, "}]");
}

/* The play up to the turn `last`. */
static void add_json_play(struct buffer *out, const struct test_case *test_case,
                          const struct play *play, size_t last)
{
    const struct transcript *transcript = test_case->transcript;
    const struct file_set *written = &transcript->written;
    add_member(out, "{\"check\": ", transcript->check);
    buffer_add_text(out, ", \"args\": ");
    add_json_strings(out, &transcript->arguments);
    buffer_print(out, ", \"seed\": \"%" PRIu64 "\"", transcript->seed);
    add_exit(out, play, last);
    add_turns(out, transcript, play, last);
    for (size_t i = 0; i < written->count; i++) {
        add_member(out, i == 0 ? ", \"files\": {" : ", ", span_of(written->files[i].name));
        add_member(out, ": ", play_part(play, play->turn_count + i));
        buffer_add_text(out, i + 1 == written->count ? "}" : "");
    }
    if (case_continues(test_case)) {
        add_member(out, ", \"output\": ", play_part(play, last));
    }
    if (case_continues(test_case) && test_case->series) {
        buffer_print(out, ", \"plays\": %u, \"earlier\": ", transcript->plays);
        add_json_strings(out, &test_case->series->earlier);
    }
    buffer_add_byte(out, '}');
}

/* Its process, and its verdict. */

/* Sets `program`. If that is NULL, it only finds the checker. */
static bool launch(struct program **program, const struct check_settings *settings,
                   struct program_plan plan, struct error *error)
{
    const char *named = settings->checker_folder ? settings->checker_folder : ".";
    const char *temporary = getenv("TMPDIR");
    SCOPED_FREE char *folder = realpath(named, NULL);
    if (!folder) {
        return FAIL_SYSTEM(error, "--checker: %s", named);
    }
    const struct workspace place = {.folder = folder, .temporary = temporary ? temporary : "/tmp"};
    SCOPED(command) command = {0};
    if (!command_prepare(&command, settings->checker, &place, error)) {
        return FAIL(error, "--checker: %s", error->message);
    }
    if (!program) {
        return true;
    }
    plan.noun = "checker";
    plan.timeout_option = " (--timeout)";
    plan.launch.timeout = settings->timeout;
    plan.launch.output_limit = DEFAULT_MAX_OUTPUT;
    plan.errors = ERRORS_KEPT;
    *program = program_start(&command, &plan, error);
    return *program != NULL;
}

bool checker_find(const struct check_settings *settings, struct error *error)
{
    return !settings->checker || launch(NULL, settings, (struct program_plan){0}, error);
}

/* Its first line ends the message, and the rest is the detail. */
static void add_reason(struct play *play, struct span reason)
{
    struct buffer *cause = &play->texts[PLAY_OBJECTION];
    reason = span_from(reason, span_run_length(reason, '\n'));
    buffer_add_text(cause, reason.length > 0 ? ": " : "");
    add_visible_start(cause, span_trim_end(span_take(&reason, '\n')), REASON_COLUMNS);
    for (size_t lines = 0; reason.length > 0 && lines < REASON_LINES; lines++) {
        add_indented_line(&play->texts[PLAY_REASON], span_take(&reason, '\n'), REASON_COLUMNS);
    }
    buffer_add_text(&play->texts[PLAY_REASON], reason.length > 0 ? "  ...\n" : "");
}

static enum verdict verdict_of(const struct reply *reply, struct span reason, struct span check,
                               struct play *play)
{
    struct buffer *cause = &play->texts[PLAY_OBJECTION];
    const struct span errors = reply->errors;
    if (reply->kind != REPLY_EXITED) {
        buffer_add_text(cause, reply->cause);
    } else if (reply->status == 0) {
        return VERDICT_PASSED;
    } else if (reply->status != 1) {
        buffer_print(cause, "the checker exited with status %d, not 0 or 1", reply->status);
    } else if (memmem(errors.bytes, errors.length, UNCAUGHT_EXCEPTION,
                      strlen(UNCAUGHT_EXCEPTION))) {
        buffer_add_text(cause, "the checker ended with an uncaught exception");
    } else {
        buffer_print(cause, "the check '%.*s' failed", SPAN_WHOLE(check));
        add_reason(play, reason.length > 0 ? reason : errors);
        return VERDICT_WRONG_OUTPUT;
    }
    /* Where a class is marked, the message alone is shown. */
    add_reason(play,
               span_last_line(span_slice(errors, 0, errors.length - span_ends_with(errors, "\n"))));
    add_last_lines(&play->texts[PLAY_REASON], "its standard error", errors);
    return VERDICT_UNUSABLE;
}

static void clear_verdict(struct play *play)
{
    play->checked = VERDICT_UNUSABLE;
    buffer_clear(&play->texts[PLAY_NOTES]);
    buffer_clear(&play->texts[PLAY_OBJECTION]);
    buffer_clear(&play->texts[PLAY_REASON]);
}

void checker_judge(const struct check_settings *settings, const struct test_case *test_case,
                   struct play *play)
{
    struct buffer *cause = &play->texts[PLAY_OBJECTION];
    if (play->is_whole) {
        buffer_add_text(cause, "the checker cannot be asked without knowing the turns");
        return;
    }
    SCOPED(buffer) json = {0};
    add_json_play(&json, test_case, play, play->turn_count - 1);
    buffer_add_byte(&json, '\n');
    const struct span input = buffer_span(&json);
    const struct program_plan plan = {
        .input = &input, .launch.is_pair = true, .is_unwatched = true};
    struct program *program = NULL;
    struct error error;
    if (!launch(&program, settings, plan, &error)) {
        buffer_add_text(cause, error.message);
        return;
    }
    const struct reply *reply = program_run_turn(program);
    play->checked = verdict_of(reply, reply->output, test_case->transcript->check, play);
    program_stop(program);
}

/* A checker that plays on. It runs on a terminal, where most languages flush each line unasked, and
 * where one that waits without having answered is seen at once. */

static bool hand_over_at_once(void *context, struct span output)
{
    (void)context;
    (void)output;
    return true;
}

/* Starting Python takes about as long as a game, so the next play's checker does that meanwhile. */
struct checker checker_start(const struct check_settings *settings,
                             const struct test_case *test_case, struct play *play)
{
    /* With that variable, Python reads a terminal one byte at a time. */
    const struct program_plan plan = {
        .launch = {.setup.conditions.format = 2, .watch = hand_over_at_once},
        .emptied = "PYTHONUNBUFFERED"};
    struct play_series *series = test_case->series;
    struct checker checker = {settings, test_case, play, .program = NULL};
    struct error error;
    clear_verdict(play);
    if (series && series->next_checker) {
        checker.program = series->next_checker;
        series->next_checker = NULL;
    } else if (!launch(&checker.program, settings, plan, &error)) {
        buffer_add_text(&play->texts[PLAY_OBJECTION], error.message);
    }
    if (series && series->earlier.count + 1 < test_case->transcript->plays) {
        launch(&series->next_checker, settings, plan, &error);
    }
    return checker;
}

void checker_free(struct checker *checker)
{
    program_stop(checker->program);
    buffer_free(&checker->json);
    buffer_free(&checker->move);
    buffer_free(&checker->reason);
    buffer_free(&checker->printed);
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
    buffer_add(&checker->reason, span_from(buffer_span(&checker->printed), checker->taken));
    const struct span reason = buffer_span(&checker->reason);
    buffer_add(&play->texts[PLAY_NOTES], span_slice(reason, 0, MIN(reason.length, NOTES_KEPT)));
    struct reply reply = *checker->reply;
    struct error silence;
    if (reply.kind == REPLY_WAITING ||
        (reply.kind == REPLY_FAULT && reply.fault == VERDICT_TIMED_OUT)) {
        set_error(&silence, "%s; it must answer with a line such as '> text', and flush its output",
                  reply.kind == REPLY_WAITING ? "the checker waits for input" : reply.cause);
        reply.cause = silence.message;
        /* It may have meant a line as an answer, and left out the space or the newline. */
        add_last_lines(&play->texts[PLAY_REASON], "its output", reason);
    }
    play->checked = verdict_of(&reply, reason, checker->test_case->transcript->check, play);

    /* No checker can be expected to make sense of a program's dying words. */
    if (play->checked == VERDICT_UNUSABLE && play->end.kind == REPLY_EXITED &&
        play->end.status != 0 && holds_traceback(play_part(play, play->turn_count - 1), true)) {
        clear_verdict(play);
        play->checked = VERDICT_CRASHED;
        buffer_add_text(&play->texts[PLAY_OBJECTION], "the program ended with an uncaught error");
    }
}

static bool parse_move(const struct line *line, struct buffer *text, struct move *move,
                       struct error *error)
{
    if (line->kind == LINE_KEY) {
        struct key key;
        *move = (struct move){TURN_KEY, span_trim(line->text)};
        return key_parse(move->text, &key, error);
    }
    if (line->kind == LINE_INPUT_END) {
        *move = (struct move){TURN_END_OF_INPUT, span_of("")};
        return span_is(line->text, "end") || FAIL(error, "expected '< end'");
    }
    buffer_clear(text);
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
            buffer_print(&checker->play->texts[PLAY_OBJECTION], "the checker answered '%.*s': %s",
                         SPAN_SHOWN(text), error.message);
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

bool checker_next_move(struct checker *checker, size_t turn, struct move *move)
{
    struct play *play = checker->play;
    const struct transcript *transcript = checker->test_case->transcript;
    struct buffer *cause = &play->texts[PLAY_OBJECTION];
    if (turn + 1 == play->turn_count && play->end.kind == REPLY_FAULT) {
        play->checked = play->end.fault;
        return false;
    }
    if (!checker->program) {
        return false;
    }
    buffer_clear(&checker->json);
    if (turn + 1 == transcript->turn_count) {
        add_json_play(&checker->json, checker->test_case, play, turn);
    } else {
        add_member(&checker->json, "{\"output\": ", play_part(play, turn));
        add_exit(&checker->json, play, turn);
        buffer_add_byte(&checker->json, '}');
    }
    program_allow(checker->program, checker->settings->timeout);
    program_type_line(checker->program, buffer_span(&checker->json));
    if (!take_answer(checker, move)) {
        return false;
    }
    if (play_exits_in(play, turn)) {
        play->checked = VERDICT_WRONG_EXIT;
        buffer_print(cause, "the %s exited with status %d, but the check '%.*s' went on to ",
                     play_noun(play), play->end.status, SPAN_WHOLE(transcript->check));
        add_move(cause, *move);
        return false;
    }
    if (turn + 1 - transcript->turn_count >= MOST_MOVES) {
        play->checked = VERDICT_TIMED_OUT;
        buffer_print(cause, "the game was not over after %d turns", MOST_MOVES);
        return false;
    }
    return true;
}

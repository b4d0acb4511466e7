#include "tools/record.h"

#include "harness/explain.h"
#include "harness/harness.h"
#include "play/recording.h"
#include "tools/live_screen.h"
#include "transcript/diff.h"
#include "util/clock.h"

#include <unistd.h>

struct recorder {
    const struct record_settings *settings;
    struct subject *subject;
    struct launch launch;
    struct pin_notes notes;
    struct echo echo;
    const struct reply *reply; /* The last; NULL before the start. */
    bool moves_by_itself;      /* As any reply has said. */
    struct recording *file;    /* May be NULL. */
    struct buffer unwritten;   /* The turns wait here while there is no file. */
    enum verdict verdict;      /* Of the replay. */
};

/* Playing turns, and writing them down */

static bool is_over(const struct recorder *recorder)
{
    return recorder->reply->kind != REPLY_WAITING;
}

/* A file that cannot be written is given up. */
static bool write_turns(struct recorder *recorder, struct error *error)
{
    if (!recorder->file || recorder->unwritten.length == 0) {
        return true;
    }
    const enum step_outcome outcome =
        recording_add(recorder->file, buffer_span(&recorder->unwritten), is_over(recorder), error);
    buffer_clear(&recorder->unwritten);
    if (outcome != STEP_DONE) {
        recording_give_up(&recorder->file);
    }
    return outcome == STEP_DONE;
}

static enum status open_file(struct recorder *recorder, struct error *error)
{
    const enum status status =
        recording_open(&recorder->file, recorder->settings->path,
                       recorder->settings->force ? RECORD_REPLACE : RECORD_NEW, error);
    if (status != STATUS_OK) {
        return status;
    }
    return write_turns(recorder, error) ? STATUS_OK : STATUS_FAILED;
}

/* Ends the turn whose heading or input has just been added. */
static bool end_turn(struct recorder *recorder, struct error *error)
{
    const struct reply *reply = recorder->reply;
    recorder->moves_by_itself = recorder->moves_by_itself || reply->moves_by_itself;
    if (!reply_is_played(reply)) {
        return FAIL(error, "%s%s", reply->cause,
                    recorder->file ? "; this turn is not recorded" : "");
    }
    write_reply(&recorder->unwritten, reply);
    return write_turns(recorder, error);
}

/* With a sample, the file is opened only after the play. */
static enum status start(struct recorder *recorder, struct error *error)
{
    const struct setup *setup = &recorder->launch.setup;
    enum status status = recorder->settings->sample ? STATUS_OK : open_file(recorder, error);
    if (status != STATUS_OK) {
        return status;
    }
    recorder->reply = recorder->subject->start(recorder->subject, &recorder->launch);
    status =
        recording_check_start(recorder->file, recorder->reply, setup->conditions.format, error);
    if (status != STATUS_OK) {
        return status;
    }
    write_heading(&recorder->unwritten, &recorder->settings->heading, setup);
    return end_turn(recorder, error) ? STATUS_OK : STATUS_FAILED;
}

/* A program that neither ends nor crashes after the end of input is refused, and the recording
 * leaves it waiting. */
static enum step_outcome play_turn(struct recorder *recorder, struct typed typed,
                                   struct error *error)
{
    struct subject *subject = recorder->subject;
    recorder->echo.length = 0;
    if (typed.cause == TURN_INPUT) {
        write_input(&recorder->unwritten, typed.line);
        recorder->reply = subject->send(subject, typed.line);
    } else if (typed.cause == TURN_KEY) {
        write_key(&recorder->unwritten, typed.key);
        recorder->reply = subject->program->send_key(subject, typed.key);
    } else {
        /* Many programs print for ever from here on, so this turn is held back until it is over. */
        recorder->echo.is_on = false;
        write_end_of_input(&recorder->unwritten);
        recorder->reply = subject->end_input(subject);
    }
    if (end_turn(recorder, error)) {
        return STEP_DONE;
    }
    const struct reply *reply = recorder->reply;
    if (typed.cause == TURN_END_OF_INPUT && reply->kind == REPLY_FAULT &&
        reply->fault != VERDICT_CRASHED) {
        set_error(error, "after the end of input, %s; so the recording ends with '! waiting'",
                  reply->cause);
        return STEP_REFUSED;
    }
    return STEP_FAILED;
}

static enum status fail(enum status status, const struct error *error)
{
    complain("%s", error->message);
    return status;
}

/* For the last step of a play. */
static enum status status_after(enum step_outcome outcome, const struct error *error)
{
    if (outcome != STEP_DONE) {
        complain("%s", error->message);
    }
    return outcome == STEP_FAILED ? STATUS_FAILED : STATUS_OK;
}

/* Input from a person: lines, or keys for a screen */

/* Shows what has not been echoed, and keeps the last line in `prompt`. */
static enum step_outcome show_reply(const struct recorder *recorder, enum step_outcome outcome,
                                    struct buffer *prompt, struct error *error)
{
    const struct span output = recorder->reply->output;
    if (output.length > 0) {
        buffer_set(prompt, span_last_line(output));
    }
    if (!write_all(STDOUT_FILENO, echo_rest(&recorder->echo, output)) && outcome != STEP_FAILED) {
        set_system_error(error, "cannot write the output");
        return STEP_FAILED;
    }
    return outcome;
}

static enum status play_lines(struct recorder *recorder)
{
    struct error error;
    recorder->echo.is_on = true;
    const enum status started = start(recorder, &error);
    if (started != STATUS_OK) {
        terminal_end_line(STDOUT_FILENO, recorder->reply ? recorder->reply->output : span_of(""));
        return fail(started, &error);
    }
    SCOPED(line_reader) input = {.fd = STDIN_FILENO};
    SCOPED(buffer) prompt = {0};
    enum line_status read = LINE_READ;
    enum step_outcome outcome = show_reply(recorder, STEP_DONE, &prompt, &error);
    while (outcome == STEP_DONE && read == LINE_READ && !is_over(recorder)) {
        struct typed typed = {.cause = TURN_INPUT};
        read = line_reader_next(&input, &typed.line, &error);
        if (read == LINE_READ) {
            buffer_clear(&prompt);
        } else if (read == LINE_END_OF_INPUT && recorder->settings->records_end) {
            typed.cause = TURN_END_OF_INPUT;
        } else {
            break;
        }
        outcome = play_turn(recorder, typed, &error);
        if (outcome != STEP_REFUSED) {
            outcome = show_reply(recorder, outcome, &prompt, &error);
        }
    }
    /* Ctrl-D echoes nothing, and no message or shell's prompt should follow a prompt. */
    terminal_end_line(STDOUT_FILENO, buffer_span(&prompt));
    return read == LINE_FAILED ? fail(STATUS_USAGE, &error) : status_after(outcome, &error);
}

/* The terminal is restored before anything is said. */
static enum status play_screen(struct recorder *recorder)
{
    struct error error;
    struct live_screen *live = live_screen_open(recorder->subject, &recorder->launch, &error);
    if (!live) {
        return fail(STATUS_USAGE, &error);
    }
    const enum status started = start(recorder, &error);
    enum step_outcome outcome = started == STATUS_OK ? STEP_DONE : STEP_FAILED;
    struct typed typed = {.cause = TURN_START};
    while (outcome == STEP_DONE && typed.cause != TURN_END_OF_INPUT && !is_over(recorder)) {
        if (!live_screen_next(live, recorder->reply, &typed, &error)) {
            outcome = STEP_FAILED;
        } else if (typed.cause != TURN_END_OF_INPUT || recorder->settings->records_end) {
            outcome = play_turn(recorder, typed, &error);
        }
    }
    live_screen_close(live, recorder->reply);
    return started == STATUS_OK ? status_after(outcome, &error) : fail(started, &error);
}

/* Input from a sample, which is a run as a handout prints it, with the input and the output mixed.
 * The program tells them apart: wherever it waits, the rest of the sample's line was typed. */

struct sample {
    const char *path;
    struct contents contents;
    struct span text;
    struct span rest;       /* What has been neither printed nor typed yet. */
    const char *bare_enter; /* Where the last input stands, if that was empty. */
};

#define SHOWN_BEFORE 100 /* Bytes of a line, up to the difference. */
#define SHOWN_IN_ALL 200
#define NO_BREAK_SPACE "\u00A0"

/* What a word processor puts in the place of a plain character. */
static const struct lookalike {
    const char *text, *name;
} lookalikes[] = {
    {NO_BREAK_SPACE, "a non-breaking space (U+00A0)"},
    {"\u202F", "a narrow non-breaking space (U+202F)"},
    {"\u200B", "a zero-width space (U+200B)"},
    {"\u2018", "a curly quote (U+2018)"},
    {"\u2019", "a curly quote (U+2019)"},
    {"\u201C", "a curly quote (U+201C)"},
    {"\u201D", "a curly quote (U+201D)"},
    {"\u2013", "a dash (U+2013)"},
    {"\u2014", "a dash (U+2014)"},
    {"\u2212", "a minus sign (U+2212)"},
    {"\u2026", "an ellipsis in one character (U+2026)"},
    {"\uFB01", "the ligature fi (U+FB01)"},
    {"\uFB02", "the ligature fl (U+FB02)"},
};

static const struct lookalike *lookalike_at(struct span text)
{
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
        if (span_starts_with(text, span_of(lookalikes[i].text))) {
            return &lookalikes[i];
        }
    }
    return NULL;
}

static struct span skip_white_space(struct span text)
{
    while (text.length > 0 && (is_blank(text.bytes[0]) || text.bytes[0] == '\n')) {
        text = span_from(text, 1);
    }
    return text;
}

static bool load_sample(struct sample *sample, struct error *error)
{
    const char *path = sample->path;
    if (!contents_load(&sample->contents, path, TRANSCRIPT_SIZE_LIMIT, error)) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    sample->text = sample->rest = without_byte_order_mark(sample->contents.bytes);
    if (is_utf16(sample->text)) {
        return FAIL(error, "%s:1: the file is in UTF-16; save it as UTF-8", path);
    }
    if (span_count(sample->text, '\n') == 0 && span_count(span_trim(sample->text), '\r') > 0) {
        return FAIL(error, "%s:1: its lines end in CR alone; save it with LF or CRLF", path);
    }
    if (skip_white_space(sample->text).length == 0) {
        return FAIL(error, "%s:1: the sample is empty", path);
    }
    return true;
}

static size_t line_number(const struct sample *sample, const char *at)
{
    return span_count(span_slice(sample->text, 0, (size_t)(at - sample->text.bytes)), '\n') + 1;
}

/* Adds the line of `text` in which its end `rest` starts, as a line of a diff. */
static void add_line(struct buffer *out, char sign, struct span text, struct span rest)
{
    if (rest.length == 0) {
        return;
    }
    const size_t before = span_last_line(span_slice(text, 0, text.length - rest.length)).length;
    const size_t shown = MIN(before, SHOWN_BEFORE);
    struct span lines = span_from(text, text.length - rest.length - shown);
    buffer_print(out, "%c| ", sign);
    add_visible_start(out, span_trim(span_take(&lines, '\n')), SHOWN_IN_ALL);
    buffer_add_byte(out, '\n');
}

/* Says what the two lines would not show. */
static void add_cause(struct buffer *out, const struct sample *sample, struct span expected,
                      struct span actual)
{
    const struct lookalike *in_sample = lookalike_at(expected);
    const struct lookalike *lookalike = in_sample ? in_sample : lookalike_at(actual);
    uint32_t unused;
    if (expected.length > 0 && utf8_decode(expected, &unused) == 0) {
        buffer_add_text(out, "the sample is not in UTF-8; save it as that\n");
    } else if (lookalike) {
        buffer_print(out, "the difference is %s in the %s\n", lookalike->name,
                     in_sample ? "sample" : "program's output");
    } else if (sample->bare_enter) {
        buffer_print(out, "a bare Enter was typed for line %zu of the sample\n",
                     line_number(sample, sample->bare_enter));
    }
}

static void show_difference(const struct sample *sample, struct span output, struct span actual,
                            enum diff_form form)
{
    const struct span expected = skip_white_space(sample->rest);
    const char *at = expected.length > 0 ? expected.bytes : sample->rest.bytes;
    complain("%s:%zu: %s; nothing is written", sample->path, line_number(sample, at),
             expected.length == 0 ? "the sample ends here, but the program prints more"
             : actual.length == 0 ? "the program has ended, but the sample goes on"
                                  : "the program's output differs from the sample");
    SCOPED(buffer) lines = {0};
    add_line(&lines, '-', sample->text, expected);
    add_line(&lines, '+', output, actual);
    const struct span heading = span_of("@@ -the sample +the program @@");
    SCOPED(buffer) diff = {0};
    diff_add_line(&diff, (struct diff_line){DIFF_HUNK, DIFF_NEITHER, heading, span_of("")});
    diff_add_difference(&diff, buffer_span(&lines));
    SCOPED(buffer) text = {0};
    diff_print(&text, buffer_span(&diff), form);
    add_cause(&text, sample, expected, actual);
    write_all(STDERR_FILENO, buffer_span(&text));
}

/* Takes the output off the sample, as far as they agree, and returns what is left of it. */
static struct span match_output(struct sample *sample, struct span output)
{
    while ((output = skip_white_space(output)).length > 0) {
        uint32_t unused;
        const size_t length = utf8_decode(output, &unused);
        const struct span character = span_slice(output, 0, length > 0 ? length : 1);
        const struct span expected = skip_white_space(sample->rest);
        if (!span_starts_with(expected, character)) {
            break;
        }
        sample->rest = span_from(expected, character.length);
        output = span_from(output, character.length);
    }
    return output;
}

/* An empty line of the sample is a bare Enter only if the program did not print it. */
static void skip_printed_line_ends(struct sample *sample, struct span output)
{
    for (size_t i = output.length; i > 0; i--) {
        struct span after = sample->rest;
        if (output.bytes[i - 1] != '\n' && !is_blank(output.bytes[i - 1])) {
            return;
        }
        if (output.bytes[i - 1] == '\n') {
            if (span_trim(span_take(&after, '\n')).length > 0) {
                return;
            }
            sample->rest = after;
        }
    }
}

/* In the input, nothing would show that a character is not the one that it looks like. A
 * non-breaking space is never meant: it is most often the end of the prompt. */
static bool check_input(const struct sample *sample, struct span line, struct error *error)
{
    if (memmem(line.bytes, line.length, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE))) {
        return FAIL(error, "the input has %s; type a plain one there", lookalikes[0].name);
    }
    for (size_t i = 0; i < line.length; i++) {
        const struct lookalike *lookalike = lookalike_at(span_from(line, i));
        if (lookalike) {
            complain("%s:%zu: warning: the input has %s, which is typed as it stands", sample->path,
                     line_number(sample, line.bytes), lookalike->name);
            break;
        }
    }
    return check_input_line(line, error);
}

static enum diff_form diff_form_of(const struct record_settings *settings)
{
    return terminal_wants_color(STDERR_FILENO, settings->color) ? DIFF_COLORED : DIFF_CARETS;
}

/* Where the program waits, types the rest of the sample's line. */
static bool type_next_line(struct recorder *recorder, struct sample *sample, struct error *error)
{
    skip_printed_line_ends(sample, recorder->reply->output);
    const struct span line = span_trim(span_take(&sample->rest, '\n'));
    const struct typed typed = {.cause = TURN_INPUT, .line = line};
    sample->bare_enter = line.length == 0 ? line.bytes : NULL;
    if (!check_input(sample, line, error) || play_turn(recorder, typed, error) != STEP_DONE) {
        return FAIL(error, "%s:%zu: %s; nothing is written", sample->path,
                    line_number(sample, line.bytes), error->message);
    }
    return true;
}

/* Nothing is written until the output has matched the whole sample, in all but white space. */
static enum status play_sample(struct recorder *recorder, struct sample *sample)
{
    struct error error;
    enum status status = start(recorder, &error);
    while (status == STATUS_OK) {
        const struct span output = recorder->reply->output;
        const struct span unmatched = match_output(sample, output);
        const bool has_more = skip_white_space(sample->rest).length > 0;
        if (unmatched.length > 0 || (has_more && is_over(recorder))) {
            show_difference(sample, output, unmatched, diff_form_of(recorder->settings));
            return STATUS_FAILED;
        }
        if (!has_more) {
            status = open_file(recorder, &error);
            break;
        }
        status = type_next_line(recorder, sample, &error) ? STATUS_OK : STATUS_FAILED;
    }
    if (status != STATUS_OK) {
        return fail(status, &error);
    }
    if (is_over(recorder) || !recorder->settings->records_end) {
        return STATUS_OK;
    }
    const struct typed end = {.cause = TURN_END_OF_INPUT};
    return status_after(play_turn(recorder, end, &error), &error);
}

/* The review, which tells the person why their recording may not serve as a test */

/* A shell's statuses for a command that it could not run. */
#define CANNOT_RUN 126
#define NOT_FOUND 127

#define CURSOR_QUERY_AS_WRITTEN "\\x1b[6n"

/* While the program still runs: warns of an ending that was hardly meant. */
static void review_last_turn(const struct recorder *recorder)
{
    const struct reply *reply = recorder->reply;
    if (reply->kind == REPLY_WAITING && !recorder->settings->records_end) {
        complain("the input ran out, so the recording ends with '! waiting'; --eof would record "
                 "what the program does then");
    }
    if (!recorder->moves_by_itself && pin_notes_has(&recorder->notes, PIN_NOTE_ALARM)) {
        complain("warning: the program sets an alarm; if that makes it move by itself, the test "
                 "will fail now and then");
    }
    if (reply->kind == REPLY_EXITED && reply->status != 0 &&
        (reply->status == CANNOT_RUN || reply->status == NOT_FOUND ||
         holds_traceback(reply->output, true))) {
        complain("warning: the last turn looks like an accident, such as an uncaught exception; "
                 "the test now demands that message, and status %d",
                 reply->status);
    }
}

/* Warns of a program that needs a screen, and was recorded as lines. */
static void review_curses(const struct recorder *recorder)
{
    if (recorder->settings->setup.conditions.screen.columns > 0) {
        return;
    }
    if (pin_notes_has(&recorder->notes, PIN_NOTE_CURSES)) {
        complain("warning: the program draws with curses, and a transcript of lines misses what it "
                 "draws; record it with --screen");
    } else if (file_contains(recorder->settings->path, span_of(CURSOR_QUERY_AS_WRITTEN))) {
        complain("warning: the program asks where the cursor is, and may take the input for the "
                 "answer; record it with --screen");
    }
}

/* For --exec --record, which writes format 1: points to `record` where that would do better. */
static void review_older_spelling(const struct recorder *recorder)
{
    if (pin_notes_has(&recorder->notes, PIN_NOTE_SEED_IGNORED)) {
        complain("warning: the program's own seed was ignored; 'gamehost record' keeps it");
    }
    if (pin_notes_has(&recorder->notes, PIN_NOTE_CURSES)) {
        complain("warning: the program draws with curses; 'gamehost record --screen' records that");
    }
}

static bool show_failure(void *context, const struct result *result)
{
    struct recorder *recorder = context;
    recorder->verdict = result->verdict;
    if (result->verdict != VERDICT_PASSED) {
        SCOPED(buffer) text = {0};
        buffer_add(&text, result->texts[RESULT_MESSAGE]);
        buffer_add_byte(&text, '\n');
        diff_print(&text, result->texts[RESULT_DIFF], diff_form_of(recorder->settings));
        buffer_add(&text, result->texts[RESULT_DETAIL]);
        write_all(STDERR_FILENO, buffer_span(&text));
    }
    return true;
}

/* A slow program gets the time that it took before, since slowness is no difference. */
static void replay_once(struct recorder *recorder, double played_seconds)
{
    const struct check_settings settings = {.timeout = DEFAULT_TIMEOUT + 2 * played_seconds,
                                            .max_output = DEFAULT_MAX_OUTPUT};
    recorder->verdict = VERDICT_UNUSABLE;
    SCOPED(file_list) files = {0};
    file_list_add_transcript(&files, recorder->settings->path);
    const struct check_plan plan = {.settings = &settings,
                                    .files = &files,
                                    .end = files.count,
                                    .subject = recorder->subject,
                                    .take = show_failure,
                                    .context = recorder};
    const double began = clock_seconds();
    check_cases(&plan, &(struct check_progress){0});
    const double seconds = clock_seconds() - began;
    if (recorder->verdict == VERDICT_PASSED && seconds > DEFAULT_TIMEOUT) {
        complain("warning: the replay took %.0f s, so it may need a --timeout above the usual %d",
                 seconds, DEFAULT_TIMEOUT);
    }
}

static void find_cause(const struct recorder *recorder, struct error *cause)
{
    struct command command;
    if (recorder->settings->exec.is_unpinned) {
        set_error(cause, "--no-pin left its random numbers and its clock free");
        return;
    }
    if (command_prepare(&command, recorder->settings->exec.command, NULL, cause) &&
        !command_resists_pinning(&command, cause)) {
        pin_notes_explain(&recorder->notes, cause);
    }
    command_free(&command);
}

/* Replays the finished file, unless the settings say not to. If it does not repeat, shows the
 * first difference and the likely cause, and returns 1. */
static enum status review_recording(struct recorder *recorder, double played_seconds)
{
    const struct record_settings *settings = recorder->settings;
    struct stat file;
    const bool is_checked =
        !settings->skips_check && stat(settings->path, &file) == 0 && S_ISREG(file.st_mode);
    if (is_checked) {
        replay_once(recorder, played_seconds);
    }
    if (recorder->moves_by_itself) {
        complain("%s is kept, but cannot be trusted: the program moves by itself, on a timer, so "
                 "its turns may not repeat",
                 settings->path);
        return STATUS_FAILED;
    }
    if (recorder->verdict == VERDICT_UNUSABLE) {
        complain("%s is kept, but could not be replayed", settings->path);
        return STATUS_FAILED;
    }
    if (recorder->verdict != VERDICT_PASSED) {
        struct error cause;
        find_cause(recorder, &cause);
        complain("%s is kept, but does not replay: %s", settings->path, cause.message);
        return STATUS_FAILED;
    }
    if (is_checked && isatty(STDERR_FILENO)) {
        complain("%s is recorded, and replays", settings->path);
    }
    return STATUS_OK;
}

/* The command */

static bool is_older_spelling(const struct record_settings *settings)
{
    return settings->setup.conditions.format < 2;
}

/* Ends the transcript, and adds what the program has left in this file. */
static bool add_written_file(struct recorder *recorder, const char *name, struct error *error)
{
    SCOPED(buffer) bytes = {0};
    SCOPED(buffer) text = {0};
    if (!recording_end_waiting(recorder->file, error)) {
        return false;
    }
    if (!recorder->subject->program->read_file(recorder->subject, name, &bytes, error)) {
        return false;
    }
    write_written_file(&text, name, buffer_span(&bytes));
    return recording_add(recorder->file, buffer_span(&text), true, error) == STEP_DONE;
}

static enum status play(struct recorder *recorder, struct sample *sample)
{
    const struct setup *setup = &recorder->launch.setup;
    struct error error;
    enum status status = setup->conditions.screen.columns > 0 ? play_screen(recorder)
                         : sample->path                       ? play_sample(recorder, sample)
                                                              : play_lines(recorder);
    if (status == STATUS_OK && !is_older_spelling(recorder->settings)) {
        review_last_turn(recorder);
        for (size_t i = 0; i < setup->written->count; i++) {
            const char *name = setup->written->files[i].name;
            if (!add_written_file(recorder, name, &error)) {
                complain("--written=%s is not recorded: %s", name, error.message);
                status = STATUS_FAILED;
            }
        }
    }
    if (!recording_close(&recorder->file, &error)) {
        status = fail(status == STATUS_OK ? STATUS_FAILED : status, &error);
    }
    recorder->subject->stop(recorder->subject);
    return status;
}

/* With a sample, the file would be met only after the play. And whoever has typed
 * --exec=python3 main.py needs a warning before being told of --force. */
static bool check_path_is_free(const struct record_settings *settings, struct error *error)
{
    struct stat file;
    if (settings->force || is_older_spelling(settings) || stat(settings->path, &file) != 0 ||
        !S_ISREG(file.st_mode)) {
        return true;
    }
    return FAIL(error, "%s: the file exists%s; --force replaces it", settings->path,
                file.st_size == 0 || file_contains(settings->path, span_of(FORMAT_NAME))
                    ? ""
                    : ", and is no transcript (a command of several words needs quotes)");
}

static void sample_free(struct sample *sample)
{
    contents_free(&sample->contents);
}

enum status record_run(const struct record_settings *settings)
{
    SCOPED(sample) sample = {.path = settings->sample};
    struct error error;
    if (!check_path_is_free(settings, &error) || (sample.path && !load_sample(&sample, &error))) {
        return fail(STATUS_USAGE, &error);
    }
    struct exec_settings exec = settings->exec;
    exec.is_for_recording = true;
    struct recorder recorder = {.settings = settings,
                                .subject = exec_subject_create(&exec, &error)};
    if (!recorder.subject) {
        return fail(STATUS_USAGE, &error);
    }
    recorder.notes = pin_notes_open();
    recorder.launch = (struct launch){.setup = settings->setup,
                                      .output_limit = DEFAULT_MAX_OUTPUT,
                                      .timeout = DEFAULT_TIMEOUT,
                                      .notes = recorder.notes.path,
                                      .is_live = true,
                                      .watch = echo_output,
                                      .context = &recorder.echo};
    const double began = clock_seconds();
    enum status status = play(&recorder, &sample);
    if (is_older_spelling(settings)) {
        review_older_spelling(&recorder);
    } else {
        review_curses(&recorder);
        if (status == STATUS_OK) {
            status = review_recording(&recorder, clock_seconds() - began);
        }
    }
    pin_notes_close(&recorder.notes);
    buffer_free(&recorder.unwritten);
    recorder.subject->destroy(recorder.subject);
    return status;
}

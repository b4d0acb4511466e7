#include "tools/record.h"

#include "harness/explain.h"
#include "harness/harness.h"
#include "program/environment.h"
#include "tools/record_screen.h"
#include "transcript/diff.h"
#include "transcript/transcript.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/text.h"

#include <unistd.h>

/* A sample is a run as a handout prints it, with the input and the output mixed. The program tells
 * them apart: wherever it waits, the rest of the sample's line is what was typed. */

/* A zeroed struct is empty. */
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

static bool load_sample(struct sample *sample, const char *path, struct error *error)
{
    sample->path = path;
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
    const size_t shown = before < SHOWN_BEFORE ? before : SHOWN_BEFORE;
    struct span lines = span_from(text, text.length - rest.length - shown);
    buffer_print(out, "%c| ", sign);
    add_visible_start(out, span_trim(span_take(&lines, '\n')), SHOWN_IN_ALL);
    buffer_add_byte(out, '\n');
}

static const char *describe_difference(struct span expected, struct span actual)
{
    return expected.length == 0 ? "the sample ends here, but the program prints more"
           : actual.length == 0 ? "the program has ended, but the sample goes on"
                                : "the program's output differs from the sample";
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
                            bool is_colored)
{
    const struct span expected = skip_white_space(sample->rest);
    const char *at = expected.length > 0 ? expected.bytes : sample->rest.bytes;
    complain("%s:%zu: %s; nothing is written", sample->path, line_number(sample, at),
             describe_difference(expected, actual));
    SCOPED(buffer) lines = {0};
    add_line(&lines, '-', sample->text, expected);
    add_line(&lines, '+', output, actual);
    const struct span heading = span_of("@@ -the sample +the program @@");
    SCOPED(buffer) diff = {0};
    diff_add_line(&diff, (struct diff_line){DIFF_HUNK, DIFF_NEITHER, heading, span_of("")});
    diff_add_difference(&diff, buffer_span(&lines));
    SCOPED(buffer) text = {0};
    diff_print(&text, buffer_span(&diff), is_colored ? DIFF_COLORED : DIFF_CARETS);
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

/* Types the sample's input into a program that has just been started. Complains, and is false, if
 * the output differs from the sample's in more than white space. */
static bool type_sample(struct sample *sample, struct recorder *recorder, bool is_colored)
{
    while (true) {
        const struct span output = recorder->reply->output;
        const struct span unmatched = match_output(sample, output);
        const bool has_more = skip_white_space(sample->rest).length > 0;
        if (unmatched.length > 0 || (has_more && recorder_is_over(recorder))) {
            show_difference(sample, output, unmatched, is_colored);
            return false;
        }
        if (!has_more) {
            return true;
        }
        skip_printed_line_ends(sample, output);
        const struct span line = span_trim(span_take(&sample->rest, '\n'));
        sample->bare_enter = line.length == 0 ? line.bytes : NULL;
        struct error error;
        if (!check_input(sample, line, &error) ||
            recorder_send_line(recorder, line, &error) != STEP_DONE) {
            complain("%s:%zu: %s; nothing is written", sample->path,
                     line_number(sample, line.bytes), error.message);
            return false;
        }
    }
}

/* The review tells the person who has just recorded a program why the recording may not serve as a
 * test. */

struct review {
    const struct record_settings *settings;
    struct subject *subject;
    struct pin_notes *notes;
    double seconds; /* That the play took, the person's thinking included. */
    bool moves_by_itself;
};

/* A shell's statuses for a command that it could not run. */
#define CANNOT_RUN 126
#define NOT_FOUND 127

#define CURSOR_QUERY_AS_WRITTEN "\\x1b[6n"

static bool looks_like_accident(const struct reply *reply)
{
    return reply->kind == REPLY_EXITED && reply->status != 0 &&
           (reply->status == CANNOT_RUN || reply->status == NOT_FOUND ||
            holds_traceback(reply->output, true));
}

/* While the program still runs: warns of an ending that was hardly meant. */
static void review_last_turn(struct review *review, const struct recorder *recorder)
{
    const struct reply *reply = recorder->reply;
    review->moves_by_itself = recorder->moves_by_itself;
    if (reply->kind == REPLY_WAITING && !recorder->program->records_end) {
        complain("the input ran out, so the recording ends with '! waiting'; --eof would record "
                 "what the program does then");
    }
    if (!review->moves_by_itself && pin_notes_has(review->notes, PIN_NOTE_ALARM)) {
        complain("warning: the program sets an alarm; if that makes it move by itself, the test "
                 "will fail now and then");
    }
    if (looks_like_accident(reply)) {
        complain("warning: the last turn looks like an accident, such as an uncaught exception; "
                 "the test now demands that message, and status %d",
                 reply->status);
    }
}

/* Warns of a program that needs a screen, and was recorded as lines. */
static void review_curses(const struct review *review)
{
    if (review->settings->program.conditions.screen.columns > 0) {
        return;
    }
    if (pin_notes_has(review->notes, PIN_NOTE_CURSES)) {
        complain("warning: the program draws with curses, and a transcript of lines misses what it "
                 "draws; record it with --screen");
    } else if (file_contains(review->settings->path, span_of(CURSOR_QUERY_AS_WRITTEN))) {
        complain("warning: the program asks where the cursor is, and may take the input for the "
                 "answer; record it with --screen");
    }
}

/* For --exec --record, which writes format 1: points to `record` where that would do better. */
static void review_older_spelling(const struct review *review)
{
    if (pin_notes_has(review->notes, PIN_NOTE_SEED_IGNORED)) {
        complain("warning: the program's own seed was ignored; 'gamehost record' keeps it");
    }
    if (pin_notes_has(review->notes, PIN_NOTE_CURSES)) {
        complain("warning: the program draws with curses; 'gamehost record --screen' records that");
    }
}

struct replay {
    const struct review *review;
    enum verdict verdict;
};

static bool show_failure(void *context, const struct result *result)
{
    struct replay *replay = context;
    replay->verdict = result->verdict;
    if (replay->verdict != VERDICT_PASSED) {
        SCOPED(buffer) text = {0};
        buffer_add(&text, result->texts[RESULT_MESSAGE]);
        buffer_add_byte(&text, '\n');
        const bool is_colored =
            terminal_wants_color(STDERR_FILENO, replay->review->settings->color);
        diff_print(&text, result->texts[RESULT_DIFF], is_colored ? DIFF_COLORED : DIFF_CARETS);
        buffer_add(&text, result->texts[RESULT_DETAIL]);
        write_all(STDERR_FILENO, buffer_span(&text));
    }
    return true;
}

/* A slow program gets the time that it took before, since slowness is no difference. */
static enum verdict replay_once(const struct review *review)
{
    const struct check_settings settings = {.timeout = DEFAULT_TIMEOUT + 2 * review->seconds,
                                            .max_output = DEFAULT_MAX_OUTPUT};
    struct replay replay = {.review = review, .verdict = VERDICT_UNUSABLE};
    SCOPED(file_list) files = {0};
    file_list_add_transcript(&files, review->settings->path);
    const struct check_plan plan = {.settings = &settings,
                                    .files = &files,
                                    .end = files.count,
                                    .subject = review->subject,
                                    .take = show_failure,
                                    .context = &replay};
    const double start = clock_seconds();
    check_cases(&plan, &(struct check_progress){0});
    const double seconds = clock_seconds() - start;
    if (replay.verdict == VERDICT_PASSED && seconds > DEFAULT_TIMEOUT) {
        complain("warning: the replay took %.0f s, so it may need a --timeout above the usual %d",
                 seconds, DEFAULT_TIMEOUT);
    }
    return replay.verdict;
}

static void find_cause(const struct review *review, struct error *cause)
{
    struct command command;
    if (review->settings->exec.is_unpinned) {
        set_error(cause, "--no-pin left its random numbers and its clock free");
        return;
    }
    if (command_prepare(&command, review->settings->exec.command, NULL, cause) &&
        !command_resists_pinning(&command, cause)) {
        pin_notes_explain(review->notes, cause);
    }
    command_free(&command);
}

/* Replays the finished file, unless the settings say not to. If it does not repeat, shows the
 * first difference and the likely cause, and returns 1. */
static enum status review_recording(const struct review *review)
{
    const struct record_settings *settings = review->settings;
    struct stat file;
    const bool is_checked =
        !settings->skips_check && stat(settings->path, &file) == 0 && S_ISREG(file.st_mode);
    const enum verdict verdict = is_checked ? replay_once(review) : VERDICT_PASSED;
    if (review->moves_by_itself) {
        complain("%s is kept, but cannot be trusted: the program moves by itself, on a timer, so "
                 "its turns may not repeat",
                 settings->path);
        return STATUS_FAILED;
    }
    if (verdict == VERDICT_UNUSABLE) {
        complain("%s is kept, but could not be replayed", settings->path);
        return STATUS_FAILED;
    }
    if (verdict != VERDICT_PASSED) {
        struct error cause;
        find_cause(review, &cause);
        complain("%s is kept, but does not replay: %s", settings->path, cause.message);
        return STATUS_FAILED;
    }
    if (is_checked && isatty(STDERR_FILENO)) {
        complain("%s is recorded, and replays", settings->path);
    }
    return STATUS_OK;
}

/* The recording itself. */

static enum status fail(enum status status, const struct error *error)
{
    complain("%s", error->message);
    return status;
}

static bool is_older_spelling(const struct record_settings *settings)
{
    return settings->program.conditions.format < 2;
}

/* Nothing is written until the whole sample has matched. */
static enum status play_sample(struct recorder *recorder, struct sample *sample,
                               const struct record_settings *settings)
{
    if (!type_sample(sample, recorder, terminal_wants_color(STDERR_FILENO, settings->color))) {
        return STATUS_FAILED;
    }
    struct error error;
    const enum status status = recorder_open(recorder, settings->path, settings->force, &error);
    if (status != STATUS_OK) {
        return fail(status, &error);
    }
    if (recorder_is_over(recorder) || !recorder->program->records_end) {
        return STATUS_OK;
    }
    const enum step_outcome outcome = recorder_end_input(recorder, &error);
    return outcome == STEP_DONE ? STATUS_OK
                                : fail(outcome == STEP_FAILED ? STATUS_FAILED : STATUS_OK, &error);
}

static enum status add_written_files(struct recorder *recorder, const struct file_set *written)
{
    enum status status = STATUS_OK;
    for (size_t i = 0; written && i < written->count; i++) {
        struct error error;
        if (!recorder_add_written_file(recorder, written->files[i].name, &error)) {
            complain("--written=%s is not recorded: %s", written->files[i].name, error.message);
            status = STATUS_FAILED;
        }
    }
    return status;
}

/* With a sample, the file is opened only after the play. */
static enum status start(struct recorder *recorder, const struct record_settings *settings,
                         struct error *error)
{
    const enum status status =
        settings->sample ? STATUS_OK
                         : recorder_open(recorder, settings->path, settings->force, error);
    return status == STATUS_OK ? recorder_start(recorder, error) : status;
}

/* The terminal is restored before anything is said. */
static enum status play_screen(struct recorder *recorder, const struct record_settings *settings,
                               struct program_settings *program)
{
    struct error error;
    struct live_screen *live = live_screen_open(program, &error);
    enum status status = live ? start(recorder, settings, &error) : STATUS_USAGE;
    if (status == STATUS_OK) {
        status = live_screen_play(live, recorder, &error);
    }
    live_screen_close(live);
    return error.message[0] ? fail(status, &error) : status;
}

static enum status play_lines(struct recorder *recorder, const struct record_settings *settings,
                              struct sample *sample)
{
    struct error error;
    const enum status status = start(recorder, settings, &error);
    if (status != STATUS_OK) {
        return fail(status, &error);
    }
    return sample ? play_sample(recorder, sample, settings) : recorder_play_lines(recorder);
}

static enum status play(const struct record_settings *settings, struct program_settings *program,
                        struct sample *sample, struct review *review)
{
    struct recorder recorder =
        recorder_of(program, settings->arguments, settings->seed, settings->given);
    recorder.echoes = !sample;
    enum status status = program->conditions.screen.columns > 0
                             ? play_screen(&recorder, settings, program)
                             : play_lines(&recorder, settings, sample);
    if (status == STATUS_OK && !is_older_spelling(settings)) {
        review_last_turn(review, &recorder);
        status = add_written_files(&recorder, program->written);
    }
    const enum status closed = recorder_close(&recorder);
    return status > closed ? status : closed;
}

static enum status play_and_review(const struct record_settings *settings, struct subject *subject,
                                   struct sample *sample)
{
    struct review review = {.settings = settings, .subject = subject, .notes = pin_notes_open()};
    struct program_settings program = settings->program;
    program.subject = subject;
    program.notes = pin_notes_path(review.notes);
    const double start = clock_seconds();
    enum status status = play(settings, &program, sample, &review);
    review.seconds = clock_seconds() - start;
    if (is_older_spelling(settings)) {
        review_older_spelling(&review);
    } else {
        review_curses(&review);
        status = status == STATUS_OK ? review_recording(&review) : status;
    }
    pin_notes_close(review.notes);
    return status;
}

/* With a sample, the recorder would meet the file only after the play. And whoever has typed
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

/* NULL, with the cause, if the recording cannot start. */
static struct subject *prepare(const struct record_settings *settings, struct sample *sample,
                               struct error *error)
{
    if (!check_path_is_free(settings, error)) {
        return NULL;
    }
    if (settings->sample && !load_sample(sample, settings->sample, error)) {
        return NULL;
    }
    struct exec_settings exec = settings->exec;
    exec.is_for_recording = true;
    return exec_subject_create(&exec, error);
}

enum status record_run(const struct record_settings *settings)
{
    struct sample sample = {0};
    struct error error;
    enum status status = STATUS_USAGE;
    struct subject *subject = prepare(settings, &sample, &error);
    if (subject) {
        status = play_and_review(settings, subject, settings->sample ? &sample : NULL);
        subject->destroy(subject);
    } else {
        complain("%s", error.message);
    }
    contents_free(&sample.contents);
    return status;
}

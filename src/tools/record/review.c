#include "tools/record/review.h"

#include "harness/check.h"
#include "program/command.h"
#include "transcript/highlight.h"
#include "util/clock.h"
#include "util/file.h"

#include <unistd.h>

/* A shell's statuses for a command that it could not run. */
#define CANNOT_RUN 126
#define NOT_FOUND 127

#define CURSOR_QUERY_AS_WRITTEN "\\x1b[6n"

/* What runtimes print for an exception that nothing caught, or a program that never started. */
static const char *const signs_of_accident[] = {
    "Traceback (most recent call last)", /* Python */
    "SyntaxError",
    "IndentationError",
    "can't open file",
    "Exception in thread \"", /* Java */
    "Could not find or load main class",
    "\n    at ",       /* Node */
    " panicked at ",   /* Rust */
    "\ngoroutine ",    /* Go */
    "Error)\n",        /* Ruby */
    "stack traceback", /* Lua */
    ".pl line ",       /* Perl */
    "Runtime error ",  /* Pascal */
    "nhandled exception",
    "syntax error",
};

static bool looks_like_accident(const struct reply *reply)
{
    if (reply->kind != REPLY_EXITED || reply->status == 0) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(signs_of_accident); i++) {
        const char *sign = signs_of_accident[i];
        if (memmem(reply->output.bytes, reply->output.length, sign, strlen(sign))) {
            return true;
        }
    }
    return reply->status == CANNOT_RUN || reply->status == NOT_FOUND;
}

void review_last_turn(struct review *review, const struct session *session)
{
    const struct reply *reply = session_reply(session);
    review->moves_by_itself = session_moves_by_itself(session);
    if (reply->kind == REPLY_WAITING && !session_records_end(session)) {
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

void review_curses(const struct review *review)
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

void review_older_spelling(const struct review *review)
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
        struct buffer text = {0};
        buffer_add(&text, result->texts[RESULT_MESSAGE]);
        buffer_add_byte(&text, '\n');
        highlight_for_terminal(
            &text, result->texts[RESULT_DETAIL],
            terminal_wants_color(STDERR_FILENO, replay->review->settings->color));
        write_all(STDERR_FILENO, buffer_span(&text));
        buffer_free(&text);
    }
    return true;
}

/* A slow program gets the time that it took before, since slowness is no difference. */
static enum verdict replay_once(const struct review *review)
{
    const struct check_settings settings = {.timeout = DEFAULT_TIMEOUT + 2 * review->seconds,
                                            .max_output = DEFAULT_MAX_OUTPUT};
    struct replay replay = {.review = review, .verdict = VERDICT_UNUSABLE};
    struct file_list files = {0};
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
    file_list_free(&files);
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

enum status review_recording(const struct review *review)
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

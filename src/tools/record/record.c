#include "tools/record/record.h"

#include "play/line_mode.h"
#include "tools/record/live_screen.h"
#include "tools/record/review.h"
#include "tools/record/sample.h"
#include "transcript/line.h"
#include "util/clock.h"

#include <unistd.h>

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
static enum status play_sample(struct session *session, struct sample *sample,
                               const struct record_settings *settings)
{
    if (!sample_play(sample, session, terminal_wants_color(STDERR_FILENO, settings->color))) {
        return STATUS_FAILED;
    }
    struct error error;
    const enum status status = session_record(session, settings->path, settings->force, &error);
    if (status != STATUS_OK) {
        return fail(status, &error);
    }
    if (session_is_over(session) || !session_records_end(session)) {
        return STATUS_OK;
    }
    const enum step_outcome outcome = session_end_input(session, &error);
    return outcome == STEP_DONE ? STATUS_OK
                                : fail(outcome == STEP_FAILED ? STATUS_FAILED : STATUS_OK, &error);
}

static enum status add_written_files(struct session *session, const struct file_set *written)
{
    enum status status = STATUS_OK;
    for (size_t i = 0; written && i < written->count; i++) {
        struct error error;
        if (!session_record_written_file(session, written->files[i].name, &error)) {
            complain("--written=%s is not recorded: %s", written->files[i].name, error.message);
            status = STATUS_FAILED;
        }
    }
    return status;
}

/* The terminal is restored before anything is said. */
static enum status play_screen(struct session **session, const struct session_settings *opening,
                               struct program_settings *program)
{
    struct error error;
    struct live_screen *live = live_screen_open(program, &error);
    enum status status = live ? session_open(session, opening, &error) : STATUS_USAGE;
    if (status == STATUS_OK) {
        status = live_screen_play(live, *session, &error);
    }
    live_screen_close(live);
    return error.message[0] ? fail(status, &error) : status;
}

static enum status play_lines(struct session **session, const struct session_settings *opening,
                              const struct record_settings *settings, struct sample *sample)
{
    struct error error;
    const enum status status = session_open(session, opening, &error);
    return status != STATUS_OK ? fail(status, &error)
           : sample            ? play_sample(*session, sample, settings)
                               : line_mode_play(*session, settings->color);
}

static enum status play(const struct record_settings *settings, struct program_settings *program,
                        struct sample *sample, struct review *review)
{
    const struct session_settings opening = {
        .program = program,
        .echoes_programs = !sample,
        .arguments = settings->arguments,
        .seed = settings->seed,
        .given = settings->given,
        .record = sample ? NULL : settings->path,
        .force = settings->force,
    };
    struct session *session = NULL;
    enum status status = program->conditions.screen.columns > 0
                             ? play_screen(&session, &opening, program)
                             : play_lines(&session, &opening, settings, sample);
    if (!session) {
        return status;
    }
    if (status == STATUS_OK && !is_older_spelling(settings)) {
        review_last_turn(review, session);
        status = add_written_files(session, program->written);
    }
    const enum status closed = session_close(session);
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

/* With a sample, the session would meet the file only after the play. And whoever has typed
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

enum status record_run(const struct record_settings *settings)
{
    struct exec_settings exec = settings->exec;
    exec.is_for_recording = true;
    struct sample sample = {0};
    struct error error;
    const bool is_ready = check_path_is_free(settings, &error) &&
                          (!settings->sample || sample_load(&sample, settings->sample, &error));
    struct subject *subject = is_ready ? exec_subject_create(&exec, &error) : NULL;
    const enum status status =
        subject ? play_and_review(settings, subject, settings->sample ? &sample : NULL)
                : fail(STATUS_USAGE, &error);
    if (subject) {
        subject->destroy(subject);
    }
    sample_free(&sample);
    return status;
}

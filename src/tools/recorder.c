#include "tools/recorder.h"

#include "host/plugin_subject.h"
#include "util/file.h"
#include "util/terminal.h"

#include <errno.h>
#include <unistd.h>

/* What cannot be written is left for show_reply(), which will meet the same error. */
static bool echo_output(void *context, struct span output)
{
    struct recorder *recorder = context;
    if (recorder->echoes && write_all(STDOUT_FILENO, span_from(output, recorder->echoed))) {
        recorder->echoed = output.length;
    }
    return false;
}

struct recorder recorder_of(const struct program_settings *program, const struct words *arguments,
                            uint64_t seed, const struct file_set *given)
{
    static const struct file_set none;
    return (struct recorder){
        .program = program,
        .launch = {.setup = {.arguments = arguments,
                             .seed = seed,
                             .conditions = program->conditions,
                             .given = given ? given : &none,
                             .written = program->written},
                   .output_limit = DEFAULT_MAX_OUTPUT,
                   .timeout = DEFAULT_TIMEOUT,
                   .notes = program->notes,
                   .is_live = true},
    };
}

/* A file that cannot be written is given up. */
static bool write_turns(struct recorder *recorder, struct error *error)
{
    if (!recorder->file || recorder->unwritten.length == 0) {
        return true;
    }
    const enum record_outcome outcome = recording_add(
        recorder->file, buffer_span(&recorder->unwritten), recorder_is_over(recorder), error);
    buffer_clear(&recorder->unwritten);
    if (outcome != RECORD_DONE) {
        struct error later;
        recording_close(&recorder->file, &later);
    }
    return outcome == RECORD_DONE;
}

enum status recorder_open(struct recorder *recorder, const char *path, bool force,
                          struct error *error)
{
    const enum status status =
        recording_open(&recorder->file, path, force ? RECORD_REPLACE : RECORD_NEW, error);
    if (status != STATUS_OK) {
        return status;
    }
    return write_turns(recorder, error) ? STATUS_OK : STATUS_FAILED;
}

/* Ends the turn whose heading or input has just been added. */
static enum step_outcome take_reply(struct recorder *recorder, const struct reply *reply,
                                    struct error *error)
{
    recorder->reply = reply;
    recorder->moves_by_itself = recorder->moves_by_itself || reply->moves_by_itself;
    if (!reply_is_played(reply)) {
        set_error(error, "%s%s", reply->cause, recorder->file ? "; this turn is not recorded" : "");
        return STEP_FAILED;
    }
    record_reply(&recorder->unwritten, reply);
    return write_turns(recorder, error) ? STEP_DONE : STEP_FAILED;
}

static enum status take_first_reply(struct recorder *recorder, struct error *error)
{
    const struct reply *reply = recorder->reply;
    const struct setup *setup = &recorder->launch.setup;
    if (reply->kind == REPLY_FAULT && reply->fault == VERDICT_UNUSABLE) {
        set_error(error, "%s", reply->cause);
        return STATUS_USAGE;
    }
    if (recorder->file &&
        !recording_may_replace(recorder->file, reply, setup->conditions.format, error)) {
        return STATUS_FAILED;
    }
    write_heading(&recorder->unwritten, &recorder->program->heading, setup);
    return take_reply(recorder, reply, error) == STEP_DONE ? STATUS_OK : STATUS_FAILED;
}

enum status recorder_start(struct recorder *recorder, struct error *error)
{
    const struct program_settings *program = recorder->program;
    recorder->launch.watch = program->watch ? program->watch : echo_output;
    recorder->launch.has_next_key = program->has_next_key;
    recorder->launch.context = program->watch ? program->context : recorder;
    recorder->reply = program->subject->start(program->subject, &recorder->launch);
    const enum status status = take_first_reply(recorder, error);
    /* What a program printed before it failed may be the only explanation. */
    if (status != STATUS_OK && recorder->echoes) {
        echo_output(recorder, recorder->reply->output);
        terminal_end_line(STDOUT_FILENO, recorder->reply->output);
    }
    return status;
}

enum step_outcome recorder_send_line(struct recorder *recorder, struct span line,
                                     struct error *error)
{
    struct subject *subject = recorder->program->subject;
    recorder->echoed = 0;
    write_input(&recorder->unwritten, line);
    return take_reply(recorder, subject->send(subject, line), error);
}

enum step_outcome recorder_send_key(struct recorder *recorder, struct key key, struct error *error)
{
    struct subject *subject = recorder->program->subject;
    recorder->echoed = 0;
    write_key(&recorder->unwritten, key);
    return take_reply(recorder, subject->program->send_key(subject, key), error);
}

enum step_outcome recorder_end_input(struct recorder *recorder, struct error *error)
{
    struct subject *subject = recorder->program->subject;
    /* Many programs print for ever from here on, so this turn is held back until it is over. */
    recorder->echoes = false;
    recorder->echoed = 0;
    write_end_of_input(&recorder->unwritten);
    const struct reply *reply = subject->end_input(subject);
    const enum step_outcome outcome = take_reply(recorder, reply, error);
    if (reply->kind == REPLY_FAULT && reply->fault != VERDICT_CRASHED) {
        set_error(error, "after the end of input, %s; so the recording ends with '! waiting'",
                  reply->cause);
        return STEP_REFUSED;
    }
    return outcome;
}

/* Shows what has not been echoed, and keeps the last line in `prompt`. */
static enum status show_reply(const struct recorder *recorder, enum step_outcome outcome,
                              struct buffer *prompt, struct error *error)
{
    const struct span output = recorder->reply->output;
    if (output.length > 0) {
        buffer_set(prompt, span_last_line(output));
    }
    const bool is_shown = write_all(STDOUT_FILENO, span_from(output, recorder->echoed));
    if (!is_shown && outcome != STEP_FAILED) {
        set_error(error, "cannot write the output: %s", strerror(errno));
    }
    return is_shown && outcome != STEP_FAILED ? STATUS_OK : STATUS_FAILED;
}

enum status recorder_play_lines(struct recorder *recorder)
{
    SCOPED(line_reader) input = {.fd = STDIN_FILENO};
    SCOPED(buffer) prompt = {0};
    struct error error;
    enum line_status read = LINE_READ;
    enum step_outcome outcome = STEP_DONE;
    enum status status = show_reply(recorder, outcome, &prompt, &error);
    while (status == STATUS_OK && read == LINE_READ && !recorder_is_over(recorder)) {
        struct span line;
        read = line_reader_next(&input, &line, &error);
        if (read == LINE_FAILED) {
            status = STATUS_USAGE;
        } else if (read == LINE_READ) {
            buffer_clear(&prompt);
            outcome = recorder_send_line(recorder, line, &error);
            status = show_reply(recorder, outcome, &prompt, &error);
        } else if (recorder->program->records_end) {
            outcome = recorder_end_input(recorder, &error);
            status = outcome == STEP_REFUSED ? STATUS_OK
                                             : show_reply(recorder, outcome, &prompt, &error);
        }
    }
    /* Ctrl-D echoes nothing, and neither a message nor the shell's prompt should follow a prompt.
     */
    terminal_end_line(STDOUT_FILENO, buffer_span(&prompt));
    if (status != STATUS_OK || outcome == STEP_REFUSED) {
        complain("%s", error.message);
    }
    return status;
}

bool recorder_add_written_file(struct recorder *recorder, const char *name, struct error *error)
{
    struct subject *subject = recorder->program->subject;
    if (!recording_end_waiting(recorder->file, error)) {
        return false;
    }
    SCOPED(buffer) bytes = {0};
    SCOPED(buffer) text = {0};
    bool ok = subject->program->read_file(subject, name, &bytes, error);
    if (ok) {
        write_written_file(&text, name, buffer_span(&bytes));
        ok = recording_add(recorder->file, buffer_span(&text), true, error) == RECORD_DONE;
    }
    return ok;
}

enum status recorder_close(struct recorder *recorder)
{
    struct error error;
    const bool is_closed = recording_close(&recorder->file, &error);
    if (!is_closed) {
        complain("%s", error.message);
    }
    if (recorder->reply) {
        recorder->program->subject->stop(recorder->program->subject);
    }
    buffer_free(&recorder->unwritten);
    return is_closed ? STATUS_OK : STATUS_FAILED;
}

#include "exec/recording.h"

#include "harness/check.h"
#include "transcript/writer.h"
#include "util/file.h"
#include "util/line_reader.h"

#include <errno.h>
#include <unistd.h>

struct recording {
    struct program *program;
    struct recorder *recorder;
    struct line_reader input;
    struct buffer turn; /* Its lines in the transcript. */
    size_t shown;       /* How much of its output the user has seen. */
    bool is_mid_line;   /* The cursor stands after a prompt. */
    bool input_has_ended;
    bool is_over;
    enum status status;
};

/* Ctrl-D echoes nothing, and neither a message nor the shell's prompt should follow a prompt. */
static void finish_line(struct recording *recording)
{
    if (recording->is_mid_line && isatty(STDOUT_FILENO)) {
        write_all(STDOUT_FILENO, span_of("\n"));
    }
    recording->is_mid_line = false;
}

static void give_up(struct recording *recording, enum status status, const char *cause)
{
    finish_line(recording);
    complain("%s", cause);
    recording->status = status;
    recording->is_over = true;
}

static void show(struct recording *recording, struct span output)
{
    if (!recording->is_over && !write_all(STDOUT_FILENO, span_from(output, recording->shown))) {
        struct error error;
        set_error(&error, "cannot write the output: %s", strerror(errno));
        give_up(recording, STATUS_FAILED, error.message);
    }
    if (output.length > 0) {
        recording->is_mid_line = !span_ends_with(output, "\n");
    }
    recording->shown = output.length;
}

/* Many programs print for ever at the end of input, so that turn is held back until it is over. */
static bool show_so_far(void *context, struct span output)
{
    struct recording *recording = context;
    if (!recording->input_has_ended) {
        show(recording, output);
    }
    return recording->is_over;
}

static void write_turn(struct recording *recording, const struct reply *reply)
{
    struct error error;
    const bool has_exited = reply->kind == REPLY_EXITED;
    write_output(&recording->turn, reply->output);
    if (has_exited) {
        write_ending(&recording->turn, (struct ending){ENDING_EXIT, reply->status});
    }
    recording->is_over = has_exited;
    if (recorder_add(recording->recorder, buffer_span(&recording->turn), has_exited, &error) !=
        RECORD_DONE) {
        give_up(recording, STATUS_FAILED, error.message);
    }
    buffer_clear(&recording->turn);
}

static void play_turn(struct recording *recording)
{
    const struct reply *reply = program_run_turn(recording->program);
    const bool is_fault = reply->kind == REPLY_FAULT;
    struct error error;
    if (is_fault && recording->input_has_ended && reply->fault != VERDICT_CRASHED) {
        set_error(&error, "after the end of input, %s; so the recording ends with '! waiting'",
                  reply->cause);
        give_up(recording, STATUS_OK, error.message);
        return;
    }
    show(recording, reply->output);
    recording->shown = 0;
    if (is_fault || reply->kind == REPLY_UNSURE) {
        set_error(&error, "%s; this turn is not recorded", reply->cause);
        give_up(recording, STATUS_FAILED, error.message);
    } else if (!recording->is_over) {
        write_turn(recording, reply);
    }
}

static void take_input(struct recording *recording)
{
    struct span line;
    struct error error;
    switch (line_reader_next(&recording->input, &line, &error)) {
    case LINE_READ:
        recording->is_mid_line = false;
        write_input(&recording->turn, line);
        program_type_line(recording->program, line);
        program_allow(recording->program, 0, DEFAULT_MAX_OUTPUT);
        break;
    case LINE_END_OF_INPUT:
        recording->input_has_ended = true;
        write_end_of_input(&recording->turn);
        program_end_input(recording->program);
        program_allow(recording->program, DEFAULT_TIMEOUT, DEFAULT_MAX_OUTPUT);
        break;
    case LINE_FAILED:
        give_up(recording, STATUS_USAGE, error.message);
        break;
    }
}

enum status record_program(const struct command *command, const struct deal *deal, bool is_pinned,
                           struct recorder *recorder)
{
    struct recording recording = {.recorder = recorder, .input = {.fd = STDIN_FILENO}};
    const struct program_plan plan = {
        .noun = "program",
        .timeout_option = "",
        .limits = {.output = DEFAULT_MAX_OUTPUT},
        .errors = ERRORS_PASSED_ON,
        .notice = show_so_far,
        .context = &recording,
    };
    struct error error;
    recording.program =
        command_start(command, deal->arguments, is_pinned ? &deal->seed : NULL, plan, &error);
    if (!recording.program) {
        give_up(&recording, STATUS_USAGE, error.message);
    }
    write_heading(&recording.turn, NULL, deal);
    while (!recording.is_over) {
        play_turn(&recording);
        if (!recording.is_over) {
            take_input(&recording);
        }
    }
    finish_line(&recording);
    program_stop(recording.program);
    line_reader_free(&recording.input);
    buffer_free(&recording.turn);
    return recording.status;
}

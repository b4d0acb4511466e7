#include "program/program_subject.h"

#include "program/fresh_folder.h"
#include "util/base.h"

#include <errno.h>
#include <stdlib.h>

struct program_subject {
    struct subject subject;
    struct command command;
    bool is_pinned;
    struct fresh_folder folder;

    /* Of the play in progress. */
    struct launch launch;
    struct program *program;
    struct reply reply;
    struct buffer output;
    struct error cause;
};

static const struct reply *refuse(struct program_subject *self, enum reply_kind kind,
                                  enum verdict fault)
{
    self->reply = reply_of_fault(fault, &self->cause);
    self->reply.kind = kind;
    return &self->reply;
}

/* The fresh folder's path differs from play to play, and Python's tracebacks print it. So it is
 * given the name that it has in the sandbox. */
static struct span with_folder_renamed(struct program_subject *self, struct span output)
{
    const size_t length = strlen(self->folder.path);
    buffer_clear(&self->output);
    for (const char *found;
         (found = memmem(output.bytes, output.length, self->folder.path, length));) {
        const size_t offset = (size_t)(found - output.bytes);
        buffer_add(&self->output, span_slice(output, 0, offset));
        buffer_add_text(&self->output, SANDBOX_WORK);
        output = span_from(output, offset + length);
    }
    if (self->output.length == 0) {
        return output;
    }
    buffer_add(&self->output, output);
    return buffer_span(&self->output);
}

static bool show_output(void *context, struct span output)
{
    struct program_subject *self = context;
    const bool is_text = self->launch.setup.conditions.screen.columns == 0;
    return self->launch.watch(self->launch.context, self->folder.path && is_text
                                                        ? with_folder_renamed(self, output)
                                                        : output);
}

static bool has_next_key(void *context)
{
    const struct launch *launch = &((struct program_subject *)context)->launch;
    return launch->has_next_key && launch->has_next_key(launch->context);
}

/* All of the input at once is no substitute for keys, or for the screen of each turn. */
static enum reply_kind kind_when_unsure(const struct conditions *conditions)
{
    return conditions->has_keys || conditions->screen.columns > 0 ? REPLY_FAULT : REPLY_UNSURE;
}

static const struct reply *run_turn(struct program_subject *self)
{
    self->reply = *program_run_turn(self->program);
    if (fresh_folder_is_full(&self->folder)) {
        set_error(&self->cause, "the disk of the play's folder is full; make room, or set TMPDIR");
        return refuse(self, REPLY_FAULT, VERDICT_UNUSABLE);
    }
    if (self->folder.path) {
        self->reply.output = with_folder_renamed(self, self->reply.output);
    }
    if (self->reply.kind == REPLY_UNSURE) {
        self->reply.kind = kind_when_unsure(&self->launch.setup.conditions);
        self->reply.fault = VERDICT_UNUSABLE;
    }
    return &self->reply;
}

static enum errors_to errors_of(const struct launch *launch)
{
    const struct conditions *conditions = &launch->setup.conditions;
    if (conditions->format > 1 && !conditions->ignores_errors && !launch->is_pair) {
        return ERRORS_IN_OUTPUT;
    }
    return launch->is_live ? ERRORS_PASSED_ON : ERRORS_KEPT;
}

/* A person can wait for lines as long as they like. But a screen that never waits for a key would
 * leave them typing in vain. */
static double live_turn_seconds(const struct launch *launch)
{
    return launch->setup.conditions.screen.columns > 0 ? launch->timeout : 0;
}

static const char *timeout_advice(const struct launch *launch)
{
    return !launch->is_live                ? " (--timeout)"
           : live_turn_seconds(launch) > 0 ? " without a wait for input: one that never rests, or "
                                             "moves by itself, cannot be recorded"
                                           : "";
}

/* Returns the refusal, or NULL once the program has started. */
static const struct reply *launch_program(struct program_subject *self, const struct launch *launch,
                                          struct program_plan plan)
{
    const struct setup *setup = &launch->setup;
    self->launch = *launch;
    if (!launch->is_pair && setup_needs_fresh_folder(setup)) {
        if (!fresh_folder_enter(&self->folder, setup, &self->cause)) {
            /* In a sandbox, a submission's disk is its own. */
            const struct workspace *workspace = self->command.workspace;
            const bool is_its_fault =
                workspace && workspace->sandbox && (errno == ENOSPC || errno == EFBIG);
            return refuse(self, REPLY_FAULT, is_its_fault ? VERDICT_CRASHED : VERDICT_UNUSABLE);
        }
    }
    plan.noun = self->subject.noun;
    plan.timeout_option = timeout_advice(launch);
    plan.limits =
        (struct limits){.seconds = launch->is_live ? live_turn_seconds(launch) : launch->timeout,
                        .output = launch->output_limit};
    plan.conditions = setup->conditions;
    plan.errors = errors_of(launch);
    plan.is_pair = launch->is_pair;
    plan.folder = self->folder.path;
    plan.notes = launch->notes;
    plan.expected_status = launch->expected_status;
    const bool is_pinned = self->is_pinned && !setup->conditions.is_unpinned;
    self->program = command_start(&self->command, setup->arguments, is_pinned ? &setup->seed : NULL,
                                  plan, &self->cause);
    return self->program ? NULL : refuse(self, REPLY_FAULT, command_blame(&self->command));
}

static const struct reply *start(struct subject *subject, const struct launch *launch)
{
    struct program_subject *self = (struct program_subject *)subject;
    if (launch->setup.conditions.screen.columns > 0 && !emulator_is_built(&self->cause)) {
        return refuse(self, REPLY_FAULT, VERDICT_UNUSABLE);
    }
    if (command_resists_watching(&self->command, &self->cause)) {
        return refuse(self, kind_when_unsure(&launch->setup.conditions), VERDICT_UNUSABLE);
    }
    const struct program_plan plan = {.notice = launch->watch ? show_output : NULL,
                                      .has_next_key = has_next_key,
                                      .context = self};
    const struct reply *refusal = launch_program(self, launch, plan);
    return refusal ? refusal : run_turn(self);
}

/* In a live play, the limits are for each turn. */
static struct program *program_for_turn(struct program_subject *self, double live_seconds)
{
    if (self->launch.is_live) {
        program_allow(self->program, live_seconds, self->launch.output_limit);
    }
    return self->program;
}

static const struct reply *send_line(struct subject *subject, struct span line)
{
    struct program_subject *self = (struct program_subject *)subject;
    program_type_line(program_for_turn(self, live_turn_seconds(&self->launch)), line);
    return run_turn(self);
}

static const struct reply *send_key(struct subject *subject, struct key key)
{
    struct program_subject *self = (struct program_subject *)subject;
    program_type_key(program_for_turn(self, live_turn_seconds(&self->launch)), key);
    return run_turn(self);
}

static bool idle(struct subject *subject, int fd)
{
    struct program_subject *self = (struct program_subject *)subject;
    return program_idle(self->program, fd, &self->reply.output);
}

static const struct reply *end_input(struct subject *subject)
{
    struct program_subject *self = (struct program_subject *)subject;
    program_end_input(program_for_turn(self, self->launch.timeout));
    return run_turn(self);
}

/* Input that ends is read from a file, as by `program <NAME.in`. Input that does not is typed
 * ahead, because only a read from a terminal makes the C library flush a prompt. */
static const struct reply *run_whole(struct subject *subject, const struct launch *launch,
                                     const struct whole_input *input)
{
    struct program_subject *self = (struct program_subject *)subject;
    const struct program_plan plan = {
        .input = input->is_enough ? NULL : &input->lines,
        .is_unwatched = true,
        .notice = input->is_enough,
        .context = input->context,
    };
    const struct reply *refusal = launch_program(self, launch, plan);
    if (refusal) {
        return refusal;
    }
    for (struct span rest = input->lines; input->is_enough && rest.length > 0;) {
        program_type_line(self->program, span_take(&rest, '\n'));
    }
    return run_turn(self);
}

static bool read_file(struct subject *subject, const char *name, struct buffer *out,
                      struct error *error)
{
    return fresh_folder_read(&((struct program_subject *)subject)->folder, name, out, error);
}

static void stop(struct subject *subject)
{
    struct program_subject *self = (struct program_subject *)subject;
    program_stop(self->program);
    fresh_folder_leave(&self->folder);
    self->program = NULL;
}

static void destroy(struct subject *subject)
{
    SCOPED_FREE struct program_subject *self = (struct program_subject *)subject;
    fresh_folder_close(&self->folder);
    command_free(&self->command);
    buffer_free(&self->output);
}

struct subject *program_subject_create(struct command command, bool is_pinned)
{
    static const struct as_program as_program = {
        .run_whole = run_whole, .send_key = send_key, .read_file = read_file, .idle = idle};
    struct program_subject *self = allocate(1, sizeof *self);
    self->subject = (struct subject){
        .noun = "program",
        .is_isolated = true,
        .start = start,
        .send = send_line,
        .end_input = end_input,
        .stop = stop,
        .destroy = destroy,
        .program = &as_program,
    };
    self->command = command;
    self->is_pinned = is_pinned;
    fresh_folder_open(&self->folder, &self->command);
    return &self->subject;
}

static bool prepare(struct command *command, const struct exec_settings *settings,
                    struct error *error)
{
    if (!command_prepare(command, settings->command, NULL, error)) {
        return false;
    }
    struct error warning;
    if (!settings->is_unpinned && command_resists_pinning(command, &warning)) {
        complain("warning: %s", warning.message);
    }
    if (settings->is_for_recording && command_resists_watching(command, &warning)) {
        return FAIL(error, "%s; so it cannot be recorded", warning.message);
    }
    return true;
}

struct subject *exec_subject_create(const struct exec_settings *settings, struct error *error)
{
    struct command command;
    if (!prepare(&command, settings, error)) {
        command_free(&command);
        return NULL;
    }
    return program_subject_create(command, !settings->is_unpinned);
}

#include "exec/program_subject.h"

#include "util/memory.h"

#include <stdlib.h>

struct program_subject {
    struct subject subject;
    struct command command;
    bool is_pinned;
    struct launch launch;
    struct program *program; /* The one in progress, or NULL. */
    struct reply refusal;
    struct error cause;
};

static const struct reply *refuse(struct program_subject *self, enum reply_kind kind)
{
    self->refusal = (struct reply){.kind = kind,
                                   .output = span_of(""),
                                   .fault = command_blame(&self->command),
                                   .cause = self->cause.message};
    return &self->refusal;
}

static bool launch_program(struct program_subject *self, const struct launch *launch,
                           struct program_plan plan)
{
    plan.noun = self->subject.noun;
    plan.timeout_option = launch->is_live ? "" : " (--timeout)";
    plan.limits = (struct limits){.seconds = launch->is_live ? 0 : launch->timeout,
                                  .output = launch->output_limit};
    plan.expected_status = launch->expected_status;
    self->program = command_start(&self->command, launch->deal.arguments,
                                  self->is_pinned ? &launch->deal.seed : NULL, plan, &self->cause);
    return self->program != NULL;
}

static const struct reply *start(struct subject *subject, const struct launch *launch)
{
    struct program_subject *self = (struct program_subject *)subject;
    if (command_resists_watching(&self->command, &self->cause)) {
        return refuse(self, REPLY_UNSURE);
    }
    self->launch = *launch;
    const struct program_plan plan = {
        .errors = launch->is_live ? ERRORS_PASSED_ON : ERRORS_KEPT,
        .notice = launch->watch,
        .context = launch->context,
    };
    return launch_program(self, launch, plan) ? program_run_turn(self->program)
                                              : refuse(self, REPLY_FAULT);
}

static const struct reply *send_line(struct subject *subject, struct span line)
{
    struct program_subject *self = (struct program_subject *)subject;
    if (self->launch.is_live) {
        program_allow(self->program, 0, self->launch.output_limit);
    }
    program_type_line(self->program, line);
    return program_run_turn(self->program);
}

static const struct reply *end_input(struct subject *subject)
{
    struct program_subject *self = (struct program_subject *)subject;
    if (self->launch.is_live) {
        program_allow(self->program, self->launch.timeout, self->launch.output_limit);
    }
    program_end_input(self->program);
    return program_run_turn(self->program);
}

/* Input that ends is read from a file, as by `program <NAME.in`. Input that does not is typed
 * ahead, because only a read from a terminal makes the C library flush a prompt. */
static const struct reply *run_whole(struct subject *subject, const struct launch *launch,
                                     const struct whole_input *input)
{
    struct program_subject *self = (struct program_subject *)subject;
    const struct program_plan plan = {
        .errors = ERRORS_KEPT,
        .input = input->is_enough ? NULL : &input->lines,
        .is_unwatched = true,
        .notice = input->is_enough,
        .context = input->context,
    };
    if (!launch_program(self, launch, plan)) {
        return refuse(self, REPLY_FAULT);
    }
    for (struct span rest = input->lines; input->is_enough && rest.length > 0;) {
        program_type_line(self->program, span_take(&rest, '\n'));
    }
    return program_run_turn(self->program);
}

static void stop(struct subject *subject)
{
    struct program_subject *self = (struct program_subject *)subject;
    program_stop(self->program);
    self->program = NULL;
}

static void destroy(struct subject *subject)
{
    struct program_subject *self = (struct program_subject *)subject;
    command_free(&self->command);
    free(self);
}

struct subject *program_subject_create(struct command command, bool is_pinned)
{
    struct program_subject *self = allocate(1, sizeof *self);
    self->subject = (struct subject){
        .noun = "program",
        .is_isolated = true,
        .start = start,
        .send = send_line,
        .end_input = end_input,
        .run_whole = run_whole,
        .stop = stop,
        .destroy = destroy,
    };
    self->command = command;
    self->is_pinned = is_pinned;
    return &self->subject;
}

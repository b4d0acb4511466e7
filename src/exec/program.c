#include "exec/program.h"

#include "exec/wait/detector.h"
#include "util/clock.h"
#include "util/memory.h"
#include "util/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* These set only how soon a wait is noticed, never whether something counts as one. */
#define PAUSE_AFTER_OUTPUT 50e-6
#define PAUSE_BEFORE_OUTPUT 500e-6
#define PAUSE_GROWTH 0.25
#define LONGEST_PAUSE 0.01

/* A longer gap between two looks means that this process was suspended, and is not counted. */
#define LONGEST_GAP 1.0

/* How long a program whose reads cannot block gets, to show that it waits in poll() instead. */
#define POLLING_SECONDS 0.5

struct program {
    struct program_plan plan;
    struct streams streams;
    struct process_tree tree;
    int exit_signal; /* Readable once the program has ended; -1 before Linux 5.3. */
    struct wait_detector detector;
    bool input_has_ended;

    /* On a clock that runs only during turns. */
    double now, turn_began, last_output, last_look;

    struct reply reply;
    struct error cause;
};

struct program *program_start(const struct invocation *invocation, const struct program_plan *plan,
                              struct error *error)
{
    struct program *program = allocate(1, sizeof *program);
    struct streams *streams = &program->streams;
    program->plan = *plan;
    program->exit_signal = -1;
    process_tree_open(&program->tree);
    if (!streams_open(streams, plan->input, plan->errors, error) ||
        !spawn(invocation, &streams->pty, streams->input, streams->errors, &program->tree.root,
               error)) {
        const int cause = errno;
        program_stop(program);
        errno = cause;
        return NULL;
    }
    program->exit_signal = (int)syscall(SYS_pidfd_open, program->tree.root, 0);
    return program;
}

void program_stop(struct program *program)
{
    if (!program) {
        return;
    }
    process_tree_close(&program->tree);
    streams_close(&program->streams);
    if (program->exit_signal >= 0) {
        close(program->exit_signal);
    }
    free(program);
}

void program_type_line(struct program *program, struct span line)
{
    pty_type_line(&program->streams.pty, line);
}

void program_end_input(struct program *program)
{
    program->input_has_ended = true;
    pty_type_end(&program->streams.pty);
}

void program_allow(struct program *program, double seconds, size_t output)
{
    program->now = 0;
    program->plan.limits.seconds = seconds;
    program->plan.limits.output = output;
}

/* Each function from here on is true if it has ended the turn, and then has set the reply. */

static bool end_turn(struct program *program, enum reply_kind kind)
{
    program->reply.kind = kind;
    return true;
}

static bool end_in_fault(struct program *program, enum verdict fault)
{
    process_tree_end(&program->tree);
    set_error(&program->cause, "the %s %s", program->plan.noun, program->cause.message);
    program->reply.fault = fault;
    return end_turn(program, REPLY_FAULT);
}

static bool end_by_signal(struct program *program, int number)
{
    set_error(&program->cause, "crashed (%s)", strsignal(number));
    return end_in_fault(program, VERDICT_CRASHED);
}

static bool has_exited(struct program *program)
{
    /* It is not reaped yet, so that its number still stands for its process group. */
    siginfo_t end = {0};
    if (waitid(P_PID, (id_t)program->tree.root, &end, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        end.si_pid == 0) {
        return false;
    }
    process_tree_end(&program->tree);
    if (end.si_code != CLD_EXITED) {
        return end_by_signal(program, end.si_status);
    }
    const int number = end.si_status - SHELL_SIGNAL_BASE;
    if (program->plan.is_wrapped && end.si_status != program->plan.expected_status && number > 0 &&
        number <= SIGSYS) {
        return end_by_signal(program, number);
    }
    program->reply.status = end.si_status;
    return end_turn(program, REPLY_EXITED);
}

static bool has_flooded(struct program *program)
{
    if (program->streams.output.length <= program->plan.limits.output) {
        return false;
    }
    set_error(&program->cause, "printed too much");
    return end_in_fault(program, VERDICT_TOO_MUCH_OUTPUT);
}

static bool has_timed_out(struct program *program)
{
    const double seconds = program->plan.limits.seconds;
    if (seconds == 0 || program->now <= seconds) {
        return false;
    }
    set_error(&program->cause, "timed out after %g s%s", seconds, program->plan.timeout_option);
    return end_in_fault(program, VERDICT_TIMED_OUT);
}

static bool has_outgrown(struct program *program, const struct threads *threads)
{
    const struct limits *limits = &program->plan.limits;
    if (limits->processes > 0 && threads->processes > limits->processes) {
        set_error(&program->cause, "was stopped for running more than %zu processes",
                  limits->processes);
    } else if (limits->memory > 0 && threads->resident_bytes > limits->memory) {
        set_error(&program->cause, "was stopped for using more than %s of memory (--max-memory)",
                  format_size(limits->memory).text);
    } else {
        return false;
    }
    return end_in_fault(program, VERDICT_CRASHED);
}

static bool end_unsure(struct program *program, const char *reason)
{
    set_error(&program->cause, UNSURE_MESSAGE ": %s", reason);
    return end_turn(program, REPLY_UNSURE);
}

static bool act_on(struct program *program, enum wait_state state)
{
    struct pty *pty = &program->streams.pty;
    if (state == WAIT_UNSEEN) {
        return end_unsure(program, "the system does not show it in /proc");
    }
    if (state != WAIT_FOR_INPUT) {
        return program->now - program->turn_began > POLLING_SECONDS && pty_never_blocks(pty) &&
               end_unsure(program, "it reads without blocking");
    }
    if (program->input_has_ended) {
        pty_type_end(pty);
        wait_detector_begin_turn(&program->detector);
        program->last_output = program->now;
        return false;
    }
    return end_turn(program, REPLY_WAITING);
}

static bool look(struct program *program)
{
    const struct pty *pty = &program->streams.pty;
    program->last_look = program->now;
    enum wait_state state = WAIT_LOOK_AGAIN;
    while (state == WAIT_LOOK_AGAIN) {
        /* This comes first: until a line has been taken, the wait for it is still to be seen. */
        const bool may_be_waiting = !program->plan.is_unwatched && !pty_has_unread(pty);
        const struct threads threads =
            threads_inspect(&program->tree, pty, program->plan.limits.processes);
        if (has_outgrown(program, &threads)) {
            return true;
        }
        if (!may_be_waiting) {
            return false;
        }
        state = wait_detector_judge(&program->detector, &threads, program->now);
    }
    return act_on(program, state);
}

static double next_pause(const struct program *program)
{
    const bool has_output = program->streams.output.length > 0;
    const double pause = (has_output ? PAUSE_AFTER_OUTPUT : PAUSE_BEFORE_OUTPUT) +
                         (program->now - program->last_output) * PAUSE_GROWTH;
    return pause < LONGEST_PAUSE ? pause : LONGEST_PAUSE;
}

static bool is_enough(struct program *program)
{
    const struct program_plan *plan = &program->plan;
    return plan->notice && plan->notice(plan->context, buffer_span(&program->streams.output)) &&
           end_turn(program, REPLY_WAITING);
}

static bool attend(struct program *program)
{
    const struct buffer *output = &program->streams.output;
    const size_t length = output->length;
    streams_pump(&program->streams, program->exit_signal, next_pause(program));
    const bool has_grown = output->length > length;
    if (has_grown) {
        program->last_output = program->now;
    }
    /* A whole line is most often followed by another, so a look can wait for the next pause. */
    const bool is_worth_a_look = !has_grown || output->bytes[output->length - 1] != '\n' ||
                                 program->now - program->last_look > LONGEST_PAUSE;
    return has_flooded(program) || (has_grown && is_enough(program)) || has_exited(program) ||
           (is_worth_a_look && look(program)) || has_timed_out(program);
}

const struct reply *program_run_turn(struct program *program)
{
    struct streams *streams = &program->streams;
    struct reply *reply = &program->reply;
    *reply = (struct reply){.cause = program->cause.message};
    buffer_clear(&streams->output);
    wait_detector_begin_turn(&program->detector);
    program->turn_began = program->last_output = program->last_look = program->now;
    for (double before = clock_seconds(); !attend(program);) {
        const double after = clock_seconds();
        program->now += after - before < LONGEST_GAP ? after - before : LONGEST_GAP;
        before = after;
    }
    streams_drain(streams, program->plan.limits.output);
    if (reply->kind != REPLY_FAULT && !has_flooded(program)) {
        program->plan.limits.output -= streams->output.length;
    }
    reply->output = buffer_span(&streams->output);
    reply->errors = buffer_span(&streams->error_tail);
    return reply;
}

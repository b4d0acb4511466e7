#include "program/program.h"

#include "program/waiting.h"
#include "util/clock.h"
#include "util/guard.h"
#include "util/text.h"

#include <errno.h>
#include <poll.h>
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
#define IDLE_PAUSE 0.03

struct program {
    struct program_plan plan;
    struct streams streams;
    struct process_tree tree;
    struct observer observer;
    enum program_phase phase;
    int exit_signal; /* Readable once the program has ended; -1 before Linux 5.3. */
    siginfo_t end;
    bool has_cursor_keys_on;

    /* Of the turn. */
    struct buffer echo;            /* What a line editor would print for its line. */
    int key_signal;                /* What its key raised, or 0. */
    size_t noticed;                /* How much of the output has been acted on. */
    double last_output, last_look; /* On the wall clock. */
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
    program->phase = plan->is_unwatched ? PHASE_UNWATCHED : PHASE_PLAYING;
    process_tree_open(&program->tree);
    const struct redirection redirection = {plan->input, plan->is_pair, plan->errors};
    const bool has_streams = streams_open(streams, &plan->conditions, redirection, error);
    if (!has_streams || !spawn(invocation, streams, &program->tree, error)) {
        const int cause = has_streams ? errno : 0;
        program_stop(program);
        errno = cause;
        return NULL;
    }
    program->observer =
        (struct observer){&program->tree, &streams->pty, plan->limits.processes, plan->wrappers,
                          .detector.heeds_timers = streams->pty.has_keyboard};
    program->exit_signal = (int)syscall(SYS_pidfd_open, program->tree.root, 0);
    return program;
}

void program_stop(struct program *program)
{
    if (!program) {
        return;
    }
    /* In this order, the leader ends while the terminal is being closed. */
    if (program->tree.root > 0) {
        process_tree_end(&program->tree);
    }
    streams_close(&program->streams);
    process_tree_close(&program->tree);
    if (program->exit_signal >= 0) {
        close(program->exit_signal);
    }
    buffer_free(&program->echo);
    free(program);
}

void program_type_line(struct program *program, struct span line)
{
    struct streams *streams = &program->streams;
    if (program->plan.conditions.format > 1 && !streams->emulator && pty_is_raw(&streams->pty)) {
        buffer_set(&program->echo, line);
        buffer_add_text(&program->echo, "\r\n");
    }
    pty_type_line(&streams->pty, line);
}

void program_type_key(struct program *program, struct key key)
{
    SCOPED(buffer) bytes = {0};
    keys_follow_mode(&program->has_cursor_keys_on, buffer_span(&program->streams.output));
    key_add_bytes(&bytes, key, program->has_cursor_keys_on);
    program->key_signal = pty_type_key(&program->streams.pty, buffer_span(&bytes));
}

void program_end_input(struct program *program)
{
    program->phase = PHASE_INPUT_ENDED;
    pty_type_end(&program->streams.pty);
}

void program_allow(struct program *program, double seconds, size_t output)
{
    program->observer.used = (struct lap){0};
    program->streams.drawing_seconds = 0;
    program->plan.limits.seconds = seconds;
    program->plan.limits.output = output;
}

/* Node's readline echoes in the terminal's place, and a transcript has the line already. */
static struct span output_without_echo(const struct program *program)
{
    const struct span output = buffer_span(&program->streams.output);
    const struct span echo = buffer_span(&program->echo);
    return span_starts_with(output, echo) ? span_from(output, echo.length) : output;
}

/* The time that it takes to draw its screen is the program's, which is held up meanwhile. */
static enum verdict check_time(const struct program *program, struct error *cause)
{
    const struct observer *observer = &program->observer;
    const double limit = program->plan.limits.seconds;
    if (lap_own_time(observer->used) + program->streams.drawing_seconds > limit) {
        set_error(cause, "timed out after %g s%s%s", limit, program->plan.timeout_option,
                  observer->pausing > limit / 2 ? ASLEEP_MESSAGE : "");
        return VERDICT_TIMED_OUT;
    }
    if (observer->used.wall > wall_clock_limit(limit)) {
        set_error(cause,
                  "was stopped after %g s on the clock, most of them spent waiting for a "
                  "processor or the disk",
                  wall_clock_limit(limit));
        return VERDICT_UNUSABLE;
    }
    return VERDICT_PASSED;
}

/* VERDICT_PASSED within the limits. Otherwise `cause` is set, to follow "the program ". */
static enum verdict check_limits(const struct program *program, struct error *cause)
{
    const struct limits *limits = &program->plan.limits;
    const struct threads *threads = &program->observer.threads;

    if (streams_output_length(&program->streams) > limits->output) {
        set_error(cause, "printed too much");
        return VERDICT_TOO_MUCH_OUTPUT;
    }
    if (limits->processes > 0 && threads->processes > limits->processes) {
        set_error(cause, "was stopped for running more than %zu processes", limits->processes);
        return VERDICT_CRASHED;
    }
    if (limits->memory > 0 && threads->resident_bytes > limits->memory) {
        set_error(cause, "was stopped for using more than %s of memory (--max-memory)",
                  format_size(limits->memory).text);
        return VERDICT_CRASHED;
    }
    if (limits->threads > 0 && threads->count >= limits->threads) {
        set_error(cause, "needs more threads and processes than this machine allows (ulimit -u)");
        return VERDICT_UNUSABLE;
    }
    return limits->seconds > 0 ? check_time(program, cause) : VERDICT_PASSED;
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

static bool end_by_exit(struct program *program)
{
    process_tree_end(&program->tree);
    const siginfo_t *end = &program->end;
    const bool was_killed = end->si_code != CLD_EXITED;
    const int status = was_killed ? SHELL_SIGNAL_BASE + end->si_status : end->si_status;
    const int number = status - SHELL_SIGNAL_BASE;
    const bool is_reported_signal = program->plan.is_wrapped && number > 0 && number <= SIGSYS &&
                                    status != program->plan.expected_status;
    if (number == SIGKILL && has_killed_for_memory()) {
        set_error(&program->cause, "was killed, as this machine ran out of memory");
        return end_in_fault(program, VERDICT_UNUSABLE);
    }
    /* To die of a Ctrl-C that was typed is no crash. */
    if ((was_killed || is_reported_signal) && number != program->key_signal) {
        const bool is_disk_full = number == SIGXFSZ && program->plan.is_wrapped;
        set_error(&program->cause, "crashed (%s)%s", strsignal(number),
                  is_disk_full ? ": it wrote more than it may (--max-disk)" : "");
        return end_in_fault(program, VERDICT_CRASHED);
    }
    program->reply.status = status;
    return end_turn(program, REPLY_EXITED);
}

static bool end_unsure(struct program *program, enum wait_state state)
{
    set_error(&program->cause, UNSURE_MESSAGE ": %s",
              state == WAIT_UNSEEN ? "the system does not show it in /proc"
                                   : "it reads without blocking");
    return end_turn(program, REPLY_UNSURE);
}

static bool end_if_past_limit(struct program *program)
{
    const enum verdict verdict = check_limits(program, &program->cause);
    return verdict == VERDICT_PASSED ? false : end_in_fault(program, verdict);
}

static bool act_on_wait(struct program *program)
{
    if (program->phase != PHASE_INPUT_ENDED) {
        return program->phase == PHASE_EXITED ? end_by_exit(program)
                                              : end_turn(program, REPLY_WAITING);
    }
    pty_type_end(&program->streams.pty);
    observer_repeat_end(&program->observer);
    program->last_output = clock_seconds();
    return false;
}

static bool notice_output(struct program *program)
{
    const struct program_plan *plan = &program->plan;
    const struct span output = buffer_span(&program->streams.output);
    struct emulator *emulator = program->streams.emulator;
    if (output.length == program->noticed || output.length > plan->limits.output) {
        return false;
    }
    program->noticed = output.length;
    program->last_output = clock_seconds();
    if (!emulator) {
        wait_detector_note_output(&program->observer.detector);
    }
    const bool may_be_echo = span_starts_with(buffer_span(&program->echo), output);
    if (!plan->notice || may_be_echo) {
        return false;
    }
    const struct span shown = emulator ? emulator_paint(emulator) : output_without_echo(program);
    return plan->notice(plan->context, shown) ? end_turn(program, REPLY_WAITING) : false;
}

/* It is not reaped yet, so that its number still stands for its process group. */
static void check_for_exit(struct program *program)
{
    if (program->phase != PHASE_EXITED &&
        waitid(P_PID, (id_t)program->tree.root, &program->end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        program->end.si_pid != 0) {
        program->phase = PHASE_EXITED;
    }
}

static bool look(struct program *program)
{
    const struct program_plan *plan = &program->plan;
    struct observer *observer = &program->observer;
    struct emulator *emulator = program->streams.emulator;
    program->last_look = clock_seconds();
    observer->detector.is_hurried = plan->has_next_key && plan->has_next_key(plan->context);
    check_for_exit(program);
    const enum wait_state state = observer_look(observer, program->phase);
    if (state == WAIT_UNSEEN || state == WAIT_NEVER_BLOCKS) {
        return end_unsure(program, state);
    }
    if (state == WAIT_NOT_YET && !(emulator && observer->threads.running == 0)) {
        return false;
    }
    /* With output left to read, it may have slept only for want of room, or of an answer. */
    if (streams_drain(&program->streams, plan->limits.output)) {
        return notice_output(program);
    }
    /* Only now is the screen known not to be half drawn. To draw it again as it was is no news. */
    if (emulator && emulator_has_changed(emulator)) {
        wait_detector_note_output(&observer->detector);
        return false;
    }
    /* A reader that the program has just left behind is no sign that the program waits. */
    const enum program_phase seen = program->phase;
    if (observer->threads.count > 1) {
        check_for_exit(program);
    }
    if (state != WAIT_FOR_INPUT || program->phase != seen) {
        return false;
    }
    if (end_if_past_limit(program)) {
        return true;
    }
    return act_on_wait(program);
}

static void pause_for_news(struct program *program)
{
    const double began = clock_seconds();
    const double wanted = (program->noticed > 0 ? PAUSE_AFTER_OUTPUT : PAUSE_BEFORE_OUTPUT) +
                          (began - program->last_output) * PAUSE_GROWTH;
    const double pause = wanted < LONGEST_PAUSE ? wanted : LONGEST_PAUSE;
    streams_pump(&program->streams, program->phase == PHASE_EXITED ? -1 : program->exit_signal,
                 pause);
    const double taken = clock_seconds() - began;
    program->observer.stopwatch.paused += taken < pause ? taken : pause;
}

static bool advance_turn(struct program *program)
{
    const struct buffer *output = &program->streams.output;
    pause_for_news(program);
    /* A whole line is most often followed by another, so a look can wait for the next pause. */
    const bool is_worth_a_look = output->length == program->noticed ||
                                 output->bytes[output->length - 1] != '\n' ||
                                 clock_seconds() - program->last_look > LONGEST_PAUSE;
    if (notice_output(program)) {
        return true;
    }
    if (is_worth_a_look && look(program)) {
        return true;
    }
    return end_if_past_limit(program);
}

static void clear_output(struct program *program)
{
    keys_follow_mode(&program->has_cursor_keys_on, buffer_span(&program->streams.output));
    buffer_clear(&program->streams.output);
    program->noticed = 0;
}

const struct reply *program_run_turn(struct program *program)
{
    struct streams *streams = &program->streams;
    struct reply *reply = &program->reply;
    *reply = (struct reply){.cause = program->cause.message};
    clear_output(program);
    program->last_output = program->last_look = clock_seconds();
    observer_begin_turn(&program->observer);
    while (!advance_turn(program)) {
    }
    if (reply->kind == REPLY_FAULT) {
        streams_drain(streams, program->plan.limits.output);
    } else {
        program->plan.limits.output -= streams->output.length;
    }
    reply->output = output_without_echo(program);
    buffer_clear(&program->echo);
    program->key_signal = 0;
    reply->errors = buffer_span(&streams->error_tail);
    reply->moves_by_itself = program->observer.detector.moves_by_itself;
    if (streams->emulator) {
        reply->output = emulator_screen(streams->emulator);
        reply->takes_keys = pty_is_raw(&streams->pty);
        reply->echoes = pty_echoes(&streams->pty);
    }
    return reply;
}

bool program_idle(struct program *program, int fd, struct span *screen)
{
    struct observer *observer = &program->observer;
    while (program->phase != PHASE_EXITED &&
           poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) == 0) {
        clear_output(program);
        streams_pump(&program->streams, fd, IDLE_PAUSE);
        notice_output(program);
        check_for_exit(program);
        /* After a pause with no output, the screen is whole. */
        if (program->noticed == 0 && emulator_has_changed(program->streams.emulator)) {
            observer->detector.ticks = observer->detector.moves_by_itself = true;
        }
    }
    *screen = emulator_screen(program->streams.emulator);
    return program->phase != PHASE_EXITED;
}

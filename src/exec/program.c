#include "exec/program.h"

#include "exec/keys.h"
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

/* How long a program whose reads cannot block gets, to show that it waits in poll() instead. */
#define POLLING_SECONDS 0.5

/* One that sleeps no longer than this at a time, in raw mode, is taken to look for keys between. */
#define LONGEST_POLLING_PAUSE 0.25

struct program {
    struct program_plan plan;
    struct streams streams;
    struct process_tree tree;
    int exit_signal; /* Readable once the program has ended; -1 before Linux 5.3. */
    siginfo_t end;   /* Zeroed until then. */
    int key_signal;  /* What the last key raised, or 0. */
    bool has_cursor_keys_on;
    bool input_has_ended;

    struct wait_detector detector;
    struct stopwatch stopwatch;
    struct lap used; /* What counts against the limit. */
    double polling;  /* How long it has gone on in this turn with reads that cannot block. */
    double last_output, last_look; /* On the wall clock. */
    size_t noticed;                /* How much of the turn's output has been acted on. */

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
    program->detector.heeds_timers = plan->conditions.format > 1 || plan->conditions.has_keys;
    process_tree_open(&program->tree);
    const struct redirection redirection = {plan->input, plan->is_pair, plan->errors};
    if (!streams_open(streams, &plan->conditions, redirection, error) ||
        !spawn(invocation, streams, &program->tree, error)) {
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

void program_type_key(struct program *program, struct key key)
{
    struct buffer bytes = {0};
    key_add_bytes(&bytes, key, program->has_cursor_keys_on);
    program->key_signal = pty_type_key(&program->streams.pty, buffer_span(&bytes));
    buffer_free(&bytes);
}

void program_end_input(struct program *program)
{
    program->input_has_ended = true;
    pty_type_end(&program->streams.pty);
}

void program_allow(struct program *program, double seconds, size_t output)
{
    program->used = (struct lap){0};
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

static bool end_by_exit(struct program *program)
{
    process_tree_end(&program->tree);
    const siginfo_t *end = &program->end;
    const bool was_killed = end->si_code != CLD_EXITED;
    const int status = was_killed ? SHELL_SIGNAL_BASE + end->si_status : end->si_status;
    const int number = status - SHELL_SIGNAL_BASE;
    const bool is_reported_signal = program->plan.is_wrapped && number > 0 && number <= SIGSYS &&
                                    status != program->plan.expected_status;
    /* To die of a Ctrl-C that was typed is no crash. */
    if ((was_killed || is_reported_signal) && number != program->key_signal) {
        return end_by_signal(program, number);
    }
    program->reply.status = status;
    return end_turn(program, REPLY_EXITED);
}

static bool has_flooded(struct program *program)
{
    if (streams_output_length(&program->streams) <= program->plan.limits.output) {
        return false;
    }
    set_error(&program->cause, "printed too much");
    return end_in_fault(program, VERDICT_TOO_MUCH_OUTPUT);
}

static bool has_timed_out(struct program *program)
{
    const double seconds = program->plan.limits.seconds;
    const char *option = program->plan.timeout_option;
    if (seconds > 0 && lap_own_time(program->used) > seconds) {
        set_error(&program->cause, "timed out after %g s%s", seconds, option);
    } else if (seconds > 0 && program->used.wall > wall_clock_limit(seconds)) {
        set_error(&program->cause,
                  "timed out after %g s on the clock, most of them spent waiting "
                  "for a processor or the disk",
                  wall_clock_limit(seconds));
    } else {
        return false;
    }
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

static bool has_exited(struct program *program)
{
    /* It is not reaped yet, so that its number still stands for its process group. */
    return program->end.si_pid != 0 || (waitid(P_PID, (id_t)program->tree.root, &program->end,
                                               WEXITED | WNOHANG | WNOWAIT) == 0 &&
                                        program->end.si_pid != 0);
}

static bool act_on(struct program *program, enum wait_state state)
{
    struct pty *pty = &program->streams.pty;
    if (state == WAIT_UNSEEN) {
        return end_unsure(program, "the system does not show it in /proc");
    }
    if (state != WAIT_FOR_INPUT) {
        return program->polling > POLLING_SECONDS &&
               end_unsure(program, "it reads without blocking");
    }
    if (program->end.si_pid != 0) {
        return end_by_exit(program);
    }
    if (program->input_has_ended) {
        pty_type_end(pty);
        wait_detector_begin_turn(&program->detector);
        program->last_output = clock_seconds();
        return false;
    }
    return end_turn(program, REPLY_WAITING);
}

/* A game loop asks for a key without waiting, and then sleeps for a moment. */
static bool polls_for_keys(const struct program *program, const struct threads *threads)
{
    const struct pty *pty = &program->streams.pty;
    return program->detector.heeds_timers && threads->timer > 0 &&
           threads->timer <= LONGEST_POLLING_PAUSE && (pty_is_raw(pty) || pty_never_blocks(pty));
}

static bool look_once(struct program *program, enum wait_state *state)
{
    const struct pty *pty = &program->streams.pty;
    const bool is_over = has_exited(program);
    /* This comes first: until a line has been taken, the wait for it is still to be seen. */
    const bool may_be_waiting = is_over || (!program->plan.is_unwatched && !pty_has_unread(pty));
    struct threads threads = threads_inspect(&program->tree, pty, program->plan.limits.processes);
    const struct lap lap = stopwatch_lap(&program->stopwatch, &threads);
    if (is_over && threads.count <= 1 && threads.running == 0) {
        return end_by_exit(program);
    }
    /* What it has left behind gets the same patience as what goes on beside a wait for input. */
    threads.has_busy_filter &= !is_over;
    threads.has_reader =
        may_be_waiting && (threads.has_reader || is_over || polls_for_keys(program, &threads));
    const bool is_polling = !threads.has_reader && pty_never_blocks(pty);
    program->polling = is_polling ? program->polling + lap_own_time(lap) : 0;
    *state = wait_detector_judge(&program->detector, &threads, lap);
    if (!program->detector.turn.is_patient || (program->input_has_ended && !is_over)) {
        lap_add(&program->used, lap);
    }
    return has_outgrown(program, &threads) ||
           (may_be_waiting && *state != WAIT_FOR_INPUT && act_on(program, *state));
}

static bool notice_output(struct program *program)
{
    const struct program_plan *plan = &program->plan;
    const struct span output = buffer_span(&program->streams.output);
    if (output.length > program->noticed) {
        program->noticed = output.length;
        program->last_output = clock_seconds();
        wait_detector_note_output(&program->detector);
        if (plan->notice && output.length <= plan->limits.output &&
            plan->notice(plan->context, output)) {
            return end_turn(program, REPLY_WAITING);
        }
    }
    return has_flooded(program);
}

static bool look(struct program *program)
{
    program->last_look = clock_seconds();
    enum wait_state state = WAIT_LOOK_AGAIN;
    while (state == WAIT_LOOK_AGAIN) {
        if (look_once(program, &state)) {
            return true;
        }
    }
    if (state != WAIT_FOR_INPUT) {
        return false;
    }
    /* If there is output left, a thread may have been asleep only for want of room to write. */
    const bool has_more = streams_drain(&program->streams, program->plan.limits.output);
    const bool is_cut_off = program->detector.moves_by_itself;
    return notice_output(program) || ((!has_more || is_cut_off) && act_on(program, state));
}

static void pause_for_news(struct program *program)
{
    const double began = clock_seconds();
    const double wanted = (program->noticed > 0 ? PAUSE_AFTER_OUTPUT : PAUSE_BEFORE_OUTPUT) +
                          (began - program->last_output) * PAUSE_GROWTH;
    const double pause = wanted < LONGEST_PAUSE ? wanted : LONGEST_PAUSE;
    streams_pump(&program->streams, program->end.si_pid == 0 ? program->exit_signal : -1, pause);
    const double taken = clock_seconds() - began;
    program->stopwatch.paused += taken < pause ? taken : pause;
}

static bool attend(struct program *program)
{
    const struct buffer *output = &program->streams.output;
    pause_for_news(program);
    /* A whole line is most often followed by another, so a look can wait for the next pause. */
    const bool is_worth_a_look = output->length == program->noticed ||
                                 output->bytes[output->length - 1] != '\n' ||
                                 clock_seconds() - program->last_look > LONGEST_PAUSE;
    return notice_output(program) || (is_worth_a_look && look(program)) || has_timed_out(program);
}

const struct reply *program_run_turn(struct program *program)
{
    struct streams *streams = &program->streams;
    struct reply *reply = &program->reply;
    *reply = (struct reply){.cause = program->cause.message};
    buffer_clear(&streams->output);
    program->noticed = 0;
    program->polling = 0;
    program->last_output = program->last_look = clock_seconds();
    wait_detector_begin_turn(&program->detector);
    stopwatch_resume(&program->stopwatch);
    while (!attend(program)) {
    }
    streams_drain(streams, program->plan.limits.output);
    if (reply->kind != REPLY_FAULT && !has_flooded(program)) {
        program->plan.limits.output -= streams->output.length;
    }
    program->key_signal = 0;
    reply->output = buffer_span(&streams->output);
    reply->errors = buffer_span(&streams->error_tail);
    reply->moves_by_itself = program->detector.moves_by_itself;
    keys_follow_mode(&program->has_cursor_keys_on, reply->output);
    return reply;
}

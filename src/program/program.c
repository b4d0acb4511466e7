#include "program/program.h"

#include "program/fresh_folder.h"
#include "program/waiting.h"
#include "util/clock.h"
#include "util/text.h"

#include <errno.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* These set only how soon a wait is noticed, never whether something counts as one. */
#define PAUSE_AFTER_OUTPUT 50e-6
#define PAUSE_BEFORE_OUTPUT 500e-6
#define PAUSE_GROWTH 0.25
#define LONGEST_PAUSE 0.01
#define IDLE_PAUSE 0.03

/* A program that runs out of so many has only itself to blame. */
#define AMPLE_THREADS 1024

#define UNSURE_MESSAGE "cannot tell when the program waits for input"
#define FOREIGN_MESSAGE UNSURE_MESSAGE ": it is built for another word size"

struct program {
    struct program_plan plan;
    struct workspace workspace; /* For its limits. The command need not outlive the run. */
    struct terminal terminal;
    struct process_tree tree;
    struct observer observer;
    enum program_phase phase;
    int exit_signal; /* Readable once the program has ended; -1 before Linux 5.3. */
    siginfo_t end;
    double time_limit; /* Or 0. */
    size_t output_left;

    /* Of the turn. */
    struct buffer echo;            /* What a line editor would print for its line. */
    int key_signal;                /* What its key raised, or 0. */
    size_t noticed;                /* How much of the output has been acted on. */
    double last_output, last_look; /* On the wall clock. */
    struct buffer renamed;
    struct reply reply;
    struct error cause;
};

/* A person can wait for lines as long as they like. But a screen that never waits for a key would
 * leave them typing in vain. */
static double time_limit_of(const struct launch *launch)
{
    return launch->is_live && launch->setup.conditions.screen.columns == 0 ? 0 : launch->timeout;
}

/* All of the input at once is no substitute for keys, or for the screen of each turn. */
static enum reply_kind kind_when_unsure(const struct launch *launch)
{
    const struct conditions *conditions = &launch->setup.conditions;
    return conditions->has_keys || conditions->screen.columns > 0 ? REPLY_FAULT : REPLY_UNSURE;
}

struct program *program_start(const struct command *command, const struct program_plan *plan,
                              struct error *error)
{
    struct program *program = allocate(1, sizeof *program);
    struct terminal *terminal = &program->terminal;
    program->plan = *plan;
    program->workspace = *command->workspace;
    program->exit_signal = -1;
    program->phase = plan->is_unwatched ? PHASE_UNWATCHED : PHASE_PLAYING;
    program_allow(program, time_limit_of(&plan->launch));
    process_tree_open(&program->tree);
    SCOPED(invocation) invocation = command_invoke(command, plan);
    const bool is_open = terminal_open(terminal, &plan->launch.setup.conditions, plan->input,
                                       plan->launch.is_pair, plan->errors, error);
    if (!is_open || !spawn(&invocation, terminal, &program->tree, error)) {
        const int cause = is_open ? errno : 0;
        program_stop(program);
        errno = cause;
        return NULL;
    }
    program->observer =
        (struct observer){&program->tree, terminal, command->workspace->max_processes,
                          command->workspace->sandbox ? SANDBOX_WRAPPERS : 0,
                          .detector.heeds_timers = terminal->has_keyboard};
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
    terminal_close(&program->terminal);
    process_tree_close(&program->tree);
    close_fd(&program->exit_signal);
    buffer_free(&program->echo);
    buffer_free(&program->renamed);
    free(program);
}

void program_type_line(struct program *program, struct span line)
{
    struct terminal *terminal = &program->terminal;
    if (program->plan.launch.setup.conditions.format > 1 && !terminal->emulator &&
        terminal_modes(terminal).is_raw) {
        buffer_set(&program->echo, line);
        buffer_add_text(&program->echo, "\r\n");
    }
    terminal_type_line(terminal, line);
}

void program_allow(struct program *program, double seconds)
{
    program->observer.used = (struct lap){0};
    program->terminal.drawing_seconds = 0;
    program->time_limit = seconds;
    program->output_left = program->plan.launch.output_limit;
}

/* Node's readline echoes in the terminal's place, and a transcript has the line already. */
static struct span output_without_echo(const struct program *program)
{
    const struct span output = buffer_span(&program->terminal.output);
    const struct span echo = buffer_span(&program->echo);
    return span_starts_with(output, echo) ? span_from(output, echo.length) : output;
}

/* The fresh folder's path differs from play to play, and Python's tracebacks print it. So it is
 * given the name that it has in the sandbox. */
static struct span with_folder_renamed(struct program *program, struct span output)
{
    const char *folder = program->plan.folder;
    struct buffer *renamed = &program->renamed;
    buffer_clear(renamed);
    for (const char *found;
         folder && (found = memmem(output.bytes, output.length, folder, strlen(folder)));) {
        const size_t offset = (size_t)(found - output.bytes);
        buffer_add(renamed, span_slice(output, 0, offset));
        buffer_add_text(renamed, SANDBOX_WORK);
        output = span_from(output, offset + strlen(folder));
    }
    if (renamed->length == 0) {
        return output;
    }
    buffer_add(renamed, output);
    return buffer_span(renamed);
}

/* VERDICT_PASSED within the limits. Otherwise `cause` is set, to follow "the program ". */
static enum verdict check_limits(const struct program *program, struct error *cause)
{
    const struct workspace *limits = &program->workspace;
    const struct observer *observer = &program->observer;
    const struct threads *threads = &observer->threads;
    const double seconds = program->time_limit;

    if (terminal_output_length(&program->terminal) > program->output_left) {
        set_error(cause, "printed too much");
        return VERDICT_TOO_MUCH_OUTPUT;
    }
    if (limits->max_processes > 0 && threads->processes > limits->max_processes) {
        set_error(cause, "was stopped for running more than %zu processes", limits->max_processes);
        return VERDICT_CRASHED;
    }
    if (limits->max_memory > 0 && threads->resident_bytes > limits->max_memory) {
        set_error(cause, "was stopped for using more than %s of memory (--max-memory)",
                  format_size(limits->max_memory).text);
        return VERDICT_CRASHED;
    }
    if (limits->sandbox && limits->max_threads > 0 && limits->max_threads < AMPLE_THREADS &&
        threads->count >= limits->max_threads) {
        set_error(cause, "needs more threads and processes than this machine allows (ulimit -u)");
        return VERDICT_UNUSABLE;
    }
    /* The time that it takes to draw its screen is the program's, which is held up meanwhile. */
    if (seconds > 0 && lap_own_time(observer->used) + program->terminal.drawing_seconds > seconds) {
        set_error(cause, "timed out after %g s%s%s", seconds, program->plan.timeout_option,
                  observer->pausing > seconds / 2 ? ASLEEP_MESSAGE : "");
        return VERDICT_TIMED_OUT;
    }
    if (seconds > 0 && observer->used.wall > wall_clock_limit(seconds)) {
        set_error(cause,
                  "was stopped after %g s on the clock, most of them spent waiting for a "
                  "processor or the disk",
                  wall_clock_limit(seconds));
        return VERDICT_UNUSABLE;
    }
    return VERDICT_PASSED;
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

/* Each of the steps of a turn is true if it has ended the turn. The reply starts as REPLY_WAITING.
 */

static bool end_in_fault(struct program *program, enum verdict fault)
{
    process_tree_end(&program->tree);
    set_error(&program->cause, "the %s %s", program->plan.noun, program->cause.message);
    program->reply = reply_of_fault(fault, &program->cause);
    return true;
}

static bool end_by_exit(struct program *program)
{
    process_tree_end(&program->tree);
    const siginfo_t *end = &program->end;
    const bool was_killed = end->si_code != CLD_EXITED;
    const int status = was_killed ? SHELL_SIGNAL_BASE + end->si_status : end->si_status;
    const int number = status - SHELL_SIGNAL_BASE;
    /* In a workspace, a wrapper may report a death by signal as a shell does. */
    const bool is_wrapped = program->workspace.folder != NULL;
    const bool is_reported_signal = is_wrapped && number > 0 && number <= SIGSYS &&
                                    status != program->plan.launch.expected_status;
    if (number == SIGKILL && has_killed_for_memory()) {
        set_error(&program->cause, "was killed, as this machine ran out of memory");
        return end_in_fault(program, VERDICT_UNUSABLE);
    }
    /* To die of a Ctrl-C that was typed is no crash. */
    if ((was_killed || is_reported_signal) && number != program->key_signal) {
        set_error(&program->cause, "crashed (%s)%s", strsignal(number),
                  number == SIGXFSZ && is_wrapped ? ": it wrote more than it may (--max-disk)"
                                                  : "");
        return end_in_fault(program, VERDICT_CRASHED);
    }
    program->reply.kind = REPLY_EXITED;
    program->reply.status = status;
    return true;
}

static bool end_if_past_limit(struct program *program)
{
    const enum verdict verdict = check_limits(program, &program->cause);
    return verdict == VERDICT_PASSED ? false : end_in_fault(program, verdict);
}

static bool notice_output(struct program *program)
{
    const struct launch *launch = &program->plan.launch;
    const struct span output = buffer_span(&program->terminal.output);
    struct emulator *emulator = program->terminal.emulator;
    if (output.length == program->noticed || output.length > program->output_left) {
        return false;
    }
    program->noticed = output.length;
    program->last_output = clock_seconds();
    if (!emulator) {
        wait_detector_note_output(&program->observer.detector);
    }
    const bool may_be_echo = span_starts_with(buffer_span(&program->echo), output);
    if (!launch->watch || may_be_echo) {
        return false;
    }
    const struct span shown = emulator ? emulator_paint(emulator)
                                       : with_folder_renamed(program, output_without_echo(program));
    return launch->watch(launch->context, shown);
}

static bool look(struct program *program)
{
    const struct launch *launch = &program->plan.launch;
    struct observer *observer = &program->observer;
    struct emulator *emulator = program->terminal.emulator;
    program->last_look = clock_seconds();
    observer->detector.is_hurried = launch->has_next_key && launch->has_next_key(launch->context);
    check_for_exit(program);
    const enum wait_state state = observer_look(observer, program->phase);
    if (state == WAIT_UNSEEN || state == WAIT_NEVER_BLOCKS) {
        set_error(&program->cause, UNSURE_MESSAGE ": %s",
                  state == WAIT_UNSEEN ? "the system does not show it in /proc"
                                       : "it reads without blocking");
        program->reply.kind = REPLY_UNSURE;
        return true;
    }
    if (state == WAIT_NOT_YET && !(emulator && observer->threads.running == 0)) {
        return false;
    }
    /* With output left to read, it may have slept only for want of room, or of an answer. */
    if (terminal_drain(&program->terminal, program->output_left)) {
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
    if (program->phase == PHASE_EXITED) {
        return end_by_exit(program);
    }
    if (program->phase == PHASE_INPUT_ENDED) {
        terminal_type_end(&program->terminal);
        observer_repeat_end(&program->observer);
        program->last_output = clock_seconds();
    }
    return program->phase == PHASE_PLAYING;
}

static bool advance_turn(struct program *program)
{
    const double began = clock_seconds();
    const double wanted = (program->noticed > 0 ? PAUSE_AFTER_OUTPUT : PAUSE_BEFORE_OUTPUT) +
                          (began - program->last_output) * PAUSE_GROWTH;
    const double pause = MIN(wanted, LONGEST_PAUSE);
    terminal_pump(&program->terminal, program->phase == PHASE_EXITED ? -1 : program->exit_signal,
                  pause);
    const double now = clock_seconds();
    program->observer.stopwatch.paused += MIN(now - began, pause);

    /* A whole line is most often followed by another, so a look can wait for the next pause. */
    const struct buffer *output = &program->terminal.output;
    const bool is_worth_a_look = output->length == program->noticed ||
                                 output->bytes[output->length - 1] != '\n' ||
                                 now - program->last_look > LONGEST_PAUSE;
    if (notice_output(program)) {
        return true;
    }
    if (is_worth_a_look && look(program)) {
        return true;
    }
    return end_if_past_limit(program);
}

const struct reply *program_run_turn(struct program *program)
{
    struct terminal *terminal = &program->terminal;
    struct reply *reply = &program->reply;
    *reply = (struct reply){.kind = REPLY_WAITING, .cause = program->cause.message};
    terminal_clear_output(terminal);
    program->noticed = 0;
    program->last_output = program->last_look = clock_seconds();
    observer_begin_turn(&program->observer);
    while (!advance_turn(program)) {
    }
    if (reply->kind == REPLY_FAULT) {
        terminal_drain(terminal, program->output_left);
    } else {
        program->output_left -= terminal->output.length;
    }
    if (reply->kind == REPLY_UNSURE) {
        reply->kind = kind_when_unsure(&program->plan.launch);
        reply->fault = VERDICT_UNUSABLE;
    }
    reply->output = output_without_echo(program);
    reply->errors = buffer_span(&terminal->error_tail);
    reply->moves_by_itself = program->observer.detector.moves_by_itself;
    if (terminal->emulator) {
        const struct terminal_modes modes = terminal_modes(terminal);
        reply->output = emulator_screen(terminal->emulator);
        reply->takes_keys = modes.is_raw;
        reply->echoes = modes.echoes;
    }
    reply->output = with_folder_renamed(program, reply->output);
    buffer_clear(&program->echo);
    program->key_signal = 0;
    return reply;
}

/* The subject. */

struct program_subject {
    struct subject subject;
    struct command command;
    bool is_pinned;
    struct fresh_folder folder;
    struct program *program; /* Of the play in progress. */
    struct reply refusal;
    struct error cause;
};

static const struct reply *refuse(struct program_subject *self, enum verdict fault)
{
    self->refusal = reply_of_fault(fault, &self->cause);
    return &self->refusal;
}

static const struct reply *run_turn(struct subject *subject)
{
    struct program_subject *self = (struct program_subject *)subject;
    const struct reply *reply = program_run_turn(self->program);
    if (fresh_folder_is_full(&self->folder)) {
        set_error(&self->cause, "the disk of the play's folder is full; make room, or set TMPDIR");
        return refuse(self, VERDICT_UNUSABLE);
    }
    return reply;
}

/* `typed` holds lines that are typed ahead. */
static const struct reply *begin_play(struct program_subject *self, struct program_plan plan,
                                      struct span typed)
{
    const struct launch *launch = &plan.launch;
    const struct conditions *conditions = &launch->setup.conditions;
    if (!launch->is_pair && setup_needs_fresh_folder(&launch->setup) &&
        !fresh_folder_enter(&self->folder, &launch->setup, &self->cause)) {
        /* In a sandbox, a submission's disk is its own. */
        const bool is_its_fault =
            self->command.workspace->sandbox && (errno == ENOSPC || errno == EFBIG);
        return refuse(self, is_its_fault ? VERDICT_CRASHED : VERDICT_UNUSABLE);
    }
    plan.folder = self->folder.path;
    plan.noun = self->subject.noun;
    plan.is_pinned = self->is_pinned && !conditions->is_unpinned;
    plan.errors = launch->is_live ? ERRORS_PASSED_ON : ERRORS_KEPT;
    if (conditions->format > 1 && !conditions->ignores_errors && !launch->is_pair) {
        plan.errors = ERRORS_IN_OUTPUT;
    }
    plan.timeout_option = launch->is_live ? "" : " (--timeout)";
    if (launch->is_live && time_limit_of(launch) > 0) {
        plan.timeout_option = " without a wait for input: one that never rests, or moves by "
                              "itself, cannot be recorded";
    }
    self->program = program_start(&self->command, &plan, &self->cause);
    if (!self->program) {
        return refuse(self, command_blame(&self->command));
    }
    while (typed.length > 0) {
        program_type_line(self->program, span_take(&typed, '\n'));
    }
    return run_turn(&self->subject);
}

static const struct reply *start(struct subject *subject, const struct launch *launch)
{
    struct program_subject *self = (struct program_subject *)subject;
    if (self->command.kind == EXECUTABLE_FOREIGN) {
        set_error(&self->cause, FOREIGN_MESSAGE);
        refuse(self, VERDICT_UNUSABLE);
        self->refusal.kind = kind_when_unsure(launch);
        return &self->refusal;
    }
    return begin_play(self, (struct program_plan){.launch = *launch}, span_of(""));
}

/* Input that ends is read from a file, as by `program <NAME.in`. Input that does not is typed
 * ahead, because only a read from a terminal makes the C library flush a prompt. */
static const struct reply *run_whole(struct subject *subject, const struct launch *launch,
                                     const struct whole_input *input)
{
    struct program_plan plan = {
        .launch = *launch, .input = input->is_enough ? NULL : &input->lines, .is_unwatched = true};
    plan.launch.watch = input->is_enough;
    plan.launch.has_next_key = NULL;
    plan.launch.context = input->context;
    return begin_play((struct program_subject *)subject, plan,
                      input->is_enough ? input->lines : span_of(""));
}

/* In a live play, the limits are for each turn. */
static struct program *program_for_turn(struct subject *subject, bool is_last)
{
    struct program *program = ((struct program_subject *)subject)->program;
    const struct launch *launch = &program->plan.launch;
    if (launch->is_live) {
        program_allow(program, is_last ? launch->timeout : time_limit_of(launch));
    }
    return program;
}

static const struct reply *send_line(struct subject *subject, struct span line)
{
    program_type_line(program_for_turn(subject, false), line);
    return run_turn(subject);
}

static const struct reply *send_key(struct subject *subject, struct key key)
{
    struct program *program = program_for_turn(subject, false);
    program->key_signal = terminal_type_key(&program->terminal, key);
    return run_turn(subject);
}

/* From now on, Ctrl-D is typed whenever it waits. */
static const struct reply *end_input(struct subject *subject)
{
    struct program *program = program_for_turn(subject, true);
    program->phase = PHASE_INPUT_ENDED;
    terminal_type_end(&program->terminal);
    return run_turn(subject);
}

static bool idle(struct subject *subject, int fd)
{
    struct program *program = ((struct program_subject *)subject)->program;
    struct wait_detector *detector = &program->observer.detector;
    while (program->phase != PHASE_EXITED &&
           poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) == 0) {
        terminal_clear_output(&program->terminal);
        program->noticed = 0;
        terminal_pump(&program->terminal, fd, IDLE_PAUSE);
        notice_output(program);
        check_for_exit(program);
        /* After a pause with no output, the screen is whole. */
        if (program->noticed == 0 && emulator_has_changed(program->terminal.emulator)) {
            detector->ticks = detector->moves_by_itself = true;
        }
    }
    program->reply.output = emulator_screen(program->terminal.emulator);
    return program->phase != PHASE_EXITED;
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
    self->program = NULL;
    fresh_folder_leave(&self->folder);
}

static void destroy(struct subject *subject)
{
    struct program_subject *self = (struct program_subject *)subject;
    fresh_folder_close(&self->folder);
    command_free(&self->command);
    free(self);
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

struct subject *exec_subject_create(const struct exec_settings *settings, struct error *error)
{
    struct command command;
    struct error warning;
    if (!command_prepare(&command, settings->command, NULL, error)) {
        command_free(&command);
        return NULL;
    }
    if (!settings->is_unpinned && command_resists_pinning(&command, &warning)) {
        complain("warning: %s", warning.message);
    }
    if (settings->is_for_recording && command.kind == EXECUTABLE_FOREIGN) {
        set_error(error, FOREIGN_MESSAGE "; so it cannot be recorded");
        command_free(&command);
        return NULL;
    }
    return program_subject_create(command, !settings->is_unpinned);
}

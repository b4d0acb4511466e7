#include "program/waiting.h"

#include "util/clock.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/hash.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* What a sleeping thread is blocked on, going by the system call that it is in. */

enum blocked_on {
    BLOCKED_NO_LONGER,
    BLOCKED_ON_TERMINAL, /* It would wake for input. */
    BLOCKED_ON_TIMER,    /* And on nothing else. */
    BLOCKED_ON_LOCK,     /* Or on a condition or a semaphore. */
    BLOCKED_ON_OTHER,
    BLOCKED_UNSEEN /* The kernel does not tell. */
};

struct blocked {
    enum blocked_on on;
    double timer; /* It wakes by itself within so many seconds; 0 if never. */

    bool is_plain_read;   /* Only its one descriptor can wake it, or the timer. */
    bool has_spent_timer; /* A timerfd that is not set, or is about to go off: they look alike. */
};

/* No more of the descriptors in one wait are looked at. */
#define DESCRIPTOR_LIMIT FD_SETSIZE

#define SHORTEST_TIMER 1e-6
#define CONTROLLING_TERMINAL makedev(5, 0) /* /dev/tty */

struct system_call {
    struct thread thread;
    const struct terminal *terminal;
    struct proc *proc;
    uint64_t arguments[5];
    struct blocked found;
};

static void add_timer(struct system_call *call, double seconds)
{
    seconds = MAX(seconds, SHORTEST_TIMER);
    if (call->found.timer == 0 || seconds < call->found.timer) {
        call->found.timer = seconds;
    }
}

static const char *read_fdinfo(const struct system_call *call, int fd)
{
    char name[PROC_NAME_SIZE];
    snprintf(name, sizeof name, "fdinfo/%d", fd);
    return proc_read(call->proc, call->thread, name);
}

/* A timerfd tells what is left of it as "it_value: (2, 500000000)". */
static void add_timerfd(struct system_call *call, int fd)
{
    const char *text = read_fdinfo(call, fd);
    const char *value = text ? strstr(text, "it_value: (") : NULL;
    if (value) {
        char *rest = NULL;
        const double whole = (double)strtoull(strchr(value, '(') + 1, &rest, 10);
        const double seconds = whole + (double)strtoull(rest + 1, NULL, 10) / 1e9;
        if (seconds > 0) {
            add_timer(call, seconds);
        }
        call->found.has_spent_timer |= seconds == 0;
    }
}

/* The thread would wake if there were something to read from `fd`. */
static void add_descriptor(struct system_call *call, int fd)
{
    struct stat file;
    if (!proc_stat_descriptor(call->thread, fd, &file)) {
        return;
    }
    if (is_same_file(&file, &call->terminal->identity) ||
        (S_ISCHR(file.st_mode) && file.st_rdev == CONTROLLING_TERMINAL)) {
        call->found.on = BLOCKED_ON_TERMINAL;
    } else if ((file.st_mode & S_IFMT) == 0) {
        add_timerfd(call, fd);
    }
}

static void in_read(struct system_call *call)
{
    call->found.is_plain_read = true;
    add_descriptor(call, (int)call->arguments[0]);
    const double seconds =
        call->found.on == BLOCKED_ON_TERMINAL ? terminal_modes(call->terminal).read_timeout : 0;
    if (seconds > 0) {
        add_timer(call, seconds);
    }
}

static void in_poll(struct system_call *call)
{
    struct pollfd polled[DESCRIPTOR_LIMIT];
    const size_t count = (size_t)MIN(call->arguments[1], DESCRIPTOR_LIMIT);
    if (!proc_read_memory(call->thread, call->arguments[0], polled, count * sizeof *polled)) {
        call->found.on = BLOCKED_UNSEEN;
        return;
    }
    call->found.on = count > 0 ? BLOCKED_ON_OTHER : BLOCKED_ON_TIMER;
    for (size_t i = 0; i < count; i++) {
        if (polled[i].events & (POLLIN | POLLRDNORM)) {
            add_descriptor(call, polled[i].fd);
        }
    }
}

static void in_select(struct system_call *call)
{
    fd_set readers;
    FD_ZERO(&readers);
    const size_t count = MIN((uint32_t)call->arguments[0], DESCRIPTOR_LIMIT);
    const size_t size = (count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
    if (call->arguments[1] && !proc_read_memory(call->thread, call->arguments[1], &readers, size)) {
        call->found.on = BLOCKED_UNSEEN;
        return;
    }
    call->found.on = count > 0 ? BLOCKED_ON_OTHER : BLOCKED_ON_TIMER;
    for (int fd = 0; fd < (int)count; fd++) {
        if (FD_ISSET(fd, &readers)) {
            add_descriptor(call, fd);
        }
    }
}

/* An epoll descriptor lists what it watches, in lines that start "tfd: 5 events: 19". */
static void in_epoll(struct system_call *call)
{
    const char *text = read_fdinfo(call, (int)call->arguments[0]);
    if (!text) {
        call->found.on = BLOCKED_UNSEEN;
        return;
    }
    SCOPED_FREE char *listing = copy_string(text);
    for (char *rest = listing; (rest = strstr(rest, "tfd:"));) {
        const int fd = (int)strtol(rest + strlen("tfd:"), &rest, 10);
        const char *events = strchr(rest, ':');
        if (events && (strtoul(events + 1, NULL, 16) & EPOLLIN)) {
            add_descriptor(call, fd);
        }
    }
}

/* At `address` stand whole seconds and then a fraction, as in a timespec or a timeval. */
static void add_time_at(struct system_call *call, uint64_t address, double unit, double since)
{
    long time[2];
    if (address && proc_read_memory(call->thread, address, time, sizeof time)) {
        add_timer(call, (double)time[0] + (double)time[1] * unit - since);
    }
}

static void add_deadline(struct system_call *call, uint64_t address, clockid_t clock)
{
    struct timespec now;
    if (clock_gettime(clock, &now) == 0) {
        add_time_at(call, address, 1e-9, (double)now.tv_sec + (double)now.tv_nsec / 1e9);
    }
}

static void in_sleep(struct system_call *call)
{
    call->found.on = BLOCKED_ON_TIMER;
}

static void in_clock_sleep(struct system_call *call)
{
    call->found.on = BLOCKED_ON_TIMER;
    if (call->arguments[1] & TIMER_ABSTIME) {
        add_deadline(call, call->arguments[2], (clockid_t)call->arguments[0]);
    } else {
        add_time_at(call, call->arguments[2], 1e-9, 0);
    }
}

static void in_futex(struct system_call *call)
{
    const int operation = (int)call->arguments[1];
    call->found.on = BLOCKED_ON_LOCK;
    if ((operation & FUTEX_CMD_MASK) == FUTEX_WAIT) {
        add_time_at(call, call->arguments[3], 1e-9, 0);
    } else if ((operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET) {
        add_deadline(call, call->arguments[3],
                     operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC);
    }
}

/* A timeout that is NOT_PLAIN is left to `examine`. */
static const struct known_call {
    long number;
    void (*examine)(struct system_call *call);
    enum {
        NOT_PLAIN,
        MILLISECONDS,
        TIMESPEC,
        TIMEVAL
    } timeout;
    size_t timeout_argument;
} calls[] = {
    {SYS_read, in_read, NOT_PLAIN, 0},         {SYS_readv, in_read, NOT_PLAIN, 0},
    {SYS_splice, in_read, NOT_PLAIN, 0},       {SYS_ppoll, in_poll, TIMESPEC, 2},
    {SYS_pselect6, in_select, TIMESPEC, 4},    {SYS_epoll_pwait, in_epoll, MILLISECONDS, 3},
    {SYS_nanosleep, in_sleep, TIMESPEC, 0},    {SYS_clock_nanosleep, in_clock_sleep, NOT_PLAIN, 0},
    {SYS_futex, in_futex, NOT_PLAIN, 0},
/* Not every architecture has the rest. The first two come together. */
#ifdef SYS_poll
    {SYS_poll, in_poll, MILLISECONDS, 2},      {SYS_epoll_wait, in_epoll, MILLISECONDS, 3},
#endif
#ifdef SYS_select
    {SYS_select, in_select, TIMEVAL, 4},
#endif
#ifdef SYS__newselect
    {SYS__newselect, in_select, TIMEVAL, 4},
#endif
#ifdef SYS_epoll_pwait2
    {SYS_epoll_pwait2, in_epoll, TIMESPEC, 3},
#endif
};

static struct blocked examine_sleeper(const struct observer *observer, struct thread thread)
{
    struct system_call call = {thread, observer->terminal, &observer->tree->proc,
                               .found.on = BLOCKED_ON_OTHER};
    /* "running", or the call's number and then its arguments in hexadecimal. */
    const char *text = proc_read(call.proc, thread, "syscall");
    char *rest = NULL;
    const long number = text ? strtol(text, &rest, 10) : 0;
    if (!text || rest == text) {
        return (struct blocked){.on = text ? BLOCKED_NO_LONGER : BLOCKED_UNSEEN};
    }
    for (size_t i = 0; i < COUNT_OF(call.arguments); i++) {
        call.arguments[i] = strtoull(rest, &rest, 16);
    }
    for (const struct known_call *known = calls; known < calls + COUNT_OF(calls); known++) {
        if (known->number != number) {
            continue;
        }
        known->examine(&call);
        const uint64_t timeout = call.arguments[known->timeout_argument];
        if (known->timeout == MILLISECONDS && (int)timeout >= 0) {
            add_timer(&call, (int)timeout / 1e3);
        } else if (known->timeout == TIMESPEC || known->timeout == TIMEVAL) {
            add_time_at(&call, timeout, known->timeout == TIMESPEC ? 1e-9 : 1e-6, 0);
        }
    }
    return call.found;
}

/* One look at every thread of a program and of all that it has started. */

/* Fields of "stat", as proc(5) numbers them. */
enum {
    STAT_NAME = 2,
    STAT_USER_TIME = 14,
    STAT_CHILDREN_SYSTEM_TIME = 17,
    STAT_THREADS = 20
};

/* What the threads of one process add up to. */
struct process {
    uint64_t resident_bytes;
    double longest_sleep;
    bool is_busy;
};

/* What follows `label` in a "status" file, or "". */
static const char *field(const char *status, const char *label)
{
    const char *found = strstr(status, label);
    return found ? found + strlen(label) : "";
}

static uint64_t number_field(const char *status, const char *label)
{
    return strtoull(field(status, label), NULL, 10);
}

static void keep_longest(double *longest, double seconds, double limit)
{
    if (seconds > *longest && seconds <= limit) {
        *longest = seconds;
    }
}

/* A JVM's own threads tick for ever and answer nothing. Without this they would be found out as any
 * others are, but that would add a second to every turn. */
static bool keeps_house(struct span name)
{
    static const char *const starts[] = {"VM Periodic Tas", "VM Thread",       "G1 ",
                                         "C1 CompilerThre", "C2 CompilerThre", "Sweeper thread",
                                         "Monitor Deflati", "Common-Cleaner"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (span_starts_with(name, span_of(starts[i]))) {
            return true;
        }
    }
    return false;
}

static struct blocked state_of(const struct observer *observer, struct thread thread,
                               const char *status)
{
    const char letter = *field(status, "\nState:\t");
    if (letter != 'S') {
        /* D is a short wait inside the kernel, perhaps still in the read of the last line. */
        const bool is_running = letter == 'R' || letter == 'D';
        return (struct blocked){.on = is_running ? BLOCKED_NO_LONGER : BLOCKED_ON_OTHER};
    }
    const bool is_housekeeper = keeps_house(span_of(field(status, "Name:\t")));
    struct blocked blocked = examine_sleeper(observer, thread);
    if (is_housekeeper && blocked.on == BLOCKED_ON_LOCK) {
        blocked.timer = 0;
    }
    return blocked;
}

/* Its children are added to the `queue` of processes. */
static void visit_thread(struct observer *observer, struct thread thread, struct process *process,
                         struct pids *queue)
{
    struct threads *found = &observer->threads;
    const char *status = proc_read(&observer->tree->proc, thread, "status");
    if (!status) {
        found->running++; /* It has ended only just now. */
        return;
    }
    found->count++;
    uint64_t hash = hash_number(found->fingerprint, (uint64_t)thread.id);
    hash = hash_number(hash, number_field(status, "\nvoluntary_ctxt_switches:"));
    found->fingerprint = hash_number(hash, number_field(status, "\nnonvoluntary_ctxt_switches:"));
    const uint64_t resident = number_field(status, "\nVmRSS:") * KIB;
    process->resident_bytes = resident > 0 ? resident : process->resident_bytes;

    const struct blocked blocked = state_of(observer, thread, status);
    found->has_reader |= blocked.on == BLOCKED_ON_TERMINAL;
    found->running += blocked.on == BLOCKED_NO_LONGER;
    found->has_unseen |= blocked.on == BLOCKED_UNSEEN;
    found->has_spent_timer |= blocked.has_spent_timer;
    found->has_sleeper |= blocked.timer > 0;
    found->needs_one_look = found->count == 1 && blocked.is_plain_read;
    keep_longest(&found->timer, blocked.timer, LONGEST_TIMER);
    process->is_busy |= blocked.on == BLOCKED_NO_LONGER || blocked.on == BLOCKED_ON_TIMER;
    if (blocked.on == BLOCKED_ON_TIMER) {
        keep_longest(&found->nap, blocked.timer, LONGEST_NAP);
        keep_longest(&process->longest_sleep, blocked.timer, LONGEST_TIMER);
    }
    proc_add_children(&observer->tree->proc, thread, queue);
}

/* Adds the time of the process and of the children that it has reaped. Returns its thread count. */
static uint64_t visit_totals(struct observer *observer, struct thread first)
{
    const char *text = proc_read(&observer->tree->proc, first, "stat");
    const char *name_end = text ? strrchr(text, ')') : NULL;
    struct span rest = span_of(name_end ? name_end : "");
    uint64_t value = 0;
    for (int number = STAT_NAME; number <= STAT_THREADS; number++) {
        if (parse_whole(span_take(&rest, ' '), &value) && number >= STAT_USER_TIME &&
            number <= STAT_CHILDREN_SYSTEM_TIME) {
            observer->threads.processor_seconds += (double)value / (double)sysconf(_SC_CLK_TCK);
        }
    }
    return value;
}

static void visit_process(struct observer *observer, pid_t pid, struct pids *queue)
{
    struct threads *found = &observer->threads;
    const struct thread first = {pid, pid};
    struct process process = {0};
    visit_thread(observer, first, &process, queue);
    /* Counted only now: it may have started a thread just before it was found asleep. */
    SCOPED(words) ids = {0};
    if (visit_totals(observer, first) > 1) {
        SCOPED_FREE char *folder = format_string("/proc/%d/task", pid);
        folder_list(folder, &ids);
    }
    for (size_t i = 0; i < ids.count; i++) {
        const struct thread other = {pid, (pid_t)strtol(ids.items[i], NULL, 10)};
        if (other.id != pid) {
            visit_thread(observer, other, &process, queue);
        }
    }
    found->processes += process.resident_bytes > 0; /* A zombie has no memory. */
    found->resident_bytes += process.resident_bytes;
    struct stat input;
    if (process.is_busy && queue->count > 1 && proc_stat_descriptor(first, STDIN_FILENO, &input) &&
        S_ISFIFO(input.st_mode)) {
        found->has_busy_filter = true;
        keep_longest(&found->nap, process.longest_sleep, LONGEST_TIMER);
    }
}

/* The command behind the wrappers, if the tree holds nothing but what is below that. 0 if they are
 * still starting it, or are ending. -1 if that is not sure. */
static pid_t find_wrapped(struct observer *observer)
{
    pid_t pid = observer->tree->children.count == 1 ? observer->tree->root : -1;
    for (size_t i = 0; i < observer->wrappers && pid > 0; i++) {
        struct pids next = {0};
        const bool is_told =
            proc_add_children(&observer->tree->proc, (struct thread){pid, pid}, &next);
        pid = !is_told || next.count > 1 ? -1 : next.count == 1 ? next.items[0] : 0;
        free(next.items);
    }
    if (pid > 0 && observer->wrapped == 0) {
        observer->wrapped = pid;
    }
    /* Any other is an orphan that has outlived the command. */
    return pid == 0 || pid == observer->wrapped ? pid : -1;
}

/* A quick look passes over the wrappers where that is safe, and leaves out their time and memory.
 */
static void inspect_threads(struct observer *observer, bool is_quick)
{
    struct threads *found = &observer->threads;
    *found = (struct threads){.has_unseen = !process_tree_list(observer->tree)};
    const pid_t wrapped = is_quick && observer->wrappers > 0 ? find_wrapped(observer) : -1;
    struct pids queue = {0};
    if (wrapped == 0) {
        *found = (struct threads){.count = 1, .running = 1};
    } else if (wrapped > 0) {
        found->processes = observer->wrappers;
        pids_add(&queue, wrapped);
    }
    for (size_t i = 0; wrapped < 0 && i < observer->tree->children.count; i++) {
        pids_add(&queue, observer->tree->children.items[i]);
    }
    const size_t limit = observer->process_limit;
    for (size_t i = 0; i < queue.count && (limit == 0 || found->processes <= limit); i++) {
        visit_process(observer, queue.items[i], &queue);
    }
    free(queue.items);
}

/* The stopwatch. */

/* A longer lap means that this process was suspended. */
#define LONGEST_LAP 1.0

static void lap_add(struct lap *sum, struct lap lap)
{
    *sum = (struct lap){sum->asleep + lap.asleep, sum->running + lap.running, sum->wall + lap.wall};
}

struct lap stopwatch_lap(struct stopwatch *stopwatch, const struct threads *threads)
{
    const double wall = clock_seconds() - stopwatch->lap_began;
    /* The sum dips while a parent is reaping a child, so only a new height counts. */
    const double height = MAX(threads->processor_seconds, stopwatch->processor_seconds);
    const size_t side_by_side = MAX(threads->running, stopwatch->running);
    const struct lap lap = {
        .asleep = stopwatch->is_asleep ? stopwatch->paused : 0,
        .running = (height - stopwatch->processor_seconds) / (double)MAX(side_by_side, 1),
        .wall = MIN(wall, LONGEST_LAP),
    };
    *stopwatch = (struct stopwatch){.lap_began = stopwatch->lap_began + wall,
                                    .processor_seconds = height,
                                    .running = threads->running,
                                    .is_asleep = threads->running == 0};
    return lap;
}

/* The detector. */

/* What a thread that spins gets in each turn, to notice that there is work for it. */
#define SPINNING_SECONDS 0.05

/* A timerfd whose time has come has gone off by then. */
#define SPENT_TIMER_SECONDS 0.005

#define HURRIED_SILENCE_SECONDS 0.05
#define HURRIED_BUSY_SECONDS 1.0

void wait_detector_note_output(struct wait_detector *detector)
{
    detector->turn.has_printed = true;
    if (!detector->moves_by_itself) {
        detector->turn.silent = (struct lap){0};
    }
}

static double allowed_silence(const struct wait_detector *detector)
{
    const double timer = detector->turn.longest_timer;
    if (detector->is_hurried) {
        return detector->moves_by_itself ? 0 : timer + HURRIED_SILENCE_SECONDS;
    }
    if (!(detector->ticks || detector->spins) || !detector->turn.has_printed) {
        return timer + SILENCE_SECONDS;
    }
    return timer > 0 ? timer + TICKING_SILENCE_SECONDS : SPINNING_SECONDS;
}

static bool is_out_of_patience(struct wait_detector *detector, const struct threads *threads)
{
    const struct turn_so_far *turn = &detector->turn;
    if (threads->running > 0 && !detector->spins) {
        const double limit = detector->heeds_timers ? BUSY_SECONDS : FORMAT_1_COMPUTING_SECONDS;
        detector->spins = turn->waited.running > limit;
        return detector->spins;
    }
    /* Beside a thread that spins, the program as a whole never sleeps. */
    const double silent = detector->spins ? lap_own_time(turn->silent) : turn->silent.asleep;
    const double waited = detector->spins ? lap_own_time(turn->waited) : turn->waited.asleep;
    const bool is_silent = silent > allowed_silence(detector);
    const double busy = detector->is_hurried ? HURRIED_BUSY_SECONDS : BUSY_SECONDS;
    if (!is_silent && waited <= turn->longest_timer + busy) {
        return false;
    }
    detector->ticks |= !detector->is_hurried;
    detector->moves_by_itself |= !is_silent;
    return true;
}

enum wait_state wait_detector_judge(struct wait_detector *detector, const struct threads *threads,
                                    struct lap lap)
{
    struct turn_so_far *turn = &detector->turn;
    const struct look_summary last = turn->last_look;
    const double timer = detector->heeds_timers ? threads->timer : threads->nap;
    struct look_summary *now = &turn->last_look;
    now->fingerprint = threads->fingerprint;
    now->has_reader = threads->has_reader && !threads->has_busy_filter;
    now->is_still = threads->running == 0 && !threads->has_busy_filter;
    const bool has_slept_on =
        now->is_still && last.is_still && now->fingerprint == last.fingerprint;
    now->slept = has_slept_on ? last.slept + lap.asleep : 0;
    now->is_idle = now->has_reader && now->is_still && timer == 0 &&
                   (!threads->has_spent_timer || now->slept > SPENT_TIMER_SECONDS);

    turn->is_patient = now->has_reader && last.has_reader;
    if (turn->is_patient) {
        lap_add(&turn->waited, lap);
        lap_add(&turn->silent, lap);
    }
    if (!now->has_reader) {
        return has_slept_on && threads->has_unseen ? WAIT_UNSEEN : WAIT_NOT_YET;
    }
    turn->longest_timer = MAX(timer, turn->longest_timer);
    /* The fingerprint vouches for the earlier look: a thread may wake during this one. */
    const bool is_sure = threads->needs_one_look || (last.is_idle && has_slept_on);
    if ((now->is_idle && is_sure) || is_out_of_patience(detector, threads)) {
        return WAIT_FOR_INPUT;
    }
    return now->is_idle && !last.is_idle ? WAIT_LOOK_AGAIN : WAIT_NOT_YET;
}

/* The observer, which hands each look to the stopwatch and the detector. */

/* How long a program whose reads cannot block gets, to show that it waits in poll() instead. */
#define POLLING_SECONDS 0.5

#define LONGEST_POLLING_PAUSE 0.25

/* Most turns are over by then. In a longer one, the wrappers count too: they hold the time of the
 * orphans that they have reaped, and one of them may have been stopped. */
#define QUICK_LOOKS 32

/* A loop that meets the end of input for ever spends nearly all of its time waiting for gamehost.
 * So that it times out, and after the same number of rounds under any load, each counts as this. */
#define END_OF_INPUT_SECONDS 200e-6

void observer_begin_turn(struct observer *observer)
{
    observer->used.wall -= observer->used.asleep;
    observer->used.asleep = observer->pausing = 0;
    observer->polling = 0;
    observer->looks = 0;
    observer->detector.turn = (struct turn_so_far){0};
    /* A lap starts after the break between the turns. */
    observer->stopwatch.lap_began = clock_seconds();
    observer->stopwatch.paused = 0;
    observer->stopwatch.is_asleep = false;
}

void observer_repeat_end(struct observer *observer)
{
    observer->detector.turn = (struct turn_so_far){0};
    observer->used.asleep += END_OF_INPUT_SECONDS;
}

/* Whether the program has set its terminal so that a read returns without waiting. */
static bool never_blocks(const struct terminal *terminal)
{
    const struct terminal_modes modes = terminal_modes(terminal);
    return (fcntl(terminal->slave, F_GETFL) & O_NONBLOCK) ||
           (modes.may_give_up && modes.read_timeout == 0);
}

/* A game loop asks for a key without waiting, and then sleeps for a moment. */
static bool polls_for_keys(const struct observer *observer)
{
    const double timer = observer->threads.timer;
    return observer->detector.heeds_timers && timer > 0 && timer <= LONGEST_POLLING_PAUSE &&
           (terminal_modes(observer->terminal).is_raw || never_blocks(observer->terminal));
}

static enum wait_state look_once(struct observer *observer, enum program_phase phase)
{
    struct threads *threads = &observer->threads;
    const bool has_exited = phase == PHASE_EXITED;
    /* This comes first: until a line has been taken, the wait for it is still to be seen. */
    const bool may_wait =
        has_exited || (phase != PHASE_UNWATCHED && !terminal_has_unread(observer->terminal));
    inspect_threads(observer, !has_exited && observer->looks++ < QUICK_LOOKS);
    const struct lap lap = stopwatch_lap(&observer->stopwatch, threads);
    threads->needs_one_look |= has_exited && threads->count <= 1;
    threads->has_busy_filter &= !has_exited;
    threads->has_reader =
        may_wait && (threads->has_reader || has_exited || polls_for_keys(observer));
    const enum wait_state state = wait_detector_judge(&observer->detector, threads, lap);

    /* Patience is gamehost's own choice, and bounded. Only the end of input can be met for ever. */
    if (!observer->detector.turn.is_patient || phase == PHASE_INPUT_ENDED) {
        lap_add(&observer->used, lap);
        observer->pausing += threads->has_sleeper ? lap.asleep : 0;
    }
    const bool is_polling = !threads->has_reader && never_blocks(observer->terminal);
    observer->polling = is_polling ? observer->polling + lap_own_time(lap) : 0;
    return !may_wait                             ? WAIT_NOT_YET
           : observer->polling > POLLING_SECONDS ? WAIT_NEVER_BLOCKS
                                                 : state;
}

enum wait_state observer_look(struct observer *observer, enum program_phase phase)
{
    /* Whatever an ended program has left behind is a child of this process by now. */
    if (phase == PHASE_EXITED && process_tree_list(observer->tree) &&
        observer->tree->children.count == 1) {
        return WAIT_FOR_INPUT;
    }
    enum wait_state state = WAIT_LOOK_AGAIN;
    while (state == WAIT_LOOK_AGAIN) {
        state = look_once(observer, phase);
    }
    return state;
}

#include "program/threads.h"

#include "program/blocked.h"
#include "util/hash.h"
#include "util/memory.h"
#include "util/number.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Fields of "stat", as proc(5) numbers them. */
enum {
    STAT_NAME = 2,
    STAT_USER_TIME = 14,
    STAT_CHILDREN_SYSTEM_TIME = 17,
    STAT_THREADS = 20
};

struct walk {
    const struct pty *pty;
    struct pids processes; /* Those found so far; each is looked at in turn. */
    struct proc *proc;
    struct threads found;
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

static void add_to_fingerprint(struct threads *found, uint64_t value)
{
    found->fingerprint = hash_number(found->fingerprint, value);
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

static struct blocked state_of(struct walk *walk, struct thread thread, const char *status)
{
    const char letter = *field(status, "\nState:\t");
    if (letter != 'S') {
        /* D is a short wait inside the kernel, perhaps still in the read of the last line. */
        const bool is_running = letter == 'R' || letter == 'D';
        return (struct blocked){.on = is_running ? BLOCKED_NO_LONGER : BLOCKED_ON_OTHER};
    }
    const bool is_housekeeper = keeps_house(span_of(field(status, "Name:\t")));
    struct blocked blocked = blocked_examine(walk->proc, thread, walk->pty);
    if (is_housekeeper && blocked.on == BLOCKED_ON_LOCK) {
        blocked.timer = 0;
    }
    return blocked;
}

static void visit_thread(struct walk *walk, struct thread thread, struct process *process)
{
    struct threads *found = &walk->found;
    const char *status = proc_read(walk->proc, thread, "status");
    if (!status) {
        found->running++; /* It has ended only just now. */
        return;
    }
    found->count++;
    add_to_fingerprint(found, (uint64_t)thread.id);
    add_to_fingerprint(found, number_field(status, "\nvoluntary_ctxt_switches:"));
    add_to_fingerprint(found, number_field(status, "\nnonvoluntary_ctxt_switches:"));
    const uint64_t resident = number_field(status, "\nVmRSS:") * KIB;
    process->resident_bytes = resident > 0 ? resident : process->resident_bytes;

    const struct blocked blocked = state_of(walk, thread, status);
    found->has_reader |= blocked.on == BLOCKED_ON_TERMINAL;
    found->running += blocked.on == BLOCKED_NO_LONGER;
    found->has_unseen |= blocked.on == BLOCKED_UNSEEN;
    found->has_spent_timer |= blocked.has_spent_timer;
    found->needs_one_look = found->count == 1 && blocked.is_plain_read;
    keep_longest(&found->timer, blocked.timer, LONGEST_TIMER);
    process->is_busy |= blocked.on == BLOCKED_NO_LONGER || blocked.on == BLOCKED_ON_TIMER;
    if (blocked.on == BLOCKED_ON_TIMER) {
        keep_longest(&found->nap, blocked.timer, LONGEST_NAP);
        keep_longest(&process->longest_sleep, blocked.timer, LONGEST_TIMER);
    }

    const char *children = proc_read(walk->proc, thread, "children");
    pids_add_listed(&walk->processes, children ? children : "");
}

static void visit_other_threads(struct walk *walk, pid_t pid, struct process *process)
{
    char path[sizeof "/proc/-2147483648/task"];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *folder = opendir(path);
    if (!folder) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        uint64_t id = 0;
        if (parse_whole(span_of(entry->d_name), &id) && (pid_t)id != pid) {
            visit_thread(walk, (struct thread){pid, (pid_t)id}, process);
        }
    }
    closedir(folder);
}

/* Adds the time of the process and of the children that it has reaped. Returns its thread count. */
static uint64_t visit_totals(struct walk *walk, struct thread first)
{
    const char *text = proc_read(walk->proc, first, "stat");
    const char *name_end = text ? strrchr(text, ')') : NULL;
    struct span rest = span_of(name_end ? name_end : "");
    uint64_t value = 0;
    for (int number = STAT_NAME; number <= STAT_THREADS; number++) {
        if (parse_whole(span_take(&rest, ' '), &value) && number >= STAT_USER_TIME &&
            number <= STAT_CHILDREN_SYSTEM_TIME) {
            walk->found.processor_seconds += (double)value / (double)sysconf(_SC_CLK_TCK);
        }
    }
    return value;
}

static bool reads_from_pipe(struct thread thread)
{
    struct stat input;
    return proc_stat_descriptor(thread, STDIN_FILENO, &input) && S_ISFIFO(input.st_mode);
}

static void visit_process(struct walk *walk, pid_t pid)
{
    const struct thread first = {pid, pid};
    struct process process = {0};
    visit_thread(walk, first, &process);
    /* Counted only now: it may have started a thread just before it was found asleep. */
    if (visit_totals(walk, first) > 1) {
        visit_other_threads(walk, pid, &process);
    }
    walk->found.processes += process.resident_bytes > 0; /* A zombie has no memory. */
    walk->found.resident_bytes += process.resident_bytes;
    if (process.is_busy && walk->processes.count > 1 && reads_from_pipe(first)) {
        walk->found.has_busy_filter = true;
        keep_longest(&walk->found.nap, process.longest_sleep, LONGEST_TIMER);
    }
}

struct threads threads_inspect(struct process_tree *tree, const struct pty *pty,
                               size_t process_limit, size_t wrappers)
{
    struct walk walk = {.pty = pty, .proc = &tree->proc};
    walk.found.has_unseen = !process_tree_list(tree);
    const enum wrapped_state state =
        wrappers > 0 ? process_tree_find_wrapped(tree, wrappers) : WRAPPED_UNSURE;
    if (state == WRAPPED_ABSENT) {
        return (struct threads){.count = 1, .running = 1};
    }
    if (state == WRAPPED_ALONE) {
        walk.found.processes = wrappers;
        pids_add(&walk.processes, tree->wrapped);
    }
    for (size_t i = 0; state == WRAPPED_UNSURE && i < tree->children.count; i++) {
        pids_add(&walk.processes, tree->children.items[i]);
    }
    for (size_t i = 0; i < walk.processes.count; i++) {
        if (process_limit > 0 && walk.found.processes > process_limit) {
            break;
        }
        visit_process(&walk, walk.processes.items[i]);
    }
    free(walk.processes.items);
    return walk.found;
}

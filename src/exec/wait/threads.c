#include "exec/wait/threads.h"

#include "exec/wait/blocked.h"
#include "util/number.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FNV_PRIME UINT64_C(0x100000001B3)

struct walk {
    const struct pty *pty;
    struct pids processes; /* Those found so far; each is looked at in turn. */
    struct proc *proc;
    struct threads found;
};

/* What the threads of one process add up to. */
struct process {
    uint64_t thread_count, resident_bytes;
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
    found->fingerprint = (found->fingerprint ^ value) * FNV_PRIME;
}

static enum blocked state_of(struct walk *walk, struct thread thread, char letter)
{
    switch (letter) {
    case 'S':
        return blocked_on(walk->proc, thread, walk->pty);
    case 'R':
    case 'D': /* A short wait inside the kernel, perhaps still in the read of the last line. */
        return BLOCKED_NO_LONGER;
    default:
        return BLOCKED_ON_OTHER;
    }
}

static void visit_thread(struct walk *walk, struct thread thread, struct process *process)
{
    struct threads *found = &walk->found;
    const char *status = proc_read(walk->proc, thread, "status");
    if (!status) {
        found->has_runner = true; /* It has ended only just now. */
        return;
    }
    found->count++;
    add_to_fingerprint(found, (uint64_t)thread.id);
    add_to_fingerprint(found, number_field(status, "\nvoluntary_ctxt_switches:"));
    add_to_fingerprint(found, number_field(status, "\nnonvoluntary_ctxt_switches:"));
    const uint64_t resident = number_field(status, "\nVmRSS:") * KIB;
    process->resident_bytes = resident > 0 ? resident : process->resident_bytes;
    process->thread_count = number_field(status, "\nThreads:");

    const enum blocked state = state_of(walk, thread, *field(status, "\nState:\t"));
    found->has_reader |= state == BLOCKED_ON_TERMINAL;
    found->has_runner |= state == BLOCKED_NO_LONGER;
    found->has_unseen |= state == BLOCKED_UNSEEN;
    process->is_busy |= state == BLOCKED_NO_LONGER || state == BLOCKED_ON_TIMER;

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
    if (process.thread_count > 1) {
        visit_other_threads(walk, pid, &process);
    }
    walk->found.processes += process.resident_bytes > 0; /* A zombie has no memory. */
    walk->found.resident_bytes += process.resident_bytes;
    if (process.is_busy && walk->processes.count > 1 && reads_from_pipe(first)) {
        walk->found.has_busy_filter = true;
    }
}

struct threads threads_inspect(struct process_tree *tree, const struct pty *pty,
                               size_t process_limit)
{
    struct walk walk = {.pty = pty, .proc = &tree->proc};
    walk.found.has_unseen = !process_tree_list(tree, &walk.processes);
    for (size_t i = 0; i < walk.processes.count; i++) {
        if (process_limit > 0 && walk.found.processes > process_limit) {
            break;
        }
        visit_process(&walk, walk.processes.items[i]);
    }
    free(walk.processes.items);
    return walk.found;
}

#include "program/process.h"

#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* What /proc tells of one thread. proc(5) gives the formats. */

#define PATH_SIZE 96
#define READ_SIZE (4 * KIB)

static int open_file(struct thread thread, const char *name)
{
    char path[PATH_SIZE];
    /* Only the process's own "stat" holds the times of threads that have ended. */
    if (strcmp(name, "stat") == 0) {
        snprintf(path, sizeof path, "/proc/%d/stat", thread.process);
    } else {
        snprintf(path, sizeof path, "/proc/%d/task/%d/%s", thread.process, thread.id, name);
    }
    return open(path, O_RDONLY | O_CLOEXEC);
}

static const char *read_text(int fd, struct buffer *text)
{
    buffer_clear(text);
    ssize_t count = 0;
    do {
        count = pread(fd, buffer_reserve(text, READ_SIZE), READ_SIZE, (off_t)text->length);
        text->length += count > 0 ? (size_t)count : 0;
        /* The kernel stops short of the end only at an entry that does not fit, and all but a
         * file's first are small. */
    } while (count > (ssize_t)READ_SIZE / 2);
    return count >= 0 ? buffer_string(text) : NULL;
}

/* Its number may pass to a new thread, for which the old descriptors say nothing. */
static void forget_thread(struct proc *proc, pid_t id)
{
    for (size_t i = proc->kept_count; i-- > 0;) {
        if (proc->kept[i].thread.id == id) {
            close(proc->kept[i].fd);
            proc->kept[i] = proc->kept[--proc->kept_count];
        }
    }
}

static const char *read_kept(struct proc *proc, struct thread thread, const char *name)
{
    for (const struct proc_file *file = proc->kept; file < proc->kept + proc->kept_count; file++) {
        if (file->thread.id == thread.id && strcmp(file->name, name) == 0) {
            const char *text = read_text(file->fd, &proc->text);
            if (!text) {
                forget_thread(proc, thread.id);
            }
            return text;
        }
    }
    return NULL;
}

const char *proc_read(struct proc *proc, struct thread thread, const char *name)
{
    const char *text = read_kept(proc, thread, name);
    const int fd = text ? -1 : open_file(thread, name);
    if (fd < 0) {
        return text;
    }
    text = read_text(fd, &proc->text);
    if (text && proc->kept_count < PROC_KEPT_LIMIT) {
        struct proc_file *file = &proc->kept[proc->kept_count++];
        *file = (struct proc_file){.thread = thread, .fd = fd};
        snprintf(file->name, sizeof file->name, "%s", name);
    } else {
        close(fd);
    }
    return text;
}

static void proc_free(struct proc *proc)
{
    while (proc->kept_count > 0) {
        close(proc->kept[--proc->kept_count].fd);
    }
    buffer_free(&proc->text);
}

bool proc_stat_descriptor(struct thread thread, int fd, struct stat *file)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/proc/%d/task/%d/fd/%d", thread.process, thread.id, fd);
    return stat(path, file) == 0;
}

bool proc_read_memory(struct thread thread, uint64_t address, void *bytes, size_t length)
{
    const int fd = open_file(thread, "mem");
    if (fd < 0) {
        return false;
    }
    const bool ok = pread(fd, bytes, length, (off_t)address) == (ssize_t)length;
    close(fd);
    return ok;
}

/* The tree of processes. */

#define LISTING_SIZE (4 * KIB)

/* They share one list of children, so each must know of the others. */
static struct process_tree *open_trees;

void pids_add(struct pids *pids, pid_t pid)
{
    pids->items = grow(pids->items, &pids->capacity, pids->count + 1, sizeof *pids->items);
    pids->items[pids->count++] = pid;
}

/* Takes a number and the space after it off `rest`. 0 at the end, and for a number cut short. */
static pid_t take_pid(struct span *rest)
{
    const size_t length = rest->length;
    const struct span digits = span_take(rest, ' ');
    uint64_t pid = 0;
    return digits.length < length && parse_whole(digits, &pid) ? (pid_t)pid : 0;
}

void pids_add_listed(struct pids *pids, const char *text)
{
    struct span rest = span_of(text);
    for (pid_t pid = 0; (pid = take_pid(&rest));) {
        pids_add(pids, pid);
    }
}

static bool pids_contain(const struct pids *pids, pid_t pid)
{
    for (size_t i = 0; i < pids->count; i++) {
        if (pids->items[i] == pid) {
            return true;
        }
    }
    return false;
}

/* `pid` is a child of this process. */
static bool is_member(const struct process_tree *tree, pid_t pid)
{
    for (const struct process_tree *other = open_trees; other; other = other->next_open) {
        if (other != tree &&
            (pids_contain(&other->children, pid) || getsid(pid) == other->leader)) {
            return false;
        }
    }
    return pid != tree->leader && !pids_contain(&tree->inherited, pid);
}

bool process_tree_list(struct process_tree *tree)
{
    const pid_t self = getpid();
    const char *text = proc_read(&tree->proc, (struct thread){self, self}, "children");
    struct span rest = span_of(text ? text : "");
    tree->children.count = 0;
    for (pid_t pid = 0; (pid = take_pid(&rest));) {
        if (is_member(tree, pid)) {
            pids_add(&tree->children, pid);
        }
    }
    return text != NULL;
}

enum wrapped_state process_tree_find_wrapped(struct process_tree *tree, size_t wrappers)
{
    if (tree->children.count != 1) {
        return WRAPPED_UNSURE;
    }
    pid_t pid = tree->root;
    for (size_t i = 0; i < wrappers; i++) {
        const char *text = proc_read(&tree->proc, (struct thread){pid, pid}, "children");
        struct span rest = span_of(text ? text : "");
        pid = take_pid(&rest);
        if (pid == 0 || rest.length > 0) {
            return text && pid == 0 ? WRAPPED_ABSENT : WRAPPED_UNSURE;
        }
    }
    /* Any other is an orphan that has outlived the command. */
    tree->wrapped = tree->wrapped ? tree->wrapped : pid;
    return pid == tree->wrapped ? WRAPPED_ALONE : WRAPPED_UNSURE;
}

static void reap(pid_t pid)
{
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR) {
    }
}

/* Only children are killed, whose numbers cannot pass to another process before they are reaped.
 * Their own children are then adopted, and come next. False if there was none to kill. */
static bool end_generation(const struct process_tree *tree)
{
    char listing[LISTING_SIZE];
    const int fd = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    const ssize_t length = read(fd, listing, sizeof listing);
    close(fd);

    pid_t killed[LISTING_SIZE / 2];
    size_t count = 0;
    struct span rest = {listing, length > 0 ? (size_t)length : 0};
    for (pid_t pid = 0; (pid = take_pid(&rest));) {
        if (is_member(tree, pid) && kill(pid, SIGKILL) == 0) {
            kill(-pid, SIGKILL);
            killed[count++] = pid;
        }
    }
    for (size_t i = 0; i < count; i++) {
        reap(killed[i]);
    }
    return count > 0;
}

void process_tree_end(struct process_tree *tree)
{
    const pid_t root = tree->root;
    tree->root = 0;
    tree->children.count = 0;
    if (tree->leader > 0) {
        kill(tree->leader, SIGKILL);
    }
    if (root > 0) {
        kill(-root, SIGKILL);
        kill(root, SIGKILL);
        reap(root);
    }
    while (end_generation(tree)) {
    }
}

static void on_stop_signal(void *tree)
{
    process_tree_end(tree);
}

void process_tree_open(struct process_tree *tree)
{
    /* An inherited SIG_IGN would throw away the program's exit status. */
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    *tree = (struct process_tree){.hook = {.run = on_stop_signal, .context = tree},
                                  .next_open = open_trees};
    process_tree_list(tree);
    tree->inherited = tree->children;
    tree->children = (struct pids){0};
    open_trees = tree;
    guard_add(&tree->hook);
}

void process_tree_close(struct process_tree *tree)
{
    if (tree->root > 0) {
        process_tree_end(tree);
    }
    guard_remove(&tree->hook);
    if (tree->leader > 0) {
        reap(tree->leader);
    }
    struct process_tree **link = &open_trees;
    while (*link != tree) {
        link = &(*link)->next_open;
    }
    *link = tree->next_open;
    prctl(PR_SET_CHILD_SUBREAPER, open_trees != NULL);
    proc_free(&tree->proc);
    free(tree->leader_memory);
    free(tree->children.items);
    free(tree->inherited.items);
}

/* Starting the program and its session's leader. Both share this process's memory, as after
 * vfork(): copying it would add a fifth to the cost of a short play. So they allocate nothing, and
 * this process waits until they are set up. */

#define DEFAULT_PATH "/bin:/usr/bin"
#define STACK_SIZE (32 * KIB)

struct job {
    const struct invocation *invocation;
    const struct streams *streams;
    pid_t parent, program;
    int failure;       /* An errno. */
    bool has_terminal; /* So what fails now is the file or the folder. */

    /* The kernel clears it, and wakes the parent, once the program runs or either process ends. */
    _Atomic pid_t is_starting;

    _Alignas(max_align_t) char leader_stack[STACK_SIZE], program_stack[STACK_SIZE];
};

void invocation_free(struct invocation *invocation)
{
    words_free(&invocation->arguments);
    words_free(&invocation->environment);
}

const char *program_search_path(void)
{
    const char *folders = getenv("PATH");
    return folders ? folders : DEFAULT_PATH;
}

/* Unlike execvp(), it never hands a file that cannot run to the shell. */
static void execute(const struct invocation *invocation)
{
    const char *name = invocation->file;
    struct span rest = span_of(strchr(name, '/') ? "" : program_search_path());
    do {
        char path[PATH_MAX];
        const struct span folder = span_take(&rest, ':');
        snprintf(path, sizeof path, "%.*s%s%s", (int)folder.length, folder.bytes,
                 folder.length > 0 ? "/" : "", name);
        execve(path, invocation->arguments.items, invocation->environment.items);
    } while (rest.length > 0 && errno != ENOEXEC);
}

static bool attach_streams(const struct streams *streams)
{
    /* The terminal is opened anew, so that making the input never block leaves the output alone. */
    const int output =
        streams->output_file >= 0 ? streams->output_file : open(streams->pty.path, O_RDWR);
    return dup2(streams->input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
           dup2(streams->errors, STDERR_FILENO) >= 0;
}

static int become_program(void *context)
{
    struct job *job = context;
    const char *folder = job->invocation->folder;
    job->has_terminal = setpgid(0, 0) == 0 && tcsetpgrp(job->streams->pty.slave, getpid()) == 0 &&
                        attach_streams(job->streams);
    if (job->has_terminal && (!folder || chdir(folder) == 0)) {
        closefrom(STDERR_FILENO + 1);
        for (int number = 1; number < NSIG; number++) {
            signal(number, SIG_DFL);
        }
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        execute(job->invocation);
    }
    job->failure = errno;
    return EXIT_FAILURE;
}

static pid_t start_process(int (*run)(void *), struct job *job, char *stack, int flags, pid_t *pid)
{
    flags |= CLONE_VM | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;
    return clone(run, stack + STACK_SIZE, flags, job, pid, NULL, &job->is_starting);
}

/* Its one other task is to end the program if gamehost is killed outright. */
static int lead_session(void *context)
{
    struct job *job = context;
    sigset_t hangup;
    sigemptyset(&hangup);
    sigaddset(&hangup, SIGHUP);
    if (prctl(PR_SET_PDEATHSIG, SIGHUP) != 0 || getppid() != job->parent || setsid() < 0 ||
        ioctl(job->streams->pty.slave, TIOCSCTTY, 0) != 0 ||
        start_process(become_program, job, job->program_stack, CLONE_VFORK | CLONE_PARENT,
                      &job->program) < 0) {
        job->failure = errno;
        return EXIT_FAILURE;
    }
    int number = 0;
    sigwait(&hangup, &number);
    return kill(-job->program, SIGKILL);
}

static void start_job(struct job *job, struct process_tree *tree)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    if (start_process(lead_session, job, job->leader_stack, CLONE_FILES, &tree->leader) < 0) {
        job->failure = errno;
        job->is_starting = false;
    }
    while (job->is_starting) {
        syscall(SYS_futex, &job->is_starting, FUTEX_WAIT, true, NULL);
    }
    tree->root = job->program;
    sigprocmask(SIG_SETMASK, &before, NULL);
}

#define MEMORY_KILLS "\noom_kill "

static int64_t memory_kills_at_first = -1;

static int64_t count_memory_kills(void)
{
    SCOPED(buffer) text = {0};
    const int fd = open("/proc/vmstat", O_RDONLY | O_CLOEXEC);
    const char *all = fd >= 0 ? read_text(fd, &text) : NULL;
    const char *line = all ? strstr(all, MEMORY_KILLS) : NULL;
    const int64_t count = line ? strtoll(line + strlen(MEMORY_KILLS), NULL, 10) : 0;
    if (fd >= 0) {
        close(fd);
    }
    return count;
}

bool has_killed_for_memory(void)
{
    return count_memory_kills() > memory_kills_at_first;
}

bool spawn(const struct invocation *invocation, const struct streams *streams,
           struct process_tree *tree, struct error *error)
{
    if (memory_kills_at_first < 0) {
        memory_kills_at_first = count_memory_kills();
    }
    struct job *job = tree->leader_memory = must_have(malloc(sizeof *job));
    job->invocation = invocation;
    job->streams = streams;
    job->parent = getpid();
    job->program = job->failure = 0;
    job->has_terminal = false;
    job->is_starting = true;
    start_job(job, tree);
    if (job->failure != 0) {
        set_error(
            error, "cannot run '%s': %s%s", invocation->arguments.items[0], strerror(job->failure),
            job->failure == ENOEXEC ? "; it is neither built for this system nor a script with #!"
                                    : "");
    }
    errno = job->has_terminal ? job->failure : 0;
    return job->failure == 0;
}

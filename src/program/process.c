#include "program/process.h"

#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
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

const char *proc_read(struct proc *proc, struct thread thread, const char *name)
{
    for (size_t i = 0; i < proc->kept_count; i++) {
        if (proc->kept[i].thread.id == thread.id && strcmp(proc->kept[i].name, name) == 0) {
            if (read_text(proc->kept[i].fd, &proc->text)) {
                return proc->text.bytes;
            }
            forget_thread(proc, thread.id);
        }
    }
    const int fd = open_file(thread, name);
    const char *text = fd >= 0 ? read_text(fd, &proc->text) : NULL;
    if (text && proc->kept_count < PROC_KEPT_LIMIT) {
        struct proc_file *file = &proc->kept[proc->kept_count++];
        *file = (struct proc_file){.thread = thread, .fd = fd};
        snprintf(file->name, sizeof file->name, "%s", name);
    } else {
        close_pointed_to(&fd);
    }
    return text;
}

bool proc_stat_descriptor(struct thread thread, int fd, struct stat *file)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/proc/%d/task/%d/fd/%d", thread.process, thread.id, fd);
    return stat(path, file) == 0;
}

bool proc_read_memory(struct thread thread, uint64_t address, void *bytes, size_t length)
{
    SCOPED_FD const int fd = open_file(thread, "mem");
    return fd >= 0 && pread(fd, bytes, length, (off_t)address) == (ssize_t)length;
}

/* The tree of processes. */

/* They share one list of children, so each must know of the others. */
static struct process_tree *open_trees;

void pids_add(struct pids *pids, pid_t pid)
{
    APPEND(pids->items, pids->count, pids->capacity, pid);
}

/* Takes a number and the space after it off `rest`. 0 at the end, and for a number cut short. */
static pid_t take_pid(struct span *rest)
{
    const size_t length = rest->length;
    const struct span digits = span_take(rest, ' ');
    uint64_t pid = 0;
    return digits.length < length && parse_whole(digits, &pid) ? (pid_t)pid : 0;
}

bool proc_add_children(struct proc *proc, struct thread thread, struct pids *children)
{
    const char *text = proc_read(proc, thread, "children");
    struct span rest = span_of(text ? text : "");
    for (pid_t pid = 0; (pid = take_pid(&rest));) {
        pids_add(children, pid);
    }
    return text != NULL;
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
    if (pid == tree->root || pid == tree->leader) {
        return pid == tree->root;
    }
    for (const struct process_tree *other = open_trees; other; other = other->next_open) {
        if (other != tree && (pid == other->leader || pids_contain(&other->children, pid) ||
                              getsid(pid) == other->leader)) {
            return false;
        }
    }
    return !pids_contain(&tree->inherited, pid);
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

int reap(pid_t child)
{
    int status = 0;
    return TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child ? status : -1;
}

/* Only children are killed, whose numbers cannot pass to another process before they are reaped.
 * Their own children are then adopted, and come next. False if there was none to kill. */
static bool end_generation(const struct process_tree *tree)
{
    char listing[READ_SIZE];
    SCOPED_FD const int fd = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    const ssize_t length = fd >= 0 ? read(fd, listing, sizeof listing) : 0;

    pid_t killed[READ_SIZE / 2];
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
    for (size_t i = 0; i < tree->proc.kept_count; i++) {
        close(tree->proc.kept[i].fd);
    }
    buffer_free(&tree->proc.text);
    free(tree->leader_memory);
    free(tree->children.items);
    free(tree->inherited.items);
}

/* Finding what is to be run. */

#define DEFAULT_PATH "/bin:/usr/bin"
#define BUILT_RUNTIME "src/exec/runtime"
#define INSTALLED_RUNTIME PKGLIBDIR "/runtime"

const char *program_search_path(void)
{
    const char *folders = getenv("PATH");
    return folders ? folders : DEFAULT_PATH;
}

bool is_runnable(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || access(path, X_OK) != 0) {
        return false;
    }
    errno = S_ISDIR(file.st_mode) ? EISDIR : EACCES;
    return S_ISREG(file.st_mode);
}

bool find_program(const char *name, char path[static PATH_MAX])
{
    struct span rest = span_of(strchr(name, '/') ? "" : program_search_path());
    do {
        const struct span folder = span_take(&rest, ':');
        snprintf(path, PATH_MAX, "%.*s%s%s", SPAN_WHOLE(folder), folder.length > 0 ? "/" : "",
                 name);
        if (is_runnable(path)) {
            return true;
        }
    } while (rest.length > 0);
    return false;
}

char *find_runtime(struct error *error)
{
    SCOPED_FREE char *beside = executable_folder();
    SCOPED_FREE char *built = format_string("%s/" BUILT_RUNTIME, beside ? beside : "");
    SCOPED_FREE char *library = format_string("%s/" PIN_LIBRARY, built);
    const char *folder = access(library, R_OK) == 0 ? built : INSTALLED_RUNTIME;
    if (folder != built && access(INSTALLED_RUNTIME "/" PIN_LIBRARY, R_OK) != 0) {
        set_error(error, "%s/" PIN_LIBRARY " is missing; run 'make' or 'make install' again",
                  folder);
        return NULL;
    }
    if (strchr(folder, ':')) {
        set_error(error, "no library can be preloaded from %s, whose name has a colon", folder);
        return NULL;
    }
    return copy_string(folder);
}

/* Starting the program and its session's leader. Both share this process's memory, as after
 * vfork(): copying it would add a fifth to the cost of a short play. So they allocate nothing, and
 * this process waits until they are set up. */

#define STACK_SIZE (32 * KIB)
#define MEMORY_KILLS "\noom_kill "

struct job {
    const struct invocation *invocation;
    const struct terminal *terminal;
    pid_t parent, program;
    int failure;       /* An errno. */
    bool has_terminal; /* So what fails now is the file or the folder. */

    /* The kernel clears it, and wakes the parent, once the program runs or either process ends. */
    _Atomic pid_t is_starting;

    _Alignas(max_align_t) char stacks[][STACK_SIZE]; /* The leader's and the program's. */
};

static int64_t memory_kills_at_first = -1;

void invocation_free(struct invocation *invocation)
{
    words_free(&invocation->arguments);
    words_free(&invocation->environment);
}

static bool take_terminal(const struct terminal *terminal)
{
    if (setpgid(0, 0) != 0 || tcsetpgrp(terminal->slave, getpid()) != 0) {
        return false;
    }
    const int input = terminal->input_file >= 0 ? terminal->input_file : terminal->slave;
    /* The terminal is opened anew, so that making the input never block leaves the output alone. */
    const int output =
        terminal->output_file >= 0 ? terminal->output_file : open(terminal->path, O_RDWR);
    return dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
           dup2(terminal->errors, STDERR_FILENO) >= 0;
}

static int become_program(void *context)
{
    struct job *job = context;
    const struct invocation *invocation = job->invocation;
    char path[PATH_MAX];
    job->has_terminal = take_terminal(job->terminal);
    if (job->has_terminal && (!invocation->folder || chdir(invocation->folder) == 0) &&
        find_program(invocation->file, path)) {
        closefrom(STDERR_FILENO + 1);
        for (int number = 1; number < NSIG; number++) {
            signal(number, SIG_DFL);
        }
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        /* execvp() would hand a file that cannot run to the shell. */
        execve(path, invocation->arguments.items, invocation->environment.items);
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
        ioctl(job->terminal->slave, TIOCSCTTY, 0) != 0 ||
        start_process(become_program, job, job->stacks[1], CLONE_VFORK | CLONE_PARENT,
                      &job->program) < 0) {
        job->failure = errno;
        return EXIT_FAILURE;
    }
    int number = 0;
    sigwait(&hangup, &number);
    return kill(-job->program, SIGKILL);
}

static int64_t count_memory_kills(void)
{
    SCOPED(buffer) text = {0};
    SCOPED_FD const int fd = open("/proc/vmstat", O_RDONLY | O_CLOEXEC);
    const char *line = read_text(fd, &text) ? strstr(text.bytes, MEMORY_KILLS) : NULL;
    return line ? strtoll(line + strlen(MEMORY_KILLS), NULL, 10) : 0;
}

bool has_killed_for_memory(void)
{
    return count_memory_kills() > memory_kills_at_first;
}

bool spawn(const struct invocation *invocation, const struct terminal *terminal,
           struct process_tree *tree, struct error *error)
{
    if (memory_kills_at_first < 0) {
        memory_kills_at_first = count_memory_kills();
    }
    struct job *job = tree->leader_memory = must_have(malloc(sizeof *job + 2 * STACK_SIZE));
    *job = (struct job){invocation, terminal, .parent = getpid(), .is_starting = true};
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    if (start_process(lead_session, job, job->stacks[0], CLONE_FILES, &tree->leader) < 0) {
        job->failure = errno;
        job->is_starting = false;
    }
    while (job->is_starting) {
        syscall(SYS_futex, &job->is_starting, FUTEX_WAIT, true, NULL);
    }
    tree->root = job->program;
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (job->failure != 0) {
        set_error(
            error, "cannot run '%s': %s%s", invocation->arguments.items[0], strerror(job->failure),
            job->failure == ENOEXEC ? "; it is neither built for this system nor a script with #!"
                                    : "");
    }
    errno = job->has_terminal ? job->failure : 0;
    return job->failure == 0;
}

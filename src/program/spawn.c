/* Both new processes share this one's memory, as after vfork(): copying it would add a fifth to the
 * cost of a short play. So they allocate nothing, and this process waits until they are set up. */
#include "program/spawn.h"

#include "util/memory.h"
#include "util/number.h"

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
#include <unistd.h>

#define DEFAULT_PATH "/bin:/usr/bin"
#define STACK_SIZE (32 * KIB)

struct job {
    const struct invocation *invocation;
    const struct streams *streams;
    pid_t parent, program;
    int failure; /* An errno. */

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

static bool take_streams(const struct streams *streams)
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
    if (setpgid(0, 0) == 0 && tcsetpgrp(job->streams->pty.slave, getpid()) == 0 &&
        take_streams(job->streams) && (!folder || chdir(folder) == 0)) {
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

bool spawn(const struct invocation *invocation, const struct streams *streams,
           struct process_tree *tree, struct error *error)
{
    struct job *job = tree->leader_memory = must_have(malloc(sizeof *job));
    job->invocation = invocation;
    job->streams = streams;
    job->parent = getpid();
    job->program = job->failure = 0;
    job->is_starting = true;
    start_job(job, tree);
    if (job->failure != 0) {
        set_error(
            error, "cannot run '%s': %s%s", invocation->arguments.items[0], strerror(job->failure),
            job->failure == ENOEXEC ? "; it is neither built for this system nor a script with #!"
                                    : "");
    }
    errno = job->failure;
    return job->failure == 0;
}

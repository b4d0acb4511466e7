/* Both new processes share this one's memory, as after vfork(): copying it would add a fifth to the
 * cost of a short play. So they allocate nothing, and this process waits until they are set up. */
#include "exec/spawn.h"

#include "util/memory.h"
#include "util/number.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define DEFAULT_PATH "/bin:/usr/bin"
#define STACK_SIZE (64 * KIB)

struct job {
    const struct invocation *invocation;
    const struct streams *streams;
    char *program_stack;
    pid_t program;
    int failure; /* An errno. */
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

/* The terminal hangs up only if gamehost has died, and then the program must not run on. */
static int lead_session(void *context)
{
    struct job *job = context;
    sigset_t hangup;
    sigemptyset(&hangup);
    sigaddset(&hangup, SIGHUP);
    const int flags = CLONE_VM | CLONE_VFORK | CLONE_PARENT | SIGCHLD;
    const pid_t program = setsid() > 0 && ioctl(job->streams->pty.slave, TIOCSCTTY, 0) == 0
                              ? clone(become_program, job->program_stack, flags, job)
                              : -1;
    job->program = program;
    if (program < 0) {
        job->failure = errno;
        return EXIT_FAILURE;
    }
    closefrom(0); /* This tells the parent to go on, so `job` is gone from here. */
    int number = 0;
    sigwait(&hangup, &number);
    return kill(-program, SIGKILL);
}

static void start_job(struct job *job, struct process_tree *tree)
{
    int ready[2];
    if (pipe2(ready, O_CLOEXEC) != 0) {
        job->failure = errno;
        return;
    }
    tree->stacks = must_have(malloc(2 * STACK_SIZE));
    job->program_stack = tree->stacks + STACK_SIZE;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    tree->leader = clone(lead_session, tree->stacks + 2 * STACK_SIZE, CLONE_VM | SIGCHLD, job);
    if (tree->leader < 0) {
        job->failure = errno;
    }
    close(ready[1]);
    for (char byte; read(ready[0], &byte, 1) > 0;) {
    }
    close(ready[0]);
    tree->root = job->program;
    sigprocmask(SIG_SETMASK, &before, NULL);
}

bool spawn(const struct invocation *invocation, const struct streams *streams,
           struct process_tree *tree, struct error *error)
{
    struct job job = {.invocation = invocation, .streams = streams};
    start_job(&job, tree);
    if (job.failure != 0) {
        set_error(
            error, "cannot run '%s': %s%s", invocation->arguments.items[0], strerror(job.failure),
            job.failure == ENOEXEC ? "; it is neither built for this system nor a script with #!"
                                   : "");
    }
    errno = job.failure;
    return job.failure == 0;
}

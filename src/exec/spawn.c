#include "exec/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

void invocation_free(struct invocation *invocation)
{
    words_free(&invocation->arguments);
    words_free(&invocation->environment);
}

static bool plan_files(posix_spawn_file_actions_t *actions, const char *folder,
                       const struct pty *pty, int input, int errors)
{
    /* The first terminal that a new session opens is the one that /dev/tty stands for. */
    return posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, pty->path, O_RDWR, 0) == 0 &&
           posix_spawn_file_actions_adddup2(actions, input, STDIN_FILENO) == 0 &&
           posix_spawn_file_actions_adddup2(actions, errors, STDERR_FILENO) == 0 &&
           posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1) == 0 &&
           (!folder || posix_spawn_file_actions_addchdir_np(actions, folder) == 0);
}

static bool plan_process(posix_spawnattr_t *attributes)
{
    sigset_t all;
    sigset_t none;
    sigfillset(&all);
    sigemptyset(&none);
    const short flags = POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
    return posix_spawnattr_setsigdefault(attributes, &all) == 0 &&
           posix_spawnattr_setsigmask(attributes, &none) == 0 &&
           posix_spawnattr_setflags(attributes, flags) == 0;
}

bool spawn(const struct invocation *invocation, const struct pty *pty, int input, int errors,
           pid_t *pid, struct error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int failure = ENOMEM;
    if (plan_files(&actions, invocation->folder, pty, input, errors) && plan_process(&attributes)) {
        failure = posix_spawnp(pid, invocation->file, &actions, &attributes,
                               invocation->arguments.items, invocation->environment.items);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return failure == 0 ||
           FAIL(error, "cannot run '%s': %s%s", invocation->arguments.items[0], strerror(failure),
                failure == ENOEXEC ? "; it is neither built for this system nor a script with #!"
                                   : "");
}

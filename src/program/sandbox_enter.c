/* gamehost-enter: runs one command in a sandbox that bubblewrap has set up. Starting bubblewrap
 * for each command would cost several times what a short play does.
 *
 * The command gets namespaces of its own for mounts, processes and IPC, and no capability. The
 * network, which is only a loopback interface, is the sandbox's: it is slow to make. Like
 * bubblewrap, this takes three processes: the one outside, process 1 and the command. Death by a
 * signal is reported as a shell does. */
#include "program/sandbox.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define STATUS_CANNOT_RUN 127
#define NEW_NAMESPACES (CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP)

static int failures = STDERR_FILENO;

static int must(long outcome, const char *what)
{
    if (outcome < 0) {
        dprintf(failures, "cannot %s: %s\n", what, strerror(errno));
        _exit(EXIT_FAILURE);
    }
    return (int)outcome;
}

/* Where the kernel allows it. */
static void set_to_zero(const char *path)
{
    const int fd = open(path, O_WRONLY);
    if (fd >= 0) {
        dprintf(fd, "0");
        close(fd);
    }
}

/* The limits that are set are those of the present namespaces. Afterwards nothing in /proc can be
 * written, which matters most when the user is root. */
static void mount_proc(void)
{
    const unsigned long flags = MS_NOSUID | MS_NODEV | MS_NOEXEC;
    must(mount("proc", "/proc", "proc", flags, NULL), "mount /proc");
    set_to_zero("/proc/sys/user/max_user_namespaces");
    /* A closed connection would otherwise keep its port from the submission's next play. */
    set_to_zero("/proc/sys/net/ipv4/tcp_max_tw_buckets");
    must(mount(NULL, "/proc", NULL, MS_REMOUNT | MS_BIND | MS_RDONLY | flags, NULL),
         "protect /proc");
}

/* What --expose shows below the folder stays in view. */
static void mount_empty(const char *folder, const char *size)
{
    char text[PATH_MAX];
    snprintf(text, sizeof text, "size=%s,nr_inodes=%d,mode=755", size, SANDBOX_FILE_LIMIT);
    must(chdir(folder), "find a temporary folder");
    must(mount("tmpfs", folder, "tmpfs", MS_NOSUID | MS_NODEV, text), "mount a temporary folder");
    DIR *covered = opendir(".");
    must(covered ? 0 : -1, "list a temporary folder");
    for (const struct dirent *entry; (entry = readdir(covered));) {
        snprintf(text, sizeof text, "%s/%s", folder, entry->d_name);
        /* "." and ".." are there already. */
        if ((entry->d_type == DT_DIR ? mkdir(text, S_IRWXU) : mknod(text, S_IFREG, 0)) == 0) {
            must(mount(entry->d_name, text, NULL, MS_BIND | MS_REC, NULL), "expose a folder");
        }
    }
    closedir(covered);
}

/* `terminal` may be NULL. It is shown so that ttyname() finds a name for it. */
static void mount_all(char **arguments, const char *terminal)
{
    mount_proc();
    mount_empty("/tmp", arguments[ENTER_SIZE]);
    mount_empty("/dev/shm", arguments[ENTER_SIZE]);
    if (terminal) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, SANDBOX_TERMINALS "%s", strrchr(terminal, '/'));
        must(mount(path, "/dev/console", NULL, MS_BIND, NULL), "show the terminal");
    }
    must(mount(arguments[ENTER_FOLDER], SANDBOX_WORK, NULL, MS_BIND, NULL), "mount the folder");
    must(chdir(SANDBOX_WORK), "enter the folder");
}

static void drop_rights(int user_namespace)
{
    /* EINVAL says that this is its namespace already. */
    must(setns(user_namespace, CLONE_NEWUSER) == 0 || errno == EINVAL ? 0 : -1, "become the user");
    for (int capability = 0; prctl(PR_CAPBSET_READ, capability) >= 0; capability++) {
        must(prctl(PR_CAPBSET_DROP, capability), "drop a capability");
    }
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    must(syscall(SYS_capset, &header, none), "drop the capabilities");
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "forbid new rights");
}

static void lower_limit(unsigned resource, const char *number, const char *what)
{
    struct rlimit limit;
    const rlim_t most = strtoull(number, NULL, 0);
    if (getrlimit(resource, &limit) == 0 && limit.rlim_max > most) {
        limit = (struct rlimit){limit.rlim_cur < most ? limit.rlim_cur : most, most};
        must(setrlimit(resource, &limit), what);
    }
}

static _Noreturn void run_command(char **variables)
{
    char **command = variables;
    while (strcmp(*command, "--") != 0) {
        command++;
    }
    *command++ = NULL;
    environ = variables;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvp(command[0], command);
    const bool has_machine_failed = errno == EAGAIN || errno == ENOMEM || errno == ENFILE;
    must(has_machine_failed ? -1 : 0, "start the command");
    dprintf(STDERR_FILENO, "cannot run '%s': %s\n", command[0], strerror(errno));
    _exit(STATUS_CANNOT_RUN);
}

/* Reaps the orphans that end meanwhile. */
static unsigned char wait_for(pid_t child)
{
    int status = 0;
    while (must(wait(&status), "wait for the command") != child) {
    }
    return (unsigned char)(WIFSIGNALED(status) ? SHELL_SIGNAL_BASE + WTERMSIG(status)
                                               : WEXITSTATUS(status));
}

static bool is_full(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && (disk.f_bavail == 0 || disk.f_favail == 0);
}

/* Process 1 keeps its capabilities, which bars the command from tracing it or opening its files.
 * Its end kills all that is left, such as a tee that has yet to write. So while there is any other,
 * it lives on, and sends the command's status through `early`. */
static int be_process_one(char **arguments, const char *terminal, int user_namespace, int early)
{
    mount_all(arguments, terminal);
    const pid_t command = must(fork(), "start the command");
    if (command == 0) {
        drop_rights(user_namespace);
        lower_limit(RLIMIT_FSIZE, arguments[ENTER_SIZE], "limit the size of files");
        /* Since Linux 5.14, this counts only those in the sandbox's user namespace. */
        lower_limit(RLIMIT_NPROC, arguments[ENTER_THREADS], "limit the processes");
        run_command(arguments + ENTER_VARIABLES);
    }
    unsigned char status = wait_for(command);
    /* Few programs check their writes, so a full disk would otherwise look like wrong output. */
    if (is_full(SANDBOX_WORK) || is_full("/tmp")) {
        status = SHELL_SIGNAL_BASE + SIGXFSZ;
    }
    if (waitpid(-1, NULL, WNOHANG) >= 0 && write(early, &status, 1) == 1) {
        while (wait(NULL) > 0) {
        }
    }
    return status;
}

int main(int count, char **arguments)
{
    if (count < ENTER_VARIABLES + 2) {
        dprintf(STDERR_FILENO, ENTER_PROGRAM " is for 'gamehost grade' to run\n");
        return EXIT_FAILURE;
    }
    /* A signal from the terminal, such as Ctrl-C's, is for the command alone. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);

    failures = must(open(arguments[ENTER_FAILURES], O_WRONLY | O_CLOEXEC), "open the failures");
    int namespaces[ENTER_FOLDER];
    for (int i = ENTER_OWNER_NAMESPACE; i <= ENTER_USER_NAMESPACE; i++) {
        namespaces[i] = must(open(arguments[i], O_RDONLY | O_CLOEXEC), "open a namespace");
    }
    const char *terminal = ttyname(STDOUT_FILENO);

    must(setns(namespaces[ENTER_OWNER_NAMESPACE], CLONE_NEWUSER), "enter the user namespace");
    must(setns(namespaces[ENTER_MOUNT_NAMESPACE], CLONE_NEWNS), "enter the mount namespace");
    must(setns(namespaces[ENTER_NETWORK_NAMESPACE], CLONE_NEWNET), "enter the network namespace");
    must(unshare(NEW_NAMESPACES), "make namespaces");
    must(sethostname(SANDBOX_HOST_NAME, strlen(SANDBOX_HOST_NAME)), "name the host");

    int early[2];
    must(pipe2(early, O_CLOEXEC), "make a pipe");
    const pid_t first = must(fork(), "start process 1");
    if (first == 0) {
        return be_process_one(arguments, terminal, namespaces[ENTER_USER_NAMESPACE], early[1]);
    }
    close(early[1]);
    unsigned char status = 0;
    return read(early[0], &status, 1) == 1 ? status : wait_for(first);
}

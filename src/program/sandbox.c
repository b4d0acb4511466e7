#include "program/sandbox.h"

#include "util/file.h"
#include "util/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

/* What can be read inside. */

/* Of /etc and /var, only what compilers and interpreters need: the rest may hold secrets. */
#define SYSTEM_PATHS                                                                               \
    "/{usr,bin,sbin,lib,lib32,lib64,libx32,opt,var/lib/ghc,etc/{alternatives,ld.so.cache,"         \
    "localtime,passwd,group,java*,fpc*.cfg,mono,maven,R,crypto-policies}}"

struct view {
    struct words *options;
    struct words secrets; /* Sorted, so a folder comes before those in it. */
    struct words masks;   /* Those of them that have an empty folder mounted over them. */
};

static bool lies_in_any(const char *path, const struct words *folders, size_t first)
{
    for (size_t i = first; i < folders->count; i++) {
        if (path_lies_in(path, folders->items[i])) {
            return true;
        }
    }
    return false;
}

static void show(struct view *view, const char *path)
{
    WORDS_ADD(view->options, "--ro-bind", path, path);
    const size_t first = view->masks.count;
    for (size_t i = 0; i < view->secrets.count; i++) {
        const char *secret = view->secrets.items[i];
        if (!path_lies_in(secret, path) || lies_in_any(secret, &view->masks, first)) {
            continue;
        }
        if (is_folder(secret)) {
            WORDS_ADD(view->options, "--tmpfs", secret);
            WORDS_ADD(&view->masks, secret);
        } else {
            WORDS_ADD(view->options, "--ro-bind", "/dev/null", secret);
        }
    }
}

void mounts_add(struct words *options, const struct words *exposed, const struct words *secrets)
{
    struct view view = {.options = options};
    words_add_all(&view.secrets, secrets);
    words_sort(&view.secrets);
    glob_t system = {0};
    glob(SYSTEM_PATHS, GLOB_BRACE, NULL, &system);
    for (size_t i = 0; i < system.gl_pathc; i++) {
        char target[PATH_MAX] = "";
        if (readlink(system.gl_pathv[i], target, sizeof target - 1) > 0) {
            WORDS_ADD(options, "--symlink", target, system.gl_pathv[i]);
        } else {
            show(&view, system.gl_pathv[i]);
        }
    }
    globfree(&system);
    for (size_t i = 0; i < exposed->count; i++) {
        show(&view, exposed->items[i]);
    }
    /* Last, since a folder that is shown may lie in a mask. */
    for (size_t i = 0; i < view.masks.count; i++) {
        WORDS_ADD(options, "--remount-ro", view.masks.items[i]);
    }
    words_free(&view.masks);
    words_free(&view.secrets);
}

/* Setting it up, and running commands in it. */

#define BUBBLEWRAP "bwrap"
#define HOSTS "127.0.0.1 localhost " SANDBOX_HOST_NAME "\n::1 localhost\n"
#define PID_FIELD "\"child-pid\":"

#define DISK 0

struct sandbox {
    /* The DISK, and then what gamehost-enter opens, by enum enter_argument. Its failures are a file
     * in memory, which takes bubblewrap's messages too. */
    int descriptors[ENTER_FOLDER];
    char *disk_path, *enter_path;
    size_t allowance;
};

static void add_formatted(struct words *line, char *word)
{
    WORDS_ADD(line, word);
    free(word);
}

/* Only options that bubblewrap 0.6.1 has. It runs cat, which answers once all is set up. */
static void add_options(struct words *line, const struct words *mounts, const char *runtime,
                        int hosts, int info)
{
    WORDS_ADD(line, BUBBLEWRAP, "--unshare-user", "--unshare-net", "--unshare-pid", "--as-pid-1");
    WORDS_ADD(line, "--cap-drop", "ALL", "--die-with-parent", "--proc", "/proc", "--dev", "/dev");
    WORDS_ADD(line, "--dir", "/tmp", "--dev-bind", "/dev/null", "/dev/console");
    words_add_all(line, mounts);
    WORDS_ADD(line, "--ro-bind", runtime, SANDBOX_RUNTIME);
    WORDS_ADD(line, "--tmpfs", SANDBOX_DISK, "--dev-bind", "/dev/pts", SANDBOX_TERMINALS, "--file");
    add_formatted(line, format_string("%d", hosts));
    WORDS_ADD(line, "/etc/hosts", "--remount-ro", "/dev", "--remount-ro", "/", "--info-fd");
    add_formatted(line, format_string("%d", info));
    WORDS_ADD(line, "/bin/cat");
}

/* Returns a socket that is its input and output; or -1, with errno set. */
static int start_bubblewrap(const struct words *line, int failures, pid_t *pid)
{
    int talk[2];
    if (failures < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, talk) != 0) {
        return -1;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const bool is_planned =
        posix_spawn_file_actions_adddup2(&actions, talk[1], STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, talk[1], STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, failures, STDERR_FILENO) == 0;
    char *no_variables[] = {NULL};
    const int failure =
        is_planned ? posix_spawnp(pid, BUBBLEWRAP, &actions, NULL, line->items, no_variables)
                   : ENOMEM;
    posix_spawn_file_actions_destroy(&actions);
    close(talk[1]);
    if (failure != 0) {
        close(talk[0]);
    }
    errno = failure;
    return failure == 0 ? talk[0] : -1;
}

static bool open_namespaces(int *descriptors, int info, struct error *error)
{
    static const char *const names[] = {[DISK] = ("root" SANDBOX_DISK),
                                        [ENTER_MOUNT_NAMESPACE] = "ns/mnt",
                                        [ENTER_NETWORK_NAMESPACE] = "ns/net",
                                        [ENTER_USER_NAMESPACE] = "ns/user"};
    char text[KIB] = "";
    const char *field = pread(info, text, sizeof text - 1, 0) > 0 ? strstr(text, PID_FIELD) : NULL;
    const long pid = field ? strtol(field + strlen(PID_FIELD), NULL, 0) : 0;
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(names); i++) {
        if (names[i]) {
            SCOPED_FREE char *path = format_string("/proc/%ld/%s", pid, names[i]);
            descriptors[i] = open(path, (i == DISK ? O_PATH : O_RDONLY) | O_CLOEXEC);
            ok = descriptors[i] >= 0;
        }
    }
    descriptors[ENTER_OWNER_NAMESPACE] =
        ok ? ioctl(descriptors[ENTER_MOUNT_NAMESPACE], NS_GET_USERNS) : -1;
    return descriptors[ENTER_OWNER_NAMESPACE] >= 0 ||
           FAIL_SYSTEM(error, "cannot open bubblewrap's namespaces");
}

static bool set_up(struct sandbox *sandbox, const struct words *mounts, const char *runtime,
                   struct error *error)
{
    SCOPED_FD const int info = memfd_create("info", 0);
    SCOPED_FD const int hosts = memfd_create("hosts", 0);
    SCOPED(words) line = {0};
    add_options(&line, mounts, runtime, hosts, info);
    pid_t pid = 0;
    SCOPED_FD int talk = -1;
    if (info >= 0 && pwrite(hosts, HOSTS, strlen(HOSTS), 0) > 0) {
        talk = start_bubblewrap(&line, sandbox->descriptors[ENTER_FAILURES], &pid);
    }
    if (talk < 0) {
        return FAIL(error, "cannot run '" BUBBLEWRAP "': %s", strerror(errno));
    }
    char byte = '\n';
    const bool is_ready =
        send(talk, &byte, 1, MSG_NOSIGNAL) == 1 && TEMP_FAILURE_RETRY(read(talk, &byte, 1)) == 1;
    set_error(error, "bubblewrap ended without a word");
    const bool ok = is_ready && open_namespaces(sandbox->descriptors, info, error);
    shutdown(talk, SHUT_WR);
    if (reap(pid) != 0 && !ok) {
        sandbox_has_worked(sandbox, error);
    }
    return ok;
}

struct sandbox *sandbox_open(const struct words *mounts, struct error *error)
{
    struct sandbox *sandbox = allocate(1, sizeof *sandbox);
    memset(sandbox->descriptors, -1, sizeof sandbox->descriptors);
    sandbox->descriptors[ENTER_FAILURES] = memfd_create("failures", MFD_CLOEXEC);
    SCOPED_FREE char *runtime = find_runtime(error);
    if (!runtime || !set_up(sandbox, mounts, runtime, error)) {
        sandbox_close(sandbox);
        return NULL;
    }
    sandbox->disk_path = format_string("/proc/self/fd/%d", sandbox->descriptors[DISK]);
    sandbox->enter_path = find_helper_program(ENTER_PROGRAM);
    return sandbox;
}

void sandbox_close(struct sandbox *sandbox)
{
    if (sandbox) {
        for (size_t i = 0; i < COUNT_OF(sandbox->descriptors); i++) {
            close_fd(&sandbox->descriptors[i]);
        }
        free(sandbox->disk_path);
        free(sandbox->enter_path);
        free(sandbox);
    }
}

const char *sandbox_disk(const struct sandbox *sandbox)
{
    return sandbox->disk_path;
}

/* In a process of its own, since there is no way back out of a user namespace. Sets errno. */
static bool remount_disk(const struct sandbox *sandbox, const char *options)
{
    const pid_t pid = fork();
    if (pid == 0) {
        const bool ok =
            setns(sandbox->descriptors[ENTER_OWNER_NAMESPACE], CLONE_NEWUSER) == 0 &&
            setns(sandbox->descriptors[ENTER_MOUNT_NAMESPACE], CLONE_NEWNS) == 0 &&
            mount(NULL, SANDBOX_DISK, NULL, MS_REMOUNT | MS_NOSUID | MS_NODEV, options) == 0;
        _exit(ok ? 0 : errno);
    }
    const int status = pid > 0 ? reap(pid) : -1;
    errno = status > 0 ? WEXITSTATUS(status) : errno;
    return status == 0;
}

bool sandbox_allow(struct sandbox *sandbox, size_t bytes, size_t copies, struct error *error)
{
    struct statvfs disk = {0};
    if (fstatvfs(sandbox->descriptors[DISK], &disk) != 0) {
        return FAIL_SYSTEM(error, "cannot measure the sandbox's disk");
    }
    const size_t used = (disk.f_blocks - disk.f_bfree) * disk.f_frsize;
    const size_t files = disk.f_files - disk.f_ffree;
    /* One block more, so that a disk that is full has had too much written to it. */
    SCOPED_FREE char *options =
        format_string("size=%zu,nr_inodes=%zu", used * (1 + copies) + bytes + disk.f_frsize,
                      files * (1 + copies) + SANDBOX_FILE_LIMIT);
    if (!remount_disk(sandbox, options)) {
        return FAIL_SYSTEM(error, "cannot limit the sandbox's disk");
    }
    sandbox->allowance = bytes;
    return true;
}

void sandbox_wrap(const struct sandbox *sandbox, struct invocation *invocation, size_t max_threads)
{
    struct words line = {0};
    WORDS_ADD(&line, ENTER_PROGRAM);
    for (size_t i = ENTER_FAILURES; i < ENTER_FOLDER; i++) {
        add_formatted(&line, format_string("/proc/%d/fd/%d", getpid(), sandbox->descriptors[i]));
    }
    add_formatted(
        &line, format_string(SANDBOX_DISK "%s", invocation->folder + strlen(sandbox->disk_path)));
    add_formatted(&line, format_string("%zu", sandbox->allowance));
    add_formatted(&line, format_string("%zu", max_threads + SANDBOX_WRAPPERS));
    /* As arguments, since they are for paths inside, and only the command is to be pinned. */
    words_add_all(&line, &invocation->environment);
    WORDS_ADD(&line, "--");
    words_add_all(&line, &invocation->arguments);

    invocation_free(invocation);
    *invocation = (struct invocation){.file = sandbox->enter_path, .arguments = line};
    WORDS_ADD(&invocation->environment, "TERM=dumb");
}

bool sandbox_has_worked(const struct sandbox *sandbox, struct error *error)
{
    char text[KIB] = "";
    if (pread(sandbox->descriptors[ENTER_FAILURES], text, sizeof text - 1, 0) > 0) {
        return FAIL(error, "%.*s", (int)strcspn(text, "\n"), text);
    }
    return true;
}

/* The user's threads and processes, which the kernel counts alike. */

#define THREADS_AROUND_JOB 8 /* Its worker, its terminal's leader, bubblewrap and the wrappers. */
#define FEWEST_THREADS 64    /* A JVM may need most of these. */

static size_t count_own_threads(void)
{
    glob_t found = {0};
    glob("/proc/[1-9]*/task", GLOB_NOSORT, NULL, &found);
    size_t count = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat folder;
        if (stat(found.gl_pathv[i], &folder) == 0 && folder.st_uid == getuid()) {
            count += folder.st_nlink - 2; /* It has a folder for each thread. */
        }
    }
    globfree(&found);
    return count;
}

size_t sandbox_share_threads(unsigned *jobs, size_t processes, struct error *error)
{
    struct rlimit limit;
    if (getuid() == 0 || getrlimit(RLIMIT_NPROC, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return SANDBOX_THREAD_LIMIT;
    }
    const size_t used = count_own_threads();
    const size_t room = limit.rlim_cur > used ? (size_t)limit.rlim_cur - used : 0;
    if (room < FEWEST_THREADS + THREADS_AROUND_JOB) {
        set_error(error, "you may start only %zu more processes (ulimit -u), and marking needs %d",
                  room, FEWEST_THREADS + THREADS_AROUND_JOB);
        return 0;
    }
    const size_t most_jobs = room / (processes + 1 + THREADS_AROUND_JOB);
    if (*jobs > 1 && *jobs > most_jobs) {
        *jobs = most_jobs > 1 ? (unsigned)most_jobs : 1;
        complain("warning: your limit on processes (ulimit -u) leaves room for only -j%u", *jobs);
    }
    return MIN(room / *jobs - THREADS_AROUND_JOB, SANDBOX_THREAD_LIMIT);
}

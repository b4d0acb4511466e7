#include "program/sandbox.h"

#include "program/environment.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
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

static void mask(struct view *view, const char *secret)
{
    if (is_folder(secret)) {
        WORDS_ADD(view->options, "--tmpfs", secret);
        WORDS_ADD(&view->masks, secret);
    } else {
        WORDS_ADD(view->options, "--ro-bind", "/dev/null", secret);
    }
}

static void show(struct view *view, const char *path)
{
    WORDS_ADD(view->options, "--ro-bind", path, path);
    const size_t first = view->masks.count;
    for (size_t i = 0; i < view->secrets.count; i++) {
        const char *secret = view->secrets.items[i];
        if (path_lies_in(secret, path) && !lies_in_any(secret, &view->masks, first)) {
            mask(view, secret);
        }
    }
}

static void show_system(struct view *view)
{
    glob_t found = {0};
    glob(SYSTEM_PATHS, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        char target[PATH_MAX] = "";
        if (readlink(path, target, sizeof target - 1) > 0) {
            WORDS_ADD(view->options, "--symlink", target, path);
        } else {
            show(view, path);
        }
    }
    globfree(&found);
}

void mounts_add(struct words *options, const struct words *exposed, const struct words *secrets)
{
    struct view view = {.options = options};
    words_add_all(&view.secrets, secrets);
    words_sort(&view.secrets);
    show_system(&view);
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

struct sandbox {
    int failures; /* A file in memory, for bubblewrap's messages and those of gamehost-enter. */
    int owner_namespace, mount_namespace, network_namespace, user_namespace, disk;
    char *disk_path, *enter_path;
    size_t allowance;
};

/* Bubblewrap's descriptors, beyond its messages. It runs cat, which answers once all is set up. */
struct bubblewrap {
    pid_t pid;
    int talk[2]; /* Ours, and its input and output. */
    int info, hosts;
};

static void close_all(const int *descriptors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (descriptors[i] >= 0) {
            close(descriptors[i]);
        }
    }
}

static void add_formatted(struct words *line, char *word)
{
    WORDS_ADD(line, word);
    free(word);
}

/* Only options that bubblewrap 0.6.1 has. */
static void add_options(struct words *line, const struct bubblewrap *bubblewrap,
                        const struct words *mounts, const char *runtime)
{
    WORDS_ADD(line, BUBBLEWRAP, "--unshare-user", "--unshare-net", "--unshare-pid", "--as-pid-1");
    WORDS_ADD(line, "--cap-drop", "ALL", "--die-with-parent", "--proc", "/proc", "--dev", "/dev");
    WORDS_ADD(line, "--dir", "/tmp", "--dev-bind", "/dev/null", "/dev/console");
    words_add_all(line, mounts);
    WORDS_ADD(line, "--ro-bind", runtime, SANDBOX_RUNTIME);
    WORDS_ADD(line, "--tmpfs", SANDBOX_DISK, "--dev-bind", "/dev/pts", SANDBOX_TERMINALS, "--file");
    add_formatted(line, format_string("%d", bubblewrap->hosts));
    WORDS_ADD(line, "/etc/hosts", "--remount-ro", "/dev", "--remount-ro", "/", "--info-fd");
    add_formatted(line, format_string("%d", bubblewrap->info));
    WORDS_ADD(line, "/bin/cat");
}

/* Sets errno on failure. */
static bool start_bubblewrap(struct bubblewrap *bubblewrap, const struct words *line, int failures)
{
    if (failures < 0 || bubblewrap->info < 0 ||
        pwrite(bubblewrap->hosts, HOSTS, strlen(HOSTS), 0) <= 0) {
        return false;
    }
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, bubblewrap->talk) != 0) {
        return false;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const bool is_planned =
        posix_spawn_file_actions_adddup2(&actions, bubblewrap->talk[1], STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, bubblewrap->talk[1], STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, failures, STDERR_FILENO) == 0;
    char *no_variables[] = {NULL};
    const int failure = is_planned ? posix_spawnp(&bubblewrap->pid, BUBBLEWRAP, &actions, NULL,
                                                  line->items, no_variables)
                                   : ENOMEM;
    posix_spawn_file_actions_destroy(&actions);
    close(bubblewrap->talk[1]);
    bubblewrap->talk[1] = -1;
    errno = failure;
    return failure == 0;
}

static bool is_ready(const struct bubblewrap *bubblewrap)
{
    char byte = '\n';
    return send(bubblewrap->talk[0], &byte, 1, MSG_NOSIGNAL) == 1 &&
           TEMP_FAILURE_RETRY(read(bubblewrap->talk[0], &byte, 1)) == 1;
}

static int open_in_proc(long pid, const char *name, int flags)
{
    SCOPED_FREE char *path = format_string("/proc/%ld/%s", pid, name);
    return open(path, flags | O_CLOEXEC);
}

static bool open_namespaces(struct sandbox *sandbox, int info, struct error *error)
{
    char text[KIB] = "";
    const char *field = pread(info, text, sizeof text - 1, 0) > 0 ? strstr(text, PID_FIELD) : NULL;
    const long pid = field ? strtol(field + strlen(PID_FIELD), NULL, 0) : 0;
    sandbox->user_namespace = open_in_proc(pid, "ns/user", O_RDONLY);
    sandbox->disk = open_in_proc(pid, "root" SANDBOX_DISK, O_PATH);
    sandbox->mount_namespace = open_in_proc(pid, "ns/mnt", O_RDONLY);
    sandbox->network_namespace = open_in_proc(pid, "ns/net", O_RDONLY);
    if (sandbox->user_namespace >= 0 && sandbox->disk >= 0 && sandbox->mount_namespace >= 0 &&
        sandbox->network_namespace >= 0) {
        sandbox->owner_namespace = ioctl(sandbox->mount_namespace, NS_GET_USERNS);
    }
    sandbox->disk_path = format_string("/proc/self/fd/%d", sandbox->disk);
    if (sandbox->owner_namespace < 0) {
        return FAIL(error, "cannot open bubblewrap's namespaces: %s", strerror(errno));
    }
    return true;
}

/* 0 for success. */
static int wait_for(pid_t pid)
{
    int status = 0;
    return TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid ? status : -1;
}

static bool run_bubblewrap(struct sandbox *sandbox, struct bubblewrap *bubblewrap,
                           const struct words *line, struct error *error)
{
    if (!start_bubblewrap(bubblewrap, line, sandbox->failures)) {
        return FAIL(error, "cannot run '" BUBBLEWRAP "': %s", strerror(errno));
    }
    set_error(error, "bubblewrap ended without a word");
    const bool ok = is_ready(bubblewrap) && open_namespaces(sandbox, bubblewrap->info, error);
    shutdown(bubblewrap->talk[0], SHUT_WR);
    if (wait_for(bubblewrap->pid) != 0 && !ok) {
        sandbox_has_worked(sandbox, error);
    }
    return ok;
}

static bool set_up(struct sandbox *sandbox, const struct words *mounts, const char *runtime,
                   struct error *error)
{
    struct bubblewrap bubblewrap = {
        .talk = {-1, -1}, .info = memfd_create("info", 0), .hosts = memfd_create("hosts", 0)};
    SCOPED(words) line = {0};
    add_options(&line, &bubblewrap, mounts, runtime);
    const bool ok = run_bubblewrap(sandbox, &bubblewrap, &line, error);
    const int all[] = {bubblewrap.talk[0], bubblewrap.talk[1], bubblewrap.info, bubblewrap.hosts};
    close_all(all, COUNT_OF(all));
    return ok;
}

struct sandbox *sandbox_open(const struct words *mounts, struct error *error)
{
    struct sandbox *sandbox = allocate(1, sizeof *sandbox);
    *sandbox = (struct sandbox){
        .failures = memfd_create("failures", MFD_CLOEXEC),
        .owner_namespace = -1,
        .mount_namespace = -1,
        .network_namespace = -1,
        .user_namespace = -1,
        .disk = -1,
        .enter_path = find_helper_program(ENTER_PROGRAM),
    };
    char *runtime = environment_find_runtime(error);
    const bool ok = runtime && set_up(sandbox, mounts, runtime, error);
    free(runtime);
    if (!ok) {
        sandbox_close(sandbox);
    }
    return ok ? sandbox : NULL;
}

void sandbox_close(struct sandbox *sandbox)
{
    if (sandbox) {
        const int all[] = {sandbox->failures,        sandbox->owner_namespace,
                           sandbox->mount_namespace, sandbox->network_namespace,
                           sandbox->user_namespace,  sandbox->disk};
        close_all(all, COUNT_OF(all));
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
            setns(sandbox->owner_namespace, CLONE_NEWUSER) == 0 &&
            setns(sandbox->mount_namespace, CLONE_NEWNS) == 0 &&
            mount(NULL, SANDBOX_DISK, NULL, MS_REMOUNT | MS_NOSUID | MS_NODEV, options) == 0;
        _exit(ok ? 0 : errno);
    }
    const int status = pid > 0 ? wait_for(pid) : -1;
    errno = status > 0 ? WEXITSTATUS(status) : errno;
    return status == 0;
}

bool sandbox_allow(struct sandbox *sandbox, size_t bytes, size_t copies, struct error *error)
{
    struct statvfs disk = {0};
    if (fstatvfs(sandbox->disk, &disk) != 0) {
        return FAIL(error, "cannot measure the sandbox's disk: %s", strerror(errno));
    }
    const size_t used = (disk.f_blocks - disk.f_bfree) * disk.f_frsize;
    const size_t files = disk.f_files - disk.f_ffree;
    /* One block more, so that a disk that is full has had too much written to it. */
    char *options =
        format_string("size=%zu,nr_inodes=%zu", used * (1 + copies) + bytes + disk.f_frsize,
                      files * (1 + copies) + SANDBOX_FILE_LIMIT);
    const bool ok = remount_disk(sandbox, options);
    if (!ok) {
        set_error(error, "cannot limit the sandbox's disk: %s", strerror(errno));
    }
    free(options);
    sandbox->allowance = bytes;
    return ok;
}

void sandbox_add_environment(struct words *variables)
{
    static const char *const kept[] = {"PATH", "LANG", "LC_ALL", "LC_CTYPE", "JAVA_HOME"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        const char *value = getenv(kept[i]);
        if (value) {
            environment_set(variables, kept[i], value);
        }
    }
    environment_set(variables, "HOME", "/tmp");
    environment_set(variables, "PWD", SANDBOX_WORK);
}

void sandbox_wrap(const struct sandbox *sandbox, struct invocation *invocation, size_t max_threads)
{
    struct words line = {0};
    WORDS_ADD(&line, ENTER_PROGRAM);
    /* In the order of enum enter_argument. */
    const int opened[] = {sandbox->failures, sandbox->owner_namespace, sandbox->mount_namespace,
                          sandbox->network_namespace, sandbox->user_namespace};
    for (size_t i = 0; i < COUNT_OF(opened); i++) {
        add_formatted(&line, format_string("/proc/%d/fd/%d", getpid(), opened[i]));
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
    environment_set(&invocation->environment, "TERM", "dumb");
}

bool sandbox_has_worked(const struct sandbox *sandbox, struct error *error)
{
    char text[KIB] = "";
    if (pread(sandbox->failures, text, sizeof text - 1, 0) > 0) {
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
    const size_t share = room / *jobs - THREADS_AROUND_JOB;
    return share < SANDBOX_THREAD_LIMIT ? share : SANDBOX_THREAD_LIMIT;
}

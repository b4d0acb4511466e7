#include "exec/family.h"

#include "util/memory.h"
#include "util/number.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define LISTING_SIZE (4 * KIB)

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

static bool is_stranger(const struct family *family, pid_t pid)
{
    for (size_t i = 0; i < family->strangers.count; i++) {
        if (family->strangers.items[i] == pid) {
            return true;
        }
    }
    return false;
}

bool family_list(struct family *family, struct pids *members)
{
    const pid_t self = getpid();
    const char *text = proc_read(&family->proc, (struct thread){self, self}, "children");
    struct span rest = span_of(text ? text : "");
    for (pid_t pid = 0; (pid = take_pid(&rest));) {
        if (!is_stranger(family, pid)) {
            pids_add(members, pid);
        }
    }
    return text != NULL;
}

static bool has_children(void)
{
    siginfo_t unused;
    return waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static void reap(pid_t pid)
{
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR) {
    }
}

/* Only children are killed, whose numbers cannot pass to another process before they are reaped.
 * Their own children are then adopted, and come next. False if there was none to kill. */
static bool end_generation(const struct family *family)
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
        if (!is_stranger(family, pid) && kill(pid, SIGKILL) == 0) {
            kill(-pid, SIGKILL);
            killed[count++] = pid;
        }
    }
    for (size_t i = 0; i < count; i++) {
        reap(killed[i]);
    }
    return count > 0;
}

void family_end(struct family *family)
{
    const pid_t head = family->head;
    family->head = 0;
    if (head > 0 && kill(-head, SIGKILL) == 0) {
        reap(head);
    }
    while (has_children() && end_generation(family)) {
    }
}

static void on_cut_off(void *family)
{
    family_end(family);
}

void family_open(struct family *family)
{
    /* An inherited SIG_IGN would throw away the program's exit status. */
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    *family = (struct family){.hook = {.run = on_cut_off, .context = family}};
    struct pids children = {0};
    family_list(family, &children);
    family->strangers = children;
    guard_add(&family->hook);
}

void family_close(struct family *family)
{
    if (family->head > 0) {
        family_end(family);
    }
    guard_remove(&family->hook);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    proc_free(&family->proc);
    free(family->strangers.items);
}

#include "program/process_tree.h"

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

/* A program's processes: how they are started, found in /proc and ended. */
#ifndef PROGRAM_PROCESS_H
#define PROGRAM_PROCESS_H

#include "program/terminal.h"
#include "util/guard.h"
#include "util/words.h"

#include <limits.h>

struct thread {
    pid_t process, id;
};

#define PROC_NAME_SIZE 24
#define PROC_KEPT_LIMIT 32

/* Opening a file costs more than reading it, and the same few are read at every turn. So the first
 * are kept open. A zeroed struct is ready. */
struct proc {
    struct proc_file {
        struct thread thread;
        char name[PROC_NAME_SIZE];
        int fd;
    } kept[PROC_KEPT_LIMIT];
    size_t kept_count;
    struct buffer text;
};

/* The text of one of the thread's files, such as "status", until the next call. NULL on failure.
 * "stat" is of its whole process. */
const char *proc_read(struct proc *proc, struct thread thread, const char *name);

/* Describes the file that the thread has open as `fd`. */
bool proc_stat_descriptor(struct thread thread, int fd, struct stat *file);

bool proc_read_memory(struct thread thread, uint64_t address, void *bytes, size_t length);

/* A zeroed list is empty. */
struct pids {
    pid_t *items;
    size_t count, capacity;
};

void pids_add(struct pids *pids, pid_t pid);

/* False if the kernel does not tell. */
bool proc_add_children(struct proc *proc, struct thread thread, struct pids *children);

/* A program and all that it starts. This process adopts their orphans, so none can slip away by
 * forking twice or by leaving its process group. Several trees may be open, of which only one
 * should be at work: an orphan that has left its session goes to the tree that first sees it. */
struct process_tree {
    /* spawn() sets these three. */
    pid_t root;          /* The program, which leads a process group. */
    pid_t leader;        /* Of the terminal's session. It is no part of the program. */
    void *leader_memory; /* Freed once the leader is gone. */

    struct pids children;  /* Its members that were children of this process when last listed. */
    struct pids inherited; /* Children from before, as a shell leaves for `> >(tee log)`. */
    struct proc proc;
    struct guard_hook hook;
    struct process_tree *next_open;
};

/* Comes before the root is started. Until it is closed, a stop signal ends the tree too.
 * A tree that has a root must be ended before it is closed. */
void process_tree_open(struct process_tree *tree);
void process_tree_close(struct process_tree *tree);

/* Brings `children` up to date. False if the kernel does not tell. */
bool process_tree_list(struct process_tree *tree);

/* Kills every member and the leader, and reaps the members. Safe in a signal handler. */
void process_tree_end(struct process_tree *tree);

/* Waits for its end. Returns the status of waitpid(), or -1. */
int reap(pid_t child);

/* A zeroed struct is empty. */
struct invocation {
    const char *file;   /* With no slash, it is looked up in PATH. */
    const char *folder; /* Where it runs; NULL for here. */
    struct words arguments, environment;
};

void invocation_free(struct invocation *invocation);

/* The folders of PATH, with colons between them. */
const char *program_search_path(void);

/* Sets errno if not. */
bool is_runnable(const char *path);

/* Looks a name with no slash up in PATH. Sets errno on failure. */
bool find_program(const char *name, char path[static PATH_MAX]);

#define PIN_LIBRARY "gamehost-pin.so"

/* The folder of what is loaded into programs, in the build tree or installed. For the caller to
 * free; or NULL. */
char *find_runtime(struct error *error);

/* Starts a program as a shell starts a job: in the foreground of a terminal whose session another
 * process leads. If the program led it, its exit would hang up on a `tee` that still has its last
 * words to pass on. The program gets nothing else of this process's.
 *
 * Sets the tree's root and leader, both children of this process. After a failure, errno tells what
 * is wrong with the file or the folder, and is 0 if the machine has failed before it came to those.
 */
bool spawn(const struct invocation *invocation, const struct terminal *terminal,
           struct process_tree *tree, struct error *error);

/* Whether the kernel has killed any process for want of memory since the first spawn(). */
bool has_killed_for_memory(void);

#endif

/* A program and all that it starts. This process adopts their orphans, so none can slip away by
 * forking twice or by leaving its process group. Several trees may be open, of which only one
 * should be at work: an orphan that has left its session goes to the tree that first sees it. */
#ifndef PROGRAM_PROCESS_TREE_H
#define PROGRAM_PROCESS_TREE_H

#include "program/proc.h"
#include "util/guard.h"

/* A zeroed list is empty. */
struct pids {
    pid_t *items;
    size_t count, capacity;
};

struct process_tree {
    /* spawn() sets these three. */
    pid_t root;          /* The program, which leads a process group. */
    pid_t leader;        /* Of the terminal's session. It is no part of the program. */
    void *leader_memory; /* Freed once the leader is gone. */

    pid_t wrapped; /* The command behind the root's wrappers, once it has been found. */

    struct pids children;  /* Its members that were children of this process when last listed. */
    struct pids inherited; /* Children from before, as a shell leaves for `> >(tee log)`. */
    struct proc proc;
    struct guard_hook hook;
    struct process_tree *next_open;
};

/* Comes before the root is started. Until it is closed, a stop signal ends the tree too. */
void process_tree_open(struct process_tree *tree);
void process_tree_close(struct process_tree *tree);

/* Brings `children` up to date. False if the kernel does not tell. */
bool process_tree_list(struct process_tree *tree);

enum wrapped_state {
    WRAPPED_ALONE,  /* The tree is just the wrappers, and `wrapped` with what is below it. */
    WRAPPED_ABSENT, /* They are still starting it, or are ending. */
    WRAPPED_UNSURE
};

/* For a root that is the first of `wrappers` processes, each of which starts the next and then only
 * waits. Follows process_tree_list(). */
enum wrapped_state process_tree_find_wrapped(struct process_tree *tree, size_t wrappers);

/* Kills every member and the leader, and reaps the members. Safe in a signal handler. */
void process_tree_end(struct process_tree *tree);

void pids_add(struct pids *pids, pid_t pid);

/* Adds the numbers in a thread's "children" file. */
void pids_add_listed(struct pids *pids, const char *text);

#endif

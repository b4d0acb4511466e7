/* A program and all that it starts. This process adopts their orphans, so none can slip away by
 * forking twice or by leaving its process group. There is one tree at a time. */
#ifndef EXEC_PROCESS_TREE_H
#define EXEC_PROCESS_TREE_H

#include "exec/proc.h"
#include "util/guard.h"

/* A zeroed list is empty. */
struct pids {
    pid_t *items;
    size_t count, capacity;
};

struct process_tree {
    pid_t root;            /* The program, which leads a process group; 0 until it is started. */
    struct pids inherited; /* Children from before, as a shell leaves for `> >(tee log)`. */
    struct proc proc;
    struct guard_hook hook;
};

/* Comes before the root is started. Until process_tree_close(), a stop signal ends the tree too. */
void process_tree_open(struct process_tree *tree);
void process_tree_close(struct process_tree *tree);

/* Adds those members that are children of this process. False if the kernel does not tell. */
bool process_tree_list(struct process_tree *tree, struct pids *members);

/* Kills and reaps every member. Safe in a signal handler. */
void process_tree_end(struct process_tree *tree);

void pids_add(struct pids *pids, pid_t pid);

/* Adds the numbers in a thread's "children" file. */
void pids_add_listed(struct pids *pids, const char *text);

#endif

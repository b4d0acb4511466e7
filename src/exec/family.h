/* A program and all that it starts. This process adopts their orphans, so none can slip away by
 * forking twice or by leaving its process group. There is one family at a time. */
#ifndef EXEC_FAMILY_H
#define EXEC_FAMILY_H

#include "exec/proc.h"
#include "util/guard.h"

/* A zeroed list is empty. */
struct pids {
    pid_t *items;
    size_t count, capacity;
};

struct family {
    pid_t head;            /* The program, which leads a process group; 0 until it is started. */
    struct pids strangers; /* Children from before, as a shell leaves for `> >(tee log)`. */
    struct proc proc;
    struct guard_hook hook;
};

/* Comes before the head is started. Until family_close(), a stop signal ends the family too. */
void family_open(struct family *family);
void family_close(struct family *family);

/* Adds those members that are children of this process. False if the kernel does not tell. */
bool family_list(struct family *family, struct pids *members);

/* Kills and reaps every member. Safe in a signal handler. */
void family_end(struct family *family);

void pids_add(struct pids *pids, pid_t pid);

/* Adds the numbers in a thread's "children" file. */
void pids_add_listed(struct pids *pids, const char *text);

#endif

/* Starts a program as a shell starts a job: in the foreground of a terminal whose session another
 * process leads. If the program led it, its exit would hang up on a `tee` that still has its last
 * words to pass on. The program gets nothing else of this process's. */
#ifndef PROGRAM_SPAWN_H
#define PROGRAM_SPAWN_H

#include "program/process_tree.h"
#include "program/streams.h"
#include "util/words.h"

/* A zeroed struct is empty. */
struct invocation {
    const char *file;   /* With no slash, it is looked up in PATH. */
    const char *folder; /* Where it runs; NULL for here. */
    struct words arguments, environment;
};

void invocation_free(struct invocation *invocation);

/* The folders of PATH, with colons between them. */
const char *program_search_path(void);

/* Sets the tree's root and leader, both children of this process. Sets errno on failure. */
bool spawn(const struct invocation *invocation, const struct streams *streams,
           struct process_tree *tree, struct error *error);

#endif

/* What the start of a program's file tells: its kind, and the other file that it needs to run. */
#ifndef PROGRAM_EXECUTABLE_H
#define PROGRAM_EXECUTABLE_H

#include "util/error.h"

#include <limits.h>

enum executable_kind {
    EXECUTABLE_ORDINARY,   /* Or a script, or a file that cannot be read. */
    EXECUTABLE_STATIC,     /* It loads no library, so none can be preloaded. */
    EXECUTABLE_PRIVILEGED, /* It changes its user or group, and so ignores LD_PRELOAD. */
    EXECUTABLE_FOREIGN /* Of another word size: its libraries and its system calls are others. */
};

struct executable {
    enum executable_kind kind;
    bool is_script;
    char interpreter[PATH_MAX]; /* What follows a script's #!, or a binary's loader; or "". */
};

/* Fails for a script that was saved in a way that the kernel cannot run. The kernel's own answer
 * would mislead: "No such file or directory", of a file that is there. */
bool executable_read(struct executable *executable, const char *path, struct error *error);

#endif

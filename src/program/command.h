/* A command line given by the user: the file that it names, and where it runs. */
#ifndef PROGRAM_COMMAND_H
#define PROGRAM_COMMAND_H

#include "program/program.h"
#include "program/sandbox.h"
#include "util/base.h"

#include <limits.h>

enum executable_kind {
    EXECUTABLE_ORDINARY,   /* Or a script, or a file that cannot be read. */
    EXECUTABLE_STATIC,     /* It loads no library, so none can be preloaded. */
    EXECUTABLE_PRIVILEGED, /* It changes its user or group, and so ignores LD_PRELOAD. */
    EXECUTABLE_FOREIGN /* Of another word size: its libraries and its system calls are others. */
};

/* What the start of a program's file tells. */
struct executable {
    enum executable_kind kind;
    bool is_script;
    char interpreter[PATH_MAX]; /* What follows a script's #!, or a binary's loader; or "". */
};

/* Fails for a script that was saved in a way that the kernel cannot run. The kernel's own answer
 * would mislead: "No such file or directory", of a file that is there. */
bool executable_read(struct executable *executable, const char *path, struct error *error);

/* Where a submission's commands run. */
struct workspace {
    const char *folder;
    const struct sandbox *sandbox; /* May be NULL. */
    const char *temporary;         /* TMPDIR, where there is no sandbox. */
    size_t max_memory, max_processes;
    size_t max_threads;       /* In a sandbox; from sandbox_share_threads(). */
    bool has_windows_headers; /* A compiler finds the stand-ins for windows.h and conio.h. */
    const char *built;        /* What a fresh folder is a copy of; NULL for `folder`. */
};

struct command {
    struct words words;
    const struct workspace *workspace; /* NULL for here, with no limits. */
    char *runtime;
    enum executable_kind kind;
    bool is_script;
};

/* Fails if the program is not there to run. In a sandbox, that is known only of a relative path.
 * `workspace` must outlive the command. command_free() must follow, also after a failure. */
bool command_prepare(struct command *command, const char *text, const struct workspace *workspace,
                     struct error *error);
void command_free(struct command *command);

/* `arguments` may be NULL. With `seed`, the program is pinned to it. Fails as
 * program_start() does. */
struct program *command_start(const struct command *command, const struct words *arguments,
                              const uint64_t *seed, struct program_plan plan, struct error *error);

/* The verdict for a start that has just failed. A submission answers for its own file, but not for
 * a machine that is out of processes. */
enum verdict command_blame(const struct command *command);

/* Whether the program is of a kind that cannot be pinned; if so, says why. */
bool command_resists_pinning(const struct command *command, struct error *warning);

/* Whether it is of a kind whose waits for input cannot be seen; if so, says why. */
bool command_resists_watching(const struct command *command, struct error *warning);

/* Splits the text into words, of which there must be at least one. */
bool command_split(struct words *words, const char *text, struct error *error);

/* Whether `name` is found from the folder that it runs in, as ./a.out is. */
static inline bool command_is_local(const char *name)
{
    return name[0] != '/' && strchr(name, '/');
}

#endif

/* A command line given by the user: the file that it names, where it runs, and what it is given. */
#ifndef PROGRAM_COMMAND_H
#define PROGRAM_COMMAND_H

#include "host/subject.h"
#include "program/runtime/variables.h"
#include "program/sandbox.h"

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

/* Where a submission's commands run. A limit counts all that a command starts, and 0 means none. */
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
    const struct workspace *workspace; /* Its folder is NULL for here, with no limits. */
    char *runtime;
    enum executable_kind kind;
    bool is_script;
};

/* Splits the text into words, of which there must be at least one. */
bool command_split(struct words *words, const char *text, struct error *error);

/* Whether `name` is found from the folder that it runs in, as ./a.out is. */
static inline bool command_is_local(const char *name)
{
    return name[0] != '/' && strchr(name, '/');
}

/* Fails if the program is not there to run. In a sandbox, that is known only of a relative path.
 * `workspace` is NULL or outlives the command. command_free() must follow, also after a failure. */
bool command_prepare(struct command *command, const char *text, const struct workspace *workspace,
                     struct error *error);
void command_free(struct command *command);

/* Whether the program is of a kind that cannot be pinned; if so, says why. */
bool command_resists_pinning(const struct command *command, struct error *warning);

/* The verdict for a start that has just failed. A submission answers for its own file, but not for
 * a machine that is out of processes. */
enum verdict command_blame(const struct command *command);

/* One run of a command. */
struct program_plan {
    struct launch launch;       /* With `is_pair`, the output goes to a file. */
    const char *noun;           /* "program" or "build", for messages. */
    const char *timeout_option; /* " (--timeout)", or "". */
    enum errors_to errors;
    bool is_pinned;    /* To the launch's seed. */
    bool is_unwatched; /* Nobody asks whether it waits for input. */

    /* Each of these may be NULL. */
    const struct span *input; /* The program reads it as a file, and nothing is typed. */
    const char *folder;       /* A fresh one, in the place of the command's own. */
    const char *emptied;      /* A variable of the environment. */
};

/* With all that makes a program behave the same wherever it is played. For the caller to free. */
struct invocation command_invoke(const struct command *command, const struct program_plan *plan);

/* An environment is a list of NAME=VALUE. A sandbox inherits few of this process's variables. */
void environment_inherit(struct words *variables, bool is_sandboxed);
void environment_set(struct words *variables, const char *name, const char *value);

/* What the pinning library notes while a program is recorded. It is a file in memory, which the
 * program opens through /proc: so nothing is left to clear up, and no descriptor is inherited. */
struct pin_notes {
    char *path; /* For a launch. NULL if they are not open, and then nothing is noted. */
    int fd;
};

struct pin_notes pin_notes_open(void);
void pin_notes_close(struct pin_notes *notes);
bool pin_notes_has(const struct pin_notes *notes, enum pin_note note);

/* Words the likely cause why a pinned program did not repeat itself, as "it ...". */
void pin_notes_explain(const struct pin_notes *notes, struct error *cause);

#endif

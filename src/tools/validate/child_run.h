/* Work on a plugin in a child process, and what came of it. */
#ifndef TOOLS_VALIDATE_CHILD_RUN_H
#define TOOLS_VALIDATE_CHILD_RUN_H

#include "gamehost.h"
#include "tools/validate/script.h"
#include "util/progress.h"
#include "util/words.h"
#include "util/worker.h"

enum game_entry {
    ENTRY_NONE,
    ENTRY_LOAD,
    ENTRY_START,
    ENTRY_FEED,
    ENTRY_SHOW,
    ENTRY_VIEW,
    ENTRY_NOTES,
    ENTRY_HINT,
    ENTRY_FINISH
};

enum child_outcome {
    OUTCOME_PASSED,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
    OUTCOME_CRASHED,
    OUTCOME_TIMED_OUT,
    OUTCOME_UNUSABLE /* Nothing could be judged: the game refuses its arguments, say. */
};

struct validator_settings {
    const char *path; /* Has a slash. */
    const struct words *arguments;
    uint64_t first_seed;
    uint64_t games;
    double timeout; /* For one call into the plugin. */
    bool is_quiet;  /* Drops what the plugin, or its death, writes on standard error. */
};

/* The child keeps these up to date, since it may die at any call. */
struct child_notes {
    enum child_outcome outcome;
    const char *rule;    /* The message's format, which tells one failure from another. */
    struct error detail; /* Lines that are safe to print. */

    enum game_entry entry; /* The call in progress. */
    struct progress progress;
    bool has_script;
    size_t reached; /* The text of the script from here on had no part in a fault. */
    struct script script;
};

/* The child's side. */
struct child {
    const struct validator_settings *settings;
    const struct gamehost_game *game;
    struct child_notes *notes;
    struct worker *worker;
};

struct child_task {
    /* Called once the plugin is loaded. To return is to pass. */
    void (*work)(struct child *child, const void *context);
    const void *context;
    const struct script *script; /* Put in the notes first. May be NULL. */
    struct buffer *sent;         /* Gets what the work gives to worker_send(). May be NULL. */
};

/* Sets `notes` to the child's last, with the outcome and detail of a crash or hang filled in. */
void child_run(const struct validator_settings *settings, const struct child_task *task,
               struct child_notes *notes);

/* Notes which entry is about to be called, and starts its clock. ENTRY_NONE stops it. */
void child_enter(struct child *child, enum game_entry entry);

/* That of the script, or NULL. */
const struct gamehost_preset *child_preset(const struct child *child);

/* Adds those that the script's game starts with. */
void child_add_arguments(struct child *child, struct words *arguments);

/* Ends the child. */
_Noreturn void child_end(struct child *child, enum child_outcome outcome, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define CHILD_FAIL(child, ...) child_end(child, OUTCOME_FAILED, __VA_ARGS__)

static inline bool outcome_is_fault(enum child_outcome outcome)
{
    return outcome >= OUTCOME_FAILED && outcome <= OUTCOME_TIMED_OUT;
}

const char *entry_name(enum game_entry entry);

#endif

/* Work on a plugin in a child process, and what came of it. */
#ifndef VALIDATOR_TRIAL_H
#define VALIDATOR_TRIAL_H

#include "author/validator/script.h"
#include "gamehost.h"
#include "util/progress.h"
#include "util/worker.h"

enum entry {
    ENTRY_NONE,
    ENTRY_LOAD,
    ENTRY_START,
    ENTRY_FEED,
    ENTRY_SHOW,
    ENTRY_VIEW,
    ENTRY_HINT,
    ENTRY_FINISH
};

enum outcome {
    OUTCOME_PASSED,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
    OUTCOME_CRASHED,
    OUTCOME_TIMED_OUT,
    OUTCOME_UNUSABLE /* Nothing could be judged: the game refuses its arguments, say. */
};

struct trial_settings {
    const char *path; /* Has a slash. */
    const struct words *arguments;
    uint64_t first_seed;
    uint64_t games;
    double timeout; /* For one call into the plugin. */
    bool is_quiet;  /* Drops what the plugin, or its death, writes on standard error. */
};

/* The child keeps these up to date, since it may die at any call. */
struct trial_notes {
    enum outcome outcome;
    const char *rule;    /* The message's format, which tells one failure from another. */
    struct error detail; /* Lines that are safe to print. */

    enum entry entry; /* The call in progress. */
    struct progress progress;
    bool has_script;
    size_t reached; /* The text of the script from here on had no part in a fault. */
    struct script script;
};

/* The child's side. */
struct trial {
    const struct trial_settings *settings;
    const struct gamehost_game *game;
    struct trial_notes *notes;
    struct worker *worker;
};

struct trial_task {
    /* Called once the plugin is loaded. To return is to pass. */
    void (*work)(struct trial *trial, const void *context);
    const void *context;
    const struct script *script; /* Put in the notes first. May be NULL. */
    struct buffer *sent;         /* Gets what the work gives to worker_send(). May be NULL. */
};

/* Sets `notes` to the child's last, with the outcome and detail of a crash or hang filled in. */
void trial_run(const struct trial_settings *settings, const struct trial_task *task,
               struct trial_notes *notes);

/* Notes which entry is about to be called, and starts its clock. ENTRY_NONE stops it. */
void trial_enter(struct trial *trial, enum entry entry);

/* Ends the child. */
_Noreturn void trial_end(struct trial *trial, enum outcome outcome, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define TRIAL_FAIL(trial, ...) trial_end(trial, OUTCOME_FAILED, __VA_ARGS__)

static inline bool outcome_is_fault(enum outcome outcome)
{
    return outcome >= OUTCOME_FAILED && outcome <= OUTCOME_TIMED_OUT;
}

const char *entry_name(enum entry entry);

#endif

/* Calls a plugin in a child process, so that a crash or a hang is a result like any other. */
#ifndef TOOLS_VALIDATE_CHILD_H
#define TOOLS_VALIDATE_CHILD_H

#include "host/scene.h"
#include "util/file.h"
#include "util/pool.h"

#define SCRIPT_ARGUMENT_SIZE 512
#define KNOWN_PLAY_LIMIT 100

/* What one of the game's own transcripts plays. */
struct known_play {
    uint64_t seed;
    struct words arguments, lines;
};

struct validator_settings {
    const char *path; /* Has a slash. */
    const struct words *arguments;
    struct known_play known[KNOWN_PLAY_LIMIT];
    size_t known_count;
    uint64_t first_seed;
    uint64_t games;
    double timeout; /* For one call into the plugin. */
};

/* All that decides one play. It points to nothing of a child's, so it can be copied, and kept in
 * the notes that outlive a crash. A zeroed script is empty. */
struct script {
    uint64_t seed;
    size_t preset; /* Counted from 1, or 0. Its arguments replace those that the user gave. */
    const struct known_play *known; /* Or NULL. Its arguments replace those too. */
    bool has_argument;              /* One more, after those that the user gave. */
    char argument[SCRIPT_ARGUMENT_SIZE];
    size_t length;
    char text[INPUT_LINE_LIMIT + 16 * KIB]; /* What the game is fed, each line with a newline. */
};

static inline struct span script_lines(const struct script *script)
{
    return (struct span){script->text, script->length};
}

enum game_entry {
    ENTRY_NONE,
    ENTRY_LOAD,
    ENTRY_START,
    ENTRY_FEED,
    ENTRY_SHOW,
    ENTRY_VIEW,
    ENTRY_NOTES,
    ENTRY_HINT,
    ENTRY_SCORE,
    ENTRY_FINISH
};

const char *entry_name(enum game_entry entry);

enum child_outcome {
    OUTCOME_PASSED,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
    OUTCOME_CRASHED,
    OUTCOME_TIMED_OUT,
    OUTCOME_UNUSABLE /* Nothing could be judged: the game refuses its arguments, say. */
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

struct child {
    const struct validator_settings *settings;
    void (*work)(struct child *child); /* Called once the plugin is loaded. To return is to pass. */
    const struct plugin_check *check;
    const void *context;
    const struct script *given; /* Put in the notes first. May be NULL. */
    double timeout;             /* If not 0, in the place of the settings'. */
    bool is_quiet;              /* Drops what the plugin, or its death, writes on standard error. */
    struct buffer *sent;        /* Gets what the work gives to worker_send(). May be NULL. */

    /* child_run() sets these. */
    struct child_notes *notes;
    const struct gamehost_game *game;
    struct worker *worker;
};

/* Sets `notes` to the child's last, with the outcome and detail of a crash or hang filled in. */
void child_run(struct child child, struct child_notes *notes);

/* The rest is for the child's own process. */

/* Notes which entry is about to be called, and starts its clock. ENTRY_NONE stops it. */
void child_enter(struct child *child, enum game_entry entry);

/* Adds those that the script's game starts with. */
void child_add_arguments(struct child *child, struct words *arguments);

/* Takes the next line off `rest`, a tail of the script, and notes that it was reached. */
struct span child_take_line(struct child *child, struct span *rest);

_Noreturn void child_end(struct child *child, enum child_outcome outcome, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define CHILD_FAIL(child, ...) child_end(child, OUTCOME_FAILED, __VA_ARGS__)

/* A game instance whose every call is noted and timed. One that breaks the contract in a way that
 * shows at once ends the child. Zero it but for `child`. */
struct checked_instance {
    struct child *child;
    bool is_muted;             /* In start() and feed(). */
    struct gamehost_game game; /* With the margin in its state_size. */
    struct instance *instance;
    struct words arguments;
    struct scene scene;
    int64_t score; /* Asked for with each view. */
    struct gamehost_hint hint;
    bool is_mid_move;

    /* The lines that the last view offers: those of its actions and keys, then those of clicks. */
    const char **offers;
    size_t offer_count, offer_capacity, key_offer_count;
};

void checked_instance_free(struct checked_instance *checked);

/* Starts afresh, with the arguments of the child's script. */
const struct answer *checked_start(struct checked_instance *checked, uint64_t seed);

const struct answer *checked_feed(struct checked_instance *checked, struct span line);
const struct answer *checked_show(struct checked_instance *checked);

/* Each is valid until it is next called. A scene is empty if the game has no view; a hint, if the
 * game has none or a move is half typed, when the host asks for none. */
const struct scene *checked_view(struct checked_instance *checked);
const struct gamehost_hint *checked_hint(struct checked_instance *checked);

/* Adds any notes that the game has now to the last view. */
const struct scene *checked_add_notes(struct checked_instance *checked);

/* Also before it is started. */
bool checked_is_over(const struct checked_instance *checked);

enum line_offer {
    OFFER_NONE,
    OFFER_KEY, /* An action or a key types it, and perhaps a click too. */
    OFFER_CLICK
};

enum line_offer checked_find_offer(const struct checked_instance *checked, struct span line);

#endif

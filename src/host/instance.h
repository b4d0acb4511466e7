/* One game's state and the services that it calls. This is the only code that calls a vtable. */
#ifndef HOST_INSTANCE_H
#define HOST_INSTANCE_H

#include "gamehost.h"
#include "util/file_set.h"
#include "util/text.h"
#include "util/words.h"

#define DEFAULT_OUTPUT_LIMIT (16 * MIB)
#define DATA_FILE_LIMIT 16
#define DATA_SIZE_LIMIT (16 * MIB) /* For all of them. */

/* The files that a game reads through the host. Each is read once and kept, so undo and a replay
 * see the very same text. */
struct data_files {
    struct file_set copies; /* Each under the last part of its path. */
    char *plugin_folder;    /* NULL while no path may be read. */
    struct words missing;   /* The paths that could not be read. */
};

/* From now on, a file that is not here yet is looked for in the current folder, and then beside
 * the plugin. */
void data_files_allow_reading(struct data_files *files, const char *plugin_path);

/* A request to style what follows `offset` in the output, or to clear the screen there. */
struct style_change {
    size_t offset;
    bool is_new_page;
    enum gamehost_style style;
};

enum answer_fault {
    FAULT_NONE,
    FAULT_FLOOD,      /* The output passed the limit. */
    FAULT_BAD_RESULT, /* The game returned no gamehost_result. */
    FAULT_LATE_READ   /* It called `read_file` outside `start`. */
};

/* What one call came to. Valid until the instance is next called. */
struct answer {
    enum gamehost_result result;
    enum answer_fault fault; /* After a fault the result is LEFT, and the game is over. */
    struct span output;
    const struct style_change *styles;
    size_t style_count;
};

struct instance;

/* `game` must outlive the instance. */
struct instance *instance_create(const struct gamehost_game *game);
void instance_destroy(struct instance *instance);

/* Settings, which last from one start to the next. Styles are dropped unless asked for. */
void instance_keep_styles(struct instance *instance);
void instance_set_muted(struct instance *instance, bool muted);
void instance_set_output_limit(struct instance *instance, size_t bytes_a_call);

/* What `read_file` serves. They too last from one start to the next; at first there are none, and
 * no path is read. Change them only while there is no game. */
struct data_files *instance_files(struct instance *instance);

/* Starts afresh, finishing any game in progress. `arguments` must last until the game is
 * finished. If they are rejected, the output says why. */
const struct answer *instance_start(struct instance *instance, uint64_t seed,
                                    const struct words *arguments);

/* Lets the game free what it holds. Harmless when there is no game. */
void instance_finish(struct instance *instance);

/* Once the game is over, these two call nothing, and give its last answer again. */
const struct answer *instance_feed(struct instance *instance, struct span line);
const struct answer *instance_show(struct instance *instance);

/* The game must not be over. */
void instance_hint(struct instance *instance, struct gamehost_hint *hint);

/* Each does nothing if the game lacks that entry. */
void instance_view(const struct instance *instance, const struct gamehost_view *view);
void instance_notes(const struct instance *instance, const struct gamehost_view *view);

/* 0 for a game that gives none. */
int64_t instance_score(const struct instance *instance);

const struct gamehost_game *instance_game(const struct instance *instance);

/* For looking at only: the validator watches the bytes past its end. */
const void *instance_state(const struct instance *instance);

/* Whether the game has ended, faulted or rejected its arguments. */
bool instance_is_over(const struct instance *instance);

/* What the last call came to: for a game that is over, its ending or its fault. */
const struct answer *instance_answer(const struct instance *instance);

/* For a start that was rejected: "GAME: what the game said". */
void instance_describe_rejection(struct span said, const char *game, struct error *error);

/* "printed too much output", and the like. */
const char *answer_fault_text(enum answer_fault fault);

#endif

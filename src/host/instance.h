/* One game's state and the services that it calls. This is the only code that calls a vtable. */
#ifndef HOST_INSTANCE_H
#define HOST_INSTANCE_H

#include "gamehost.h"
#include "util/file_set.h"
#include "util/text.h"
#include "util/words.h"

#define DEFAULT_OUTPUT_LIMIT (16 * MIB)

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

/* What `read_file` serves, each under the last part of its path. A file is read once and kept from
 * one start to the next, so undo and a replay see the very same text. At first there are none.
 * Change them only while there is no game. */
struct file_set *instance_files(struct instance *instance);

/* From now on, a file that is not there yet is looked for in the current folder, and then beside
 * the plugin. */
void instance_allow_reading(struct instance *instance, const char *plugin_path);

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

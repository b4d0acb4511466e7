/* The inside of a session, which only this folder sees. */
#ifndef SESSION_STATE_H
#define SESSION_STATE_H

#include "host/plugin.h"
#include "host/undoable.h"
#include "session/recorder.h"
#include "session/session.h"

#include <sys/stat.h>

struct session {
    const struct words *folders;
    size_t named_folders;
    struct plugin *plugin;
    char *game; /* As the player would give it: a name, or a file. */
    char *title;
    struct words arguments;
    bool needs_dashes; /* Without a "--" before them, the host might take some for its own. */
    uint64_t seed;

    struct undoable *play;
    const struct answer *answer;
    struct buffer log; /* The lines that a transcript of this game holds, each with a newline. */

    struct recorder *recorder; /* NULL when not recording. */
    struct buffer turn;
    bool recording_has_stopped;
    bool has_notice;
    struct error notice;

    struct stat *saves; /* The files that :save wrote, as it left them. */
    size_t save_count, save_capacity;
};

/* Loads the game, and makes the play. */
bool session_load(struct session *session, const char *game, struct error *error);

struct deal session_deal(const struct session *session);

/* Adds an answer's output, and the ending if the game is over. Returns whether it is. */
bool add_answer(struct buffer *out, const struct answer *answer);

/* Brings an empty session to the end of the saved game in `settings->resume`. */
enum status session_resume(struct session *session, const struct session_settings *settings,
                           struct error *error);

#endif

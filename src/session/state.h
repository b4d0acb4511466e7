/* The inside of a session, which only this folder sees. */
#ifndef SESSION_STATE_H
#define SESSION_STATE_H

#include "host/plugin.h"
#include "session/recorder.h"
#include "session/session.h"
#include "subject/undoable.h"

#include <sys/stat.h>

struct session {
    const struct words *folders;
    size_t named_folders;
    struct plugin *plugin; /* NULL for a program. */
    struct subject *subject;
    char *game; /* As the player would give it: a name, or a file. NULL for --exec. */
    char *title;
    struct words arguments;
    bool needs_dashes; /* Without a "--" before them, the host might take some for its own. */

    struct launch launch;
    struct undoable play;
    const struct reply *reply;
    struct buffer log; /* The lines that a transcript of this game holds, each with a newline. */
    bool echoes;       /* See `echoes_programs` in the settings. */
    size_t echoed;

    struct recorder *recorder; /* NULL when not recording. */
    struct buffer turn;
    bool has_failed; /* The recording stopped, or the game faulted in a save. Play went on. */
    bool has_notice;
    struct error notice;

    struct stat *saves; /* The files that :save wrote, as it left them. */
    size_t save_count, save_capacity;
};

#endif

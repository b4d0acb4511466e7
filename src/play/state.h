/* The inside of a session, which only this folder sees. open.c calls session.c, and both call
 * recording.c. */
#ifndef PLAY_STATE_H
#define PLAY_STATE_H

#include "host/undoable.h"
#include "play/game.h"
#include "play/recorder.h"
#include "play/session.h"

#include <sys/stat.h>

enum recording {
    RECORDING_NAMED, /* By the player: --record or --resume. */
    RECORDING_AUTOSAVE,
    RECORDING_COUNT
};

struct session {
    const struct words *folders;
    size_t named_folders;
    struct game game;        /* Zeroed for the settings' `program`. */
    struct subject *subject; /* The game's, or that program. */
    char *game_as_given;
    char *title;
    const char *points;
    struct words arguments;
    bool needs_dashes; /* Without a "--" before them, the host might take some for its own. */
    bool is_on_full_screen;
    bool records_end;
    struct file_set given; /* A program's. A plugin keeps its own. */

    struct launch launch;
    struct undoable play;
    const struct reply *reply;
    bool moves_by_itself;
    bool echoes; /* See `echoes_programs` in the settings. */
    size_t echoed;

    /* A plugin can print its output again, so only its input lines are kept, each with a newline.
     * For a program these are the turns, as a transcript has them. */
    struct buffer log;

    struct recorder *recorders[RECORDING_COUNT]; /* Each may be NULL. */
    char *resumed;
    struct buffer turn; /* The lines that come before the reply in the transcript. */
    bool has_failed;    /* The recording stopped, or the game faulted in a save. Play went on. */
    bool has_notice;
    struct error notice;

    struct stat *saves; /* The files that :save wrote, as it left them. */
    size_t save_count, save_capacity;
};

/* session.c */

bool session_echo(void *session, struct span output);

/* Plays the first turn. */
enum status session_start(struct session *session, uint64_t seed, struct error *error);

/* False, with the cause, if the last reply was a fault. */
bool session_check_reply(const struct session *session, struct error *error);

/* recording.c */

enum status recording_open(struct session *session, const char *path, bool force,
                           struct error *error);

/* Each writes down the last reply: that of the first turn; to a line; to a key; to the end of
 * input. */
bool recording_add_start(struct session *session, bool follows_another, struct error *error);
bool recording_add_line(struct session *session, struct span line, struct error *error);
bool recording_add_key(struct session *session, struct key key, struct error *error);
bool recording_add_end_of_input(struct session *session, struct error *error);

/* Takes the ending off, for an undo of the move that ended the game. */
bool recording_can_reopen(const struct session *session, struct error *error);
bool recording_reopen(struct session *session, struct error *error);

/* Adds this game's whole transcript. A game that is not over gets an ending only if asked. */
bool recording_write_all(struct session *session, struct buffer *out, bool with_ending,
                         struct error *error);

bool recording_close(struct session *session, enum recording which, struct error *error);

#endif

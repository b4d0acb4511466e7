/* A person's play of one game, with its recordings: all that line mode and the full screen share.
 * There is one session at a time. While it is open, util/guard.h blames its plugin for a crash. */
#ifndef PLAY_SESSION_H
#define PLAY_SESSION_H

#include "play/game.h"
#include "util/file.h"

struct session_settings {
    const struct words *folders; /* They must outlive the session. */
    size_t named_folders;        /* How many of them, at the start, are from --plugin-dir. */
    const char *game;     /* With `resume` it may be NULL, for the game that the file names. */
    bool echoes_programs; /* See struct echo. */
    const struct words *arguments;
    bool had_dashes; /* A "--" stood before some of the arguments. */
    uint64_t seed;
    const struct file_set *given; /* May be NULL. The files that the play finds. */
    const char *record;           /* May be NULL. */
    bool force;
    const char *resume; /* If not NULL, it stands for all from `arguments` on. */
};

struct session;

/* Starts or resumes the game. On failure there is no session, and `error` says why. */
enum status session_open(struct session **session, const struct session_settings *settings,
                         struct error *error);

/* Ends any recording and frees the session. Returns 1 if the recording is not whole, or the game
 * faulted in a save; the player has then been told. */
enum status session_close(struct session *session);

/* Plays and records a line as a player types it: a move, :undo, :redo or :restart. For a line from
 * a view or a hint, see colon_command_quote(). A game that is over takes :undo and :restart. */
enum step_outcome session_play(struct session *session, struct span line, struct error *error);

/* Starts another game, with the same arguments. A recording gets a new transcript, but a resumed
 * file is left with the game that it holds, and an autosave ends. */
enum step_outcome session_new_game(struct session *session, uint64_t seed, struct error *error);

/* The game and its play, to look at. Its reply is what opening the session, or the last step,
 * printed, and is valid until the next step or hint. */
const struct game *session_game(const struct session *session);
const struct instance *session_instance(const struct session *session); /* NULL for a program. */
bool session_is_over(const struct session *session);

/* Something that the player should be told, once: that the recording has stopped. Or NULL. */
const char *session_take_notice(struct session *session);

/* The game must not be over. False as for STEP_FAILED. */
bool session_hint(struct session *session, struct gamehost_hint *hint, struct error *error);

/* Writes the transcript so far into a new file of the host's choice, and goes on recording there,
 * beside any other recording. NULL ends that, and so does a later failure, with a notice. */
bool session_autosave(struct session *session, const char *path, struct error *error);
bool session_is_autosaved(const struct session *session);

/* Says that the file that was resumed is such a file, and not the player's own. */
void session_adopt_autosave(struct session *session);

/* Writes this game's transcript so far, atomically. Unless it `may_replace`, it refuses a file that
 * this session has not saved. */
enum step_outcome session_save(struct session *session, const char *path, bool may_replace,
                               struct error *error);

/* Add a line: the command that starts this game again; that goes on with it from a saved file. */
void session_add_command_line(const struct session *session, struct buffer *out);
void session_add_resume_line(const struct session *session, const char *path, struct buffer *out);

/* From now on, the second of those asks for the full screen. */
void session_set_full_screen(struct session *session);

const char *session_resumed_file(const struct session *session); /* NULL for a new game. */
bool session_is_recorded(const struct session *session); /* Into a file that the player named. */

#endif

/* Writes a person's play to a file, turn by turn. The file only ever holds whole turns, but for one
 * that a kill tears; and a signal or a crash that util/guard.h sees ends it with "! waiting".
 * Errors start with the path. */
#ifndef PLAY_RECORDING_H
#define PLAY_RECORDING_H

#include "play/game.h"
#include "util/file.h"

struct recording;

enum record_mode {
    RECORD_NEW,     /* Refuse a file that exists. */
    RECORD_REPLACE, /* --force. An old file stays until the recording has ended, and is whole. */
    RECORD_RESUME   /* The file must exist, and is not changed until recording_go_on(). */
};

/* Locks the file, so that no other host records into it. The status is 2 for a file that exists,
 * is missing or is in use. */
enum status recording_open(struct recording **recording, const char *path, enum record_mode mode,
                           struct error *error);

const char *recording_path(const struct recording *recording);

/* Refuses, by its first reply, a play that could not be started; and one that most likely was not,
 * if it would take the place of a test. `recording` may be NULL. */
enum status recording_check_start(const struct recording *recording, const struct reply *first,
                                  unsigned format, struct error *error);

/* Ends a turn's lines with its output, and with the ending if the subject has exited. */
void write_reply(struct buffer *out, const struct reply *reply);

/* Adds whole lines, all or none; it refuses those that would make the file too large to read.
 * `ends_transcript` says that the last of them is an ending. */
enum step_outcome recording_add(struct recording *recording, struct span lines,
                                bool ends_transcript, struct error *error);

/* Takes the ending off the last transcript, and puts that in another format. */
bool recording_can_reopen(const struct recording *recording);
bool recording_reopen(struct recording *recording, unsigned format, struct error *error);

/* For a file that is resumed: keeps only its start, and adds `tail`. The last transcript begins at
 * `transcript_at`, and has no ending then. */
bool recording_go_on(struct recording *recording, struct span kept, size_t transcript_at,
                     struct span tail, struct error *error);

/* Ends an unfinished transcript with "! waiting". `recording` may be NULL. */
bool recording_end_waiting(struct recording *recording, struct error *error);

/* Does that too, frees the recording, and sets it to NULL, which it may be already. */
bool recording_close(struct recording **recording, struct error *error);

/* The same, where a failure would be no news. */
void recording_give_up(struct recording **recording);

#endif

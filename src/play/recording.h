/* Writes a person's play to a file turn by turn, and goes on with such a file later. It only ever
 * holds whole turns, but for one that a kill tears; and a signal or a crash that util/guard.h sees
 * ends it with "! waiting". Errors start with the path. */
#ifndef PLAY_RECORDING_H
#define PLAY_RECORDING_H

#include "host/undo.h"
#include "util/file.h"

/* What a step of a play that may be recorded came to. */
enum step_outcome {
    STEP_DONE,
    STEP_REFUSED, /* Nothing changed; tell the player why. */
    STEP_FAILED   /* The game faulted or the recording failed; complain, and end with status 1. */
};

struct recording;

enum record_mode {
    RECORD_NEW,     /* Refuse a file that exists. */
    RECORD_REPLACE, /* --force. The file is not changed until something is added. */
    RECORD_RESUME   /* The file must exist, and is not changed until recording_resume(). */
};

enum record_outcome {
    RECORD_DONE,
    RECORD_TOO_LONG, /* Nothing was added: the file would grow too large to read. */
    RECORD_FAILED    /* Nothing was added: it could not be written. */
};

/* Locks the file, so that no other host records into it. The status is 2 for a file that exists,
 * is missing or is in use. */
enum status recording_open(struct recording **recording, const char *path, enum record_mode mode,
                           struct error *error);

/* Whether `path` is the file that is being recorded into. */
bool recording_is_file(const struct recording *recording, const char *path);

/* Refuses to put a program that has failed to start, with this reply, in the place of a test. */
bool recording_may_replace(const struct recording *recording, const struct reply *first,
                           unsigned format, struct error *error);

/* Adds whole lines. `ends_transcript` says that the last of them is an ending. */
enum record_outcome recording_add(struct recording *recording, struct span lines,
                                  bool ends_transcript, struct error *error);

/* Takes the ending off the last transcript, and puts that in another format. */
bool recording_can_reopen(const struct recording *recording);
bool recording_reopen(struct recording *recording, unsigned format, struct error *error);

/* Ends an unfinished transcript with "! waiting". */
bool recording_end_waiting(struct recording *recording, struct error *error);

/* Does that too, frees the recording, and sets it to NULL, which it may be already. */
bool recording_close(struct recording **recording, struct error *error);

/* What it takes to write a game's transcript later. A plugin can print its output again, so its
 * lines will do; of a program, the turns are kept. Zero it but for `keeps_turns`. */
struct play_log {
    bool keeps_turns;
    struct buffer lines; /* As they were typed, each with a newline. */
    struct buffer turns; /* As a transcript has them. */
};

void play_log_start(struct play_log *log, const struct reply *reply);
void play_log_add(struct play_log *log, struct span line, const struct reply *reply);
void play_log_free(struct play_log *log);

/* What a file that is being resumed holds. Zero it before it is read. */
struct saved_game {
    const char *path;
    struct contents contents;
    struct span bytes;            /* The file, less a torn last line. */
    struct transcript transcript; /* Its last. */
    size_t whole_turns;           /* All but a torn last one. */
    const struct reply *reply;    /* To the last turn that was played. */
};

/* Refuses a game that is finished. `game` is the one that the player named, or NULL. */
bool recording_read(const struct recording *recording, struct saved_game *saved, const char *game,
                    struct error *error);

/* Plays the saved game again, and logs it. Only if all of the output matches is the ending or a
 * torn turn taken off the file, so that the next turn can follow. */
enum status recording_resume(struct recording *recording, struct saved_game *saved,
                             struct undoable *play, struct subject *subject,
                             const struct launch *launch, struct play_log *log,
                             struct error *error);

void saved_game_free(struct saved_game *saved);

#endif

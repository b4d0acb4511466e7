/* Writes a transcript to a file turn by turn. The file only ever holds whole turns, but for one
 * that a kill tears; and a signal or a crash that util/guard.h sees ends it with "! waiting". */
#ifndef PLAY_RECORDER_H
#define PLAY_RECORDER_H

#include "util/error.h"
#include "util/span.h"

struct recorder;

enum record_mode {
    RECORD_NEW,     /* Refuse a file that exists. */
    RECORD_REPLACE, /* --force. The file is not changed until something is added. */
    RECORD_RESUME   /* The file must exist, and is not changed until recorder_cut(). */
};

enum record_outcome {
    RECORD_DONE,
    RECORD_REFUSED,  /* The file exists, is missing, or is in use. */
    RECORD_TOO_LONG, /* Nothing was added: the file would grow too large to read. */
    RECORD_FAILED    /* Nothing was added: it could not be written. */
};

/* Locks the file, so that no other host records into it. Errors start with the path. */
enum record_outcome recorder_open(struct recorder **recorder, const char *path,
                                  enum record_mode mode, struct error *error);

/* For reading a file that is being resumed. */
int recorder_descriptor(const struct recorder *recorder);

/* Whether `path` is the file that is being recorded into. */
bool recorder_is_file(const struct recorder *recorder, const char *path);

/* Goes on with the unfinished transcript that ends `kept`, the start of the file, putting `tail` in
 * the place of all that follows. That transcript begins at the offset `start`. */
enum record_outcome recorder_cut(struct recorder *recorder, struct span kept, size_t start,
                                 struct span tail, struct error *error);

/* Takes the ending off the last transcript, and puts that in another format. */
bool recorder_can_reopen(const struct recorder *recorder);
enum record_outcome recorder_reopen(struct recorder *recorder, unsigned format,
                                    struct error *error);

/* Adds whole lines. `ends_transcript` says that the last of them is an ending. */
enum record_outcome recorder_add(struct recorder *recorder, struct span lines, bool ends_transcript,
                                 struct error *error);

/* Ends an unfinished transcript with "! waiting". */
bool recorder_end_waiting(struct recorder *recorder, struct error *error);

/* Does that too, and frees the recorder, which may be NULL. */
bool recorder_close(struct recorder *recorder, struct error *error);

#endif

/* Writes a play as a transcript. */
#ifndef HOST_TRANSCRIBE_H
#define HOST_TRANSCRIBE_H

#include "host/subject.h"

/* Adds a turn's output, and the ending if the subject has exited. */
void transcribe_reply(struct buffer *out, const struct reply *reply);

struct transcription {
    struct buffer *out;
    const char *title; /* May be NULL. */
    struct span lines; /* As a player types them, each with a newline. */

    /* May be NULL. Called before each turn is played, when `out` already has its input line. A
     * caller that may not survive the turn can hand that on, and empty it. */
    void (*before_turn)(void *context);
    void *context;
};

enum transcription_end {
    TRANSCRIBED_WAITING, /* These two when all the lines were played. */
    TRANSCRIBED_EXITED,
    TRANSCRIBED_PART, /* The subject exited with lines to spare, or refused one. */
    TRANSCRIBED_FAULT,
    TRANSCRIBED_TOO_LONG /* It would pass TRANSCRIPT_SIZE_LIMIT. */
};

/* Plays the lines, and adds the whole transcript, with an ending in every case. For a fault,
 * `error` gives the cause. The caller stops the subject. */
enum transcription_end transcribe_play(const struct transcription *transcription,
                                       struct subject *subject, const struct launch *launch,
                                       struct error *error);

#endif

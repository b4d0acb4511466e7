/* Reads the transcripts of a file, one after another. */
#ifndef TRANSCRIPT_READER_H
#define TRANSCRIPT_READER_H

#include "transcript/transcript.h"

struct reader {
    struct span rest;
    size_t line; /* The number of the last line read: after a failure, the one at fault. */
};

static inline struct reader reader_of(struct span file)
{
    return (struct reader){file, 0};
}

static inline bool reader_has_more(const struct reader *reader)
{
    return reader->rest.length > 0;
}

/* A file with no transcript in it is a failure too. */
bool reader_next(struct reader *reader, struct transcript *transcript, struct error *error);

/* Reads all that is left, and keeps the last. */
bool reader_last(struct reader *reader, struct transcript *transcript, struct error *error);

#endif

/* Reads the transcripts of a file, one after another; or a plain pair, as a transcript. */
#ifndef TRANSCRIPT_READER_H
#define TRANSCRIPT_READER_H

#include "transcript/transcript.h"
#include "util/file.h"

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

/* The values of `points` and the size in `screen`, which options give too. */
bool points_parse(struct span value, double *points, struct error *error);
bool screen_size_parse(struct span text, struct screen_choice *screen, struct error *error);

/* The paths of a pair: a file of input, such as NAME.in, with a file of the output that it should
 * bring. A file that is NULL counts as empty. */
struct pair_files {
    const char *input, *arguments, *output;
};

enum pair_input {
    PAIR_AS_BYTES, /* For a program, which gets the file as it is. */
    PAIR_AS_LINES  /* For a game, which gets each line as a turn. */
};

/* Makes the pair a transcript with no source and no ending, whose last turn is the end of input and
 * expects all of the output. `file` is left holding the output's file. An error's message starts
 * with a file's name. */
bool pair_read(struct transcript *transcript, const struct pair_files *files, enum pair_input form,
               struct contents *file, struct error *error);

#endif

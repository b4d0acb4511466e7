/* Plain pairs: a file of input, such as NAME.in, with a file of the output that it should bring. */
#ifndef TRANSCRIPT_PAIR_H
#define TRANSCRIPT_PAIR_H

#include "transcript/transcript.h"
#include "util/file.h"

/* Paths. A file that is NULL counts as empty. */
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

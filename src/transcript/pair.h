/* Plain pairs: NAME.in with NAME.out beside it, and optionally NAME.args. */
#ifndef TRANSCRIPT_PAIR_H
#define TRANSCRIPT_PAIR_H

#include "transcript/transcript.h"
#include "util/file.h"

#define PAIR_INPUT_SUFFIX ".in"
#define PAIR_OUTPUT_SUFFIX ".out"
#define PAIR_ARGUMENTS_SUFFIX ".args"

/* `path` with another suffix in the place of its own, for the caller to free. */
char *pair_path(const char *path, const char *suffix);

/* Makes the pair of the input file `path` a transcript with no source and no ending, whose last
 * turn is the end of input and expects all of the output. `file` is left holding NAME.out, which
 * may be missing only if `allows_no_output`. An error's message starts with "FILE:LINE: ". */
bool pair_read(struct transcript *transcript, const char *path, bool allows_no_output,
               struct contents *file, struct error *error);

#endif

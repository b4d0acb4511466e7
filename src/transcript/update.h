/* Writes a transcript anew from what was printed, and keeps what its author wrote. In a turn that
 * is replaced, that is every comment, the bans that still hold, and the patterns among the leading
 * and trailing lines that still match. All else stays as it was, byte for byte. */
#ifndef TRANSCRIPT_UPDATE_H
#define TRANSCRIPT_UPDATE_H

#include "transcript/transcript.h"

struct update {
    const struct transcript *transcript;
    const char *path; /* For the warnings. */
    struct rules rules;

    /* What each turn, and then each written file, is to expect. A zeroed one stays as it is. */
    const struct span *outputs;
    struct ending ending; /* With ENDING_NONE, it stays. */
};

/* Adds the text that takes the place of the transcript's source. Adds a line "FILE:LINE: what" to
 * `warnings` for each pattern that is dropped. */
void transcript_update(struct buffer *out, const struct update *update, struct buffer *warnings);

#endif

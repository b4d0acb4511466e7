/* Builds a new text for a transcript, in which all but the turns and the ending that are replaced
 * stays as it was, byte for byte. A zeroed struct is ready for revision_begin(). */
#ifndef TRANSCRIPT_REVISION_H
#define TRANSCRIPT_REVISION_H

#include "transcript/transcript.h"

struct revision {
    const struct transcript *transcript;
    struct span uncopied;
    struct buffer text;
    struct buffer lines; /* What is about to be put in. */
};

void revision_begin(struct revision *revision, const struct transcript *transcript);

/* Call these in the order of the file. See rewrite_turn() for `warnings`. */
void revision_replace_turn(struct revision *revision, size_t turn, struct span actual,
                           struct rules rules, struct buffer *warnings);
void revision_replace_ending(struct revision *revision, struct ending ending);

/* The new text for the transcript's source. */
struct span revision_finish(struct revision *revision);
void revision_free(struct revision *revision);

#endif

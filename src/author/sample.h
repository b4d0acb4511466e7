/* A transcript for the game in template/. */
#ifndef AUTHOR_SAMPLE_H
#define AUTHOR_SAMPLE_H

#include "util/buffer.h"

/* Plays that game, so the transcript cannot fall behind its source. */
void sample_write_transcript(struct buffer *out, const char *name);

#endif

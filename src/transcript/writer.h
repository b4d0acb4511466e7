/* Writes the parts of a transcript. Any bytes survive being written and read. */
#ifndef TRANSCRIPT_WRITER_H
#define TRANSCRIPT_WRITER_H

#include "transcript/transcript.h"

#define WAITING_LINE "! waiting\n"

/* The writer uses a '~' line for a run of this many blank lines, or more. */
#define SHORTEST_BLANK_RUN 3

/* The first line, the headers and the empty line after them. `title` may be NULL. */
void write_heading(struct buffer *out, const char *title, const struct deal *deal);

void write_input(struct buffer *out, struct span line);
void write_end_of_input(struct buffer *out);
void write_output(struct buffer *out, struct span output);
void write_ending(struct buffer *out, struct ending ending);

#endif

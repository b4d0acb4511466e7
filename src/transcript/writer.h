/* Writes the parts of a transcript. Any bytes survive being written and read. */
#ifndef TRANSCRIPT_WRITER_H
#define TRANSCRIPT_WRITER_H

#include "transcript/key.h"
#include "transcript/transcript.h"

#define WAITING_LINE "! waiting\n"

/* The headers that are for people, and change no play. Each may be NULL. */
struct heading {
    const char *title, *points;
};

/* All that comes before the first turn. `heading` may be NULL. */
void write_heading(struct buffer *out, const struct heading *heading, const struct setup *setup);

void write_input(struct buffer *out, struct span line);
void write_key(struct buffer *out, struct key key);
void write_end_of_input(struct buffer *out);
void write_output(struct buffer *out, struct span output);
void write_ending(struct buffer *out, struct ending ending);

/* After the ending. */
void write_written_file(struct buffer *out, const char *name, struct span bytes);

#endif

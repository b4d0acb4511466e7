/* The "name: value" lines at the top of a transcript. */
#ifndef TRANSCRIPT_HEADER_H
#define TRANSCRIPT_HEADER_H

#include "transcript/transcript.h"

/* Whether the line has the shape of a header, whatever its name. */
bool looks_like_header(struct span line);

/* `seen` starts as 0 for each transcript, and catches a header that is given twice. */
bool header_read(struct transcript *transcript, struct span line, unsigned *seen,
                 struct error *error);

/* The values of `points` and the size in `screen`, which options give too. */
bool points_parse(struct span value, double *points, struct error *error);
bool screen_size_parse(struct span text, struct screen_choice *screen, struct error *error);

#endif

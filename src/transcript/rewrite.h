/* Writes a failing turn anew from what it printed, and keeps what its author wrote: every
 * comment, the bans that still hold, and the patterns among the leading and trailing lines that
 * still match. */
#ifndef TRANSCRIPT_REWRITE_H
#define TRANSCRIPT_REWRITE_H

#include "transcript/transcript.h"

/* Adds the lines that take the place of the turn's source to `out`. For each pattern that is
 * dropped, adds a line "LINE: what" to `warnings`. */
void rewrite_turn(struct buffer *out, const struct transcript *transcript, size_t turn,
                  struct span actual, struct rules rules, struct buffer *warnings);

#endif

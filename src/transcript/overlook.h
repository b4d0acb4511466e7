/* Compares two runs of text, overlooking what the rules say. It knows nothing of patterns. */
#ifndef TRANSCRIPT_OVERLOOK_H
#define TRANSCRIPT_OVERLOOK_H

#include "transcript/rules.h"

/* Whether they are the same. Each is one line without its end, unless line breaks are ignored. */
bool texts_agree(struct span expected, struct span actual, struct rules rules);

/* Takes `text` off the front of `rest`, if it stands there. */
bool take_text(struct span *rest, struct span text, struct rules rules);

/* Whether all of the text is overlooked, if it stands at the end of a line. */
bool is_overlooked(struct span text, unsigned ignore);

/* Adds the line without the escapes and the punctuation that are overlooked. */
void add_without_overlooked(struct buffer *out, struct span line, unsigned ignore);

#define NO_BYTE (-1)

/* Takes off the next byte that `ignore` can never overlook, in lower case if case is ignored. Two
 * texts that agree with no tolerance have the same such bytes. */
int take_essential(struct span *rest, unsigned ignore);

#endif

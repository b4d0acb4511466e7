/* Picks out the parts of a diff's text, and the characters that differ. Every way to show a diff
 * goes through here, so that they all agree: what was expected is red and what came is green. */
#ifndef TRANSCRIPT_HIGHLIGHT_H
#define TRANSCRIPT_HIGHLIGHT_H

#include "util/buffer.h"

enum diff_style {
    DIFF_PLAIN, /* Also each newline, which is a part of its own. */
    DIFF_HUNK,
    DIFF_EXPECTED,
    DIFF_ACTUAL
};

struct diff_part {
    enum diff_style style;
    struct span text;
    bool is_marked; /* The other side differs here. If the text is empty, it has more here. */
};

/* `text` is whole lines of visible text, of which some may be a diff. */
void highlight_diff(struct span text, void (*show)(void *context, struct diff_part part),
                    void *context);

/* Adds the text in colour; or without, and then with a line of ^ under each change. */
void highlight_for_terminal(struct buffer *out, struct span text, bool is_colored);

#endif

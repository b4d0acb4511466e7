/* Turns a game's requests for styles and new pages into escape codes. */
#ifndef LINE_MODE_PAINT_H
#define LINE_MODE_PAINT_H

#include "host/instance.h"

struct paint {
    bool has_color;
    bool clears_screen;
};

/* With neither setting, this adds the answer's output exactly. */
void paint_answer(struct buffer *out, const struct answer *answer, struct paint paint);

#endif

/* Turns a game's requests for styles and new pages into escape codes. */
#ifndef PLAY_PAINT_H
#define PLAY_PAINT_H

#include "host/subject.h"

struct paint {
    bool has_color;
    bool clears_screen;
};

/* With neither setting, this adds the reply's output exactly. */
void paint_reply(struct buffer *out, const struct reply *reply, struct paint paint);

#endif

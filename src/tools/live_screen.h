/* Lets a person play a program that has a screen. Their terminal shows a copy of that screen, so
 * that they see what the transcript will hold, whatever their terminal's kind and size. */
#ifndef TOOLS_LIVE_SCREEN_H
#define TOOLS_LIVE_SCREEN_H

#include "host/subject.h"

/* What starts a turn: a line, a key or the end of input. */
struct typed {
    enum turn_cause cause;
    struct span line;
    struct key key;
};

struct live_screen;

/* Takes over the terminal, if there is one, and sets the callbacks in `launch`. NULL if the window
 * is too small. From here on, a stop signal restores the terminal too. */
struct live_screen *live_screen_open(struct subject *subject, struct launch *launch,
                                     struct error *error);

/* Waits for what follows the reply `last`. A line is valid until the next call. */
bool live_screen_next(struct live_screen *live, const struct reply *last, struct typed *typed,
                      struct error *error);

/* Restores the terminal, and prints the screen of `last`, unless that is NULL. */
void live_screen_close(struct live_screen *live, const struct reply *last);

#endif

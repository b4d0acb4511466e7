/* Lets a person play a program that has a screen. Their terminal shows a copy of that screen, so
 * that they see what the transcript will hold, whatever their terminal's kind and size. */
#ifndef TOOLS_RECORD_SCREEN_H
#define TOOLS_RECORD_SCREEN_H

#include "tools/recorder.h"

struct live_screen;

/* Takes over the terminal, if there is one, and sets the callbacks in `program`. NULL if the
 * window is too small. From here on, a stop signal restores the terminal too. */
struct live_screen *live_screen_open(struct program_settings *program, struct error *error);

/* Plays until the program or the input ends. Unless the message is left empty, it is to be shown
 * once the terminal has been restored. */
enum status live_screen_play(struct live_screen *live, struct recorder *recorder,
                             struct error *message);

/* Restores the terminal, and prints the last screen. `live` may be NULL. */
void live_screen_close(struct live_screen *live);

#endif

/* An outside program as a game. A pinned program is a function of its seed and its input too, so
 * undo can play it again. That is checked and not trusted: a second process plays the lines, and
 * takes over only if it has printed the same. */
#ifndef PLAY_PROGRAM_GAME_H
#define PLAY_PROGRAM_GAME_H

#include "host/subject.h"

/* NULL if the file cannot be run. */
struct subject *program_game_create(const char *path, struct error *error);

#endif
